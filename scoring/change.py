"""The answer to "has this patient changed?", for either kind of test."""

from dataclasses import dataclass
from typing import Literal

from scoring.interval import Estimate, change_in_size

ChangeVerdict = Literal["improved", "worsened", "no_change_shown", "not_comparable"]
Reason = Literal[
    "different_kinds",  # a hit/miss test and a bisection
    "not_scorable",  # one of the tests has no score to compare
    "no_ewb",  # a bisection whose lines do not give the endpoint weights
    "different_lines",  # two bisections whose lines are too unlike
]


@dataclass(frozen=True)
class MeasureChange:
    """After minus before in one measure of a bisection, with its 95% interval."""

    name: str
    difference: float
    low: float
    high: float
    changed: bool


@dataclass(frozen=True)
class Change:
    """`difference` is the change in the amount of neglect, on whichever side: negative is less.

    `low` and `high` are its 95% interval, which covers sampling noise only.
    """

    verdict: ChangeVerdict
    difference: float | None = None
    low: float | None = None
    high: float | None = None
    side_switch: bool = False  # neglect was shown both times, on opposite sides
    general_attention: Literal["better", "worse"] | None = None
    same_layout: bool = False  # the same sheet, or the same lines
    reason: Reason | None = None  # why not comparable
    measures: tuple[MeasureChange, ...] = ()


def judge(before: Estimate, after: Estimate, side_before: int, side_after: int) -> Change:
    """From two signed severities, and the side that each test showed: 1, -1, or 0 for neither."""
    size = change_in_size(before, after)
    verdict: ChangeVerdict = "no_change_shown"
    # Neglect that was never shown cannot be said to have gone, or to have come.
    if size.sign < 0 and side_before:
        verdict = "improved"
    elif size.sign > 0 and side_after:
        verdict = "worsened"
    return Change(verdict, size.value, size.low, size.high, side_before * side_after < 0)
