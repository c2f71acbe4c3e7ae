"""What is on a blank sheet: plain records, with no database behind them."""

from dataclasses import dataclass
from typing import Literal

Figure = Literal["whole", "left_gap", "right_gap"]


@dataclass(frozen=True)
class Item:
    """A scored figure. Whole ones are the targets; the others are on gap sheets only."""

    x: float
    y: float
    figure: Figure = "whole"


@dataclass(frozen=True)
class TargetLayout:
    """Positions in the pixels of the sheet's picture, from its top left corner."""

    width: float
    height: float
    items: tuple[Item, ...]
    demonstration: tuple[Item, ...] = ()  # shown to the patient, never scored
    distractors: tuple[Item, ...] = ()  # known for our own sheets only
    px_per_mm: float | None = None

    @property
    def has_gaps(self) -> bool:
        return any(item.figure != "whole" for item in self.items)


@dataclass(frozen=True)
class Line:
    """A line's ends in mm from the page centre, rightward positive."""

    left: float
    right: float


@dataclass(frozen=True)
class LineLayout:
    """A bisection protocol, in the order in which the lines are shown."""

    lines: tuple[Line, ...]
