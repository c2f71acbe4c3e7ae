"""Splits a table into its tests, by patient, date and visit, and reads what it says of each."""

import re
import unicodedata
from bisect import bisect
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby
from typing import Any

from neglectweb.formats import dates, margins
from neglectweb.formats.cells import is_answer, unguard
from neglectweb.formats.errors import FileError, QuestionError, quoted
from neglectweb.formats.grids import Row
from neglectweb.formats.headings import PERSON, Column, squeezed
from neglectweb.formats.tables import Table, named

NAMES = ("family_name", "given_name")
KEYS = ("participant", "date", "clock", "test_id", "task", "label", "visit")
DATES = ("date", "birth_date", "onset_date")
FACTS = (*NAMES, "birth_date", "onset_date", "ward", "medium")
MEDIA = ("paper", "screen", "other")


@dataclass
class Group:
    """The rows of one test. `details` are fields of `FoundTest`."""

    rows: list[Row] = field(default_factory=list)
    details: dict[str, Any] = field(default_factory=dict)

    def details_under(self, column: Column) -> dict[str, Any]:
        """Responses under a heading that we do not know are one person's, or one visit's."""
        if column.role not in (None, PERSON):
            return self.details
        heading = _tidy(column.heading.replace("\0", ""))
        if self.details["participant"]:
            return self.details | {"label": heading}
        return self.details | {"participant": heading, "named_by": "heading"}


def split(table: Table, most_rows: int, what: str) -> list[Group]:
    if "record" in table:
        table.by_role["participant"] = table.by_role["record"]
    _drop_row_counters(table)
    roles = [role for role in KEYS if role in table]
    if "participant" not in table:
        roles += [role for role in (*NAMES, "birth_date") if role in table]
    written: dict[tuple[str, ...], list[Row]] = {}
    for key, row in _keyed(table, roles):
        rows = written.setdefault(key, [])
        rows.append(row)
        if len(rows) > most_rows:
            raise FileError(f"a test can have at most {most_rows:,} {what}", row[0])
        if (most := table.options.max_tests) and len(written) > most:
            raise FileError(f"more than {most:,} tests at a time need neglectweb import", row[0])

    readers = _readers(table, written)
    _check_empty_keys(table, roles, written)
    # A date or a name may be spelled in two ways, so the rows are grouped again by what they mean.
    groups: dict[tuple[Any, ...], Group] = {}
    for rows in written.values():
        values = _agreed(table, rows, roles, readers)
        key = tuple(_meaning(role, values.get(role)) for role in roles)
        groups.setdefault(key, Group([], values)).rows += rows
    for group in groups.values():
        group.rows.sort()
        group.details = _details(group.details | _agreed(table, group.rows, FACTS, readers))
        if group.details["participant"]:
            group.details["named_by"] = "record" if "record" in table else "code"
        _check_is_one_test(table, group.rows)
    return list(groups.values())


def _check_is_one_test(table: Table, rows: list[Row]) -> None:
    """Tests scored as one would give a result that is nobody's."""
    headers = table.repeated_headers
    if (at := bisect(headers, rows[0][0])) < bisect(headers, rows[-1][0]):
        cause = "a second table starts here; give it a worksheet or a file of its own"
        table.problems.add(headers[at], cause)
    places = [table.by_role[role].index for role in margins.PLACES if role in table]
    for column in table.columns:
        if column.role not in (None, "condition"):
            continue
        runs = [(value, list(run)) for value, run in groupby(rows, lambda r: r[1][column.index])]  # noqa: B023
        values = [value for value, _ in runs]
        if not (all(values) and 1 < len(runs) == len(set(values)) <= len(rows) // 8):
            continue
        cause = f"{named(column)} divides the rows into {len(runs)} blocks"
        layouts = {frozenset(tuple(row[i] for i in places) for _, row in run) for _, run in runs}
        if len(layouts) < len(runs):
            raise table.ask_for_columns(
                f"{cause} that repeat; are they separate tests?", column.index
            )
        note = (
            f"The column {cause}, which were scored together. If they are separate tests, head it "
            '"visit" or "record number".'
        )
        if note not in table.notes and not all(map(is_answer, values)):
            table.notes.append(note)


def _check_empty_keys(
    table: Table, roles: list[str], written: dict[tuple[str, ...], list[Row]]
) -> None:
    """An empty cell must not cut a test in two, or leave it to nobody."""
    for at, role in enumerate(roles):
        filled = {key[:at] + key[at + 1 :] for key in written if key[at]}
        for key, rows in written.items():
            splits = key[:at] + key[at + 1 :] in filled
            if not key[at] and (splits or (filled and role == "participant")):
                for number, _ in rows:
                    table.problems.add(number, f"{named(table.by_role[role])} is empty")


def _drop_row_counters(table: Table) -> None:
    """A column such as "id" or "time" may number the rows instead of naming the test."""
    for role in ("id", "clock", "label"):
        values = table.values(table.by_role[role]) if role in table else []
        counts = role != "label" or all(map(str.isdigit, values))
        if role == "id" and values and "x" not in table:  # one line can be a whole test
            counts = all(map(str.isdigit, values)) or squeezed(table.by_role[role].heading) == "id"
        if counts and len(set(values)) > max(1, len(table.first_rows) // 3):
            heading = quoted(table.by_role.pop(role).heading)
            if role == "id" and "participant" not in table:
                table.notes.append(f"The column {heading} was not taken to name a patient.")
    if "id" in table and "participant" not in table:
        table.by_role["participant"] = table.by_role["id"]


def _keyed(table: Table, roles: list[str]) -> Iterator[tuple[tuple[str, ...], Row]]:
    indices = [table.by_role[role].index for role in roles]
    top = [row for _, row in table.first_rows]
    # Merged cells, or a value written only where it changes.
    carried = [i for i in indices if len(top) > 1 and top[0][i] and not top[1][i]]
    person = indices[0] if roles[:1] == ["participant"] else None
    stamped = None
    if "date" in table and len(set(table.values(table.by_role["date"]))) > max(1, len(top) // 3):
        stamped = table.by_role["date"].index  # each row has its own time
    above = [""] * len(table.columns)
    for number, row in table.rows:
        if carried and (person is None or row[person] in ("", above[person])):
            for index in carried:
                row[index] = row[index] or above[index]
        if stamped is not None:
            row[stamped] = dates.without_time(row[stamped])
        above = row
        yield tuple([row[index] for index in indices]), (number, row)


def _readers(
    table: Table, written: dict[tuple[str, ...], list[Row]]
) -> dict[str, Callable[[str], Any]]:
    indices = [table.by_role[role].index for role in DATES if role in table]
    texts = {
        row[index]: number
        for rows in reversed(written.values())
        for number, row in reversed(rows)
        for index in indices
    }
    day_first = dates.day_first_in(texts)
    if day_first is None:
        day_first = table.options.day_first
    if day_first is None and (doubtful := list(filter(dates.needs_order, texts))):
        text = min(doubtful, key=texts.__getitem__)
        cause = f"the date {quoted(text)} could have the day or the month first"
        raise QuestionError("day_first", cause, texts[text])
    read_date = partial(dates.read_date, day_first=bool(day_first))
    return {
        **dict.fromkeys(DATES, read_date),
        "participant": _read_record,
        "clock": dates.read_time,
        "medium": _read_medium,
    }


def _agreed(
    table: Table, rows: list[Row], roles: Iterable[str], readers: dict[str, Callable[[str], Any]]
) -> dict[str, Any]:
    """The one value that a test's rows give for each role."""
    values: dict[str, Any] = {}
    for role in filter(table.__contains__, roles):
        column = table.by_role[role]
        spellings = {row[1][column.index]: row for row in reversed(rows) if row[1][column.index]}
        for row in sorted(spellings.values()):
            value = table.read(row, column, readers.get(role, _read_text), row[1][column.index])
            if _meaning(role, values.setdefault(role, value)) != _meaning(role, value):
                cause = f"{named(column)} differs from the earlier rows of the same test"
                table.problems.add(row[0], cause)
    return values


def _meaning(role: str, value: Any) -> Any:
    if not isinstance(value, str):
        return value
    # Punctuation can tell record numbers apart, as in 1-23 and 12-3.
    return "".join(value.casefold().split()) if role == "participant" else squeezed(value, " ")


def _details(values: dict[str, Any]) -> dict[str, Any]:
    details = {r: values.get(r) for r in ("participant", *NAMES, "ward", "task", "medium")}
    details |= {role: values[role][0] for role in DATES if role in values}
    at_date = values["date"][1:2] if "date" in values else ()
    details["time"] = values.get("clock") or next(iter(at_date), None)
    labels = [values[role] for role in ("label", "visit") if role in values]
    details["label"] = ", ".join(labels) or None
    return details


def _read_text(text: str) -> str:
    if len(text) > 200 or "\0" in text:
        raise ValueError(f"{quoted(text)} is too long, or is not text")
    return _tidy(text)


def _read_record(text: str) -> str:
    if re.fullmatch(r"\d([.,]\d+)?[eE]\+\d+", text):  # which many patients would then share
        raise ValueError(f"{quoted(text)} was rounded by a spreadsheet; format the column as text")
    return _read_text(text)


def _tidy(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", unguard(text)).split())


def _read_medium(text: str) -> str:
    if text.lower() not in MEDIA:
        raise ValueError(f"{quoted(text)} is not paper, screen or other")
    return text.lower()
