"""A layout as the target editor holds it: one flat list of marks."""

from collections.abc import Callable
from dataclasses import replace
from typing import Annotated, Literal, TypedDict

import msgspec
from django.core.exceptions import ValidationError

from neglectweb.layouts import Figure, Item, TargetLayout
from scoring import MAX_TARGETS

ROLES = {
    "whole": "Target",
    "demonstration": "Demonstration",
    "left_gap": "Gap on the left",
    "right_gap": "Gap on the right",
}
MOST_MARKS = 2 * MAX_TARGETS  # leaves room to say by how many a sheet is over the limit


class Mark(TypedDict):
    x: float
    y: float
    role: Figure | Literal["demonstration"]


def marks_of(layout: TargetLayout) -> list[Mark]:
    return [Mark(x=item.x, y=item.y, role=item.figure) for item in layout.items] + [
        Mark(x=item.x, y=item.y, role="demonstration") for item in layout.demonstration
    ]


def with_marks(layout: TargetLayout, text: str) -> TargetLayout:
    """The same sheet, with the marks that the editor sent."""
    try:
        shape = Annotated[list[Mark], msgspec.Meta(max_length=MOST_MARKS)]
        marks: list[Mark] = msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError):
        raise ValidationError("The targets could not be read. Reload the page.") from None
    items, demonstration = [], []
    for mark in marks:
        if mark["role"] == "demonstration":
            demonstration.append(Item(mark["x"], mark["y"]))
        else:
            items.append(Item(mark["x"], mark["y"], mark["role"]))
    return on_the_sheet(replace(layout, items=tuple(items), demonstration=tuple(demonstration)))


def on_the_sheet(layout: TargetLayout) -> TargetLayout:
    for item in layout.items + layout.demonstration:
        if not (0 <= item.x <= layout.width and 0 <= item.y <= layout.height):
            raise ValidationError(
                f"The target at x = {item.x:g}, y = {item.y:g} is off the sheet, "
                f"which is {layout.width:g} wide and {layout.height:g} high."
            )
    return layout


def moved(
    layout: TargetLayout,
    size: tuple[float, float],
    move: Callable[[float, float], tuple[float, float]],
) -> TargetLayout:
    """Every figure carried to a sheet of another size."""
    items, demonstration, distractors = (
        tuple(Item(*move(item.x, item.y), item.figure) for item in group)
        for group in (layout.items, layout.demonstration, layout.distractors)
    )
    return TargetLayout(*size, items, demonstration, distractors, layout.px_per_mm)
