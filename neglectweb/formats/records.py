"""What a reader is told, and what it gives back."""

import datetime as dt
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from neglectweb.layouts import TargetLayout
from neglectweb.responses import Medium, Responses

MAX_BYTES = 20_000_000
MAX_TAPS = 10_000


@dataclass(frozen=True)
class Options:
    """The user's answers to what a file may leave open. None means not asked yet."""

    targets: TargetLayout | None = None  # the sheet, for a file of marks or taps alone
    size: tuple[float, float] | None = None  # that sheet's, where it is known and not estimated
    y_up: bool | None = None
    day_first: bool | None = None
    decimal_mark: str | None = None
    columns: tuple[str, ...] | None = None  # headings to use instead of the file's; "" skips one
    named: Mapping[str, Sequence[str]] = field(default_factory=dict)  # likewise, by table shape
    max_bytes: int = MAX_BYTES
    max_tests: int | None = None  # for a page, which must not work through a million of them


@dataclass(frozen=True)
class FoundTest:
    """One test, and whatever its file says about who took it, when and where."""

    responses: Responses
    participant: str | None = None  # a record number or a code: always text
    named_by: Literal["record", "code", "heading"] | None = None  # where `participant` stood
    family_name: str | None = None
    given_name: str | None = None
    birth_date: dt.date | None = None
    onset_date: dt.date | None = None
    ward: str | None = None
    date: dt.date | None = None
    time: dt.time | None = None
    label: str | None = None  # the file's own name for the test, visit or worksheet
    task: str | None = None
    medium: Medium | None = None
    row: int | None = None  # where the test starts
    y_assumed: bool = False  # nobody has said which way y runs, so it was taken as downward
    unsure_rows: tuple[int, ...] = ()  # proposed by the scan reader, and not settled since
    notes: tuple[str, ...] = ()
