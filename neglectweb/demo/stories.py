"""Simulated patients: how each one's neglect runs its course, and what they would mark."""

from dataclasses import dataclass

import numpy as np

from neglectweb.layouts import LineLayout, TargetLayout
from neglectweb.responses import BisectionResponses, HitResponses, Responses


@dataclass(frozen=True)
class Day:
    """One session. `neglect` is the share of space that is ignored; negative for the right."""

    number: int  # days since admission
    neglect: float = 0
    attention: float = 0.98  # the hit rate on the best side
    not_testable: str = ""


@dataclass(frozen=True)
class Story:
    name: str  # given as the family name, so that no one takes the patient for real
    lesion: str
    days: tuple[Day, ...]
    length: int  # days from admission to today, or to discharge
    transfer: int | None = None  # the day of the move from the stroke unit to rehabilitation


DROWSY = Day(1, not_testable="Too drowsy")
STORIES = (
    Story(
        "Recovering",
        "right",
        (DROWSY, Day(3, 0.68, 0.9), Day(9, 0.56), Day(17, 0.42), Day(26, 0.3), Day(36, 0.15)),
        length=38,
        transfer=12,
    ),
    Story("Worsening", "right", (Day(1, 0.18), Day(5, 0.2), Day(9, 0.6, 0.9)), length=10),
    Story("Right-sided", "left", (Day(2, -0.4), Day(8, -0.33), Day(14, -0.25)), length=16),
    Story("Inattentive", "both", (Day(1, 0, 0.45), Day(6, 0, 0.55)), length=8),
    Story("Unaffected", "left", (Day(1, 0, 1),), length=3),
    Story("Newcomer", "right", (), length=1),
    Story("Drowsy", "right", (DROWSY,), length=2),
    Story("Persisting", "right", tuple(Day(d, 0.55) for d in (2, 9, 16, 24, 33)), 43, transfer=14),
    Story(
        "Waking", "right", (Day(2, 0.35, 0.5), Day(10, 0.35, 0.7), Day(19, 0.35)), 22, transfer=8
    ),
    Story("Mild", "right", (Day(1, 0.16), Day(7, 0.12)), length=15),
    Story(
        "Recovered",
        "right",
        tuple(Day(2 + 6 * i, 0.48 - 0.12 * i) for i in range(5)),
        28,
        transfer=9,
    ),
    Story("Steady", "left", tuple(Day(d) for d in (1, 6, 12, 19, 25)), length=27, transfer=7),
)


def responses(layout: TargetLayout | LineLayout, day: Day, rng: np.random.Generator) -> Responses:
    if isinstance(layout, LineLayout):
        return _marks(layout, day, rng)
    x = np.array([item.x for item in layout.items])
    from_neglected_edge = (x - x.min() if day.neglect > 0 else x.max() - x) / np.ptp(x)
    seen = 1 / (1 + np.exp(-16 * (from_neglected_edge - abs(day.neglect)))) if day.neglect else 1
    return HitResponses(
        x=tuple(item.x for item in layout.items),
        y=tuple(item.y for item in layout.items),
        hit=tuple((rng.random(len(x)) < day.attention * seen).tolist()),
        size=(layout.width, layout.height),
    )


def _marks(layout: LineLayout, day: Day, rng: np.random.Generator) -> BisectionResponses:
    """The neglected end is partly replaced by a guess at where it lies."""
    left, right = np.array([(line.left, line.right) for line in layout.lines]).T
    ignored = abs(day.neglect)
    guess = right - 95 if day.neglect > 0 else left + 95
    middle = (left + right + ignored * (guess - (left if day.neglect > 0 else right))) / 2
    noise = rng.normal(0, 1.5 + 5 * ignored + 2 * (1 - day.attention), len(left))
    marks = np.clip((middle + noise).round(), left, right)
    return BisectionResponses(*(tuple(column.tolist()) for column in (left, right, marks)))
