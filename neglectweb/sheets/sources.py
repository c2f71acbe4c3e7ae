"""Layouts from what a unit has: a picture, a file of positions, a grid, or a list of lines."""

import re
from dataclasses import replace
from itertools import islice
from random import Random
from typing import TYPE_CHECKING

from django.core.exceptions import ValidationError

from neglectweb import formats
from neglectweb.layouts import Item, Line, LineLayout, TargetLayout
from neglectweb.printing.page import LINE_REACH_MM
from neglectweb.printing.scatter import shuffled
from neglectweb.sheets.marks import moved, on_the_sheet
from scoring.bisection import MOST_TRIALS

if TYPE_CHECKING:
    from PIL.Image import Image

LONGEST_SIDE_PX = 4096
GRID_STEP = 100
SHORTEST_LINE_MM = 5


def open_page(data: bytes, page: int = 1) -> "Image":
    """One page at its full size, which is what a file of positions refers to."""
    from neglectweb import pictures

    try:
        picture = next(islice(pictures.open_pages(data, 2 * LONGEST_SIDE_PX), page - 1, None), None)
    except pictures.PictureError as error:
        raise ValidationError(str(error)) from None
    if picture is None:
        raise ValidationError(f"This file has no page {page}.")
    return picture


def in_pixels_of(layout: TargetLayout, picture: "Image") -> TargetLayout:
    """A table does not say how large its sheet is, so the picture must not have been shrunk."""
    if max(picture.size) >= 2 * LONGEST_SIDE_PX:
        raise ValidationError(
            f"A table’s picture must be under {2 * LONGEST_SIDE_PX:,} pixels on each side."
        )
    return replace(layout, width=picture.width, height=picture.height)


def on_picture(layout: TargetLayout, picture: "Image") -> TargetLayout:
    """Shrink a large picture in place, and bring the layout to its pixels."""
    if abs(layout.width / layout.height * picture.height / picture.width - 1) > 0.01:
        raise ValidationError(
            f"The positions are for a picture of {layout.width:g} × {layout.height:g} pixels, "
            f"but this one is another shape: {picture.width} × {picture.height}."
        )
    on_the_sheet(layout)
    px_per_mm, width = picture.info.get("px_per_mm"), picture.width
    picture.thumbnail((LONGEST_SIDE_PX, LONGEST_SIDE_PX))
    across, down = picture.width / layout.width, picture.height / layout.height
    scaled = moved(layout, picture.size, lambda x, y: (x * across, y * down))
    return replace(scaled, px_per_mm=px_per_mm and px_per_mm * picture.width / width)


def with_margins(layout: TargetLayout) -> TargetLayout:
    """Put bare positions, in any units and from any origin, in the middle of a blank sheet."""
    items = layout.items + layout.demonstration + layout.distractors
    left, top = min(item.x for item in items), min(item.y for item in items)
    across, down = max(item.x for item in items) - left, max(item.y for item in items) - top
    margin = (max(across, down) or 1) / 8
    size = across + 2 * margin, down + 2 * margin
    return moved(layout, size, lambda x, y: (x - left + margin, y - top + margin))


def grid(columns: int, rows: int, repeats: int) -> TargetLayout:
    items = tuple(
        Item(GRID_STEP * (column + 0.5), GRID_STEP * (row + 0.5))
        for column in range(columns)
        for row in range(rows)
        for _ in range(repeats)
    )
    return TargetLayout(GRID_STEP * columns, GRID_STEP * rows, items)


def grid_shape(layout: TargetLayout) -> dict[str, int] | None:
    """The reverse of `grid`, for a layout that it made."""
    columns, rows = len({item.x for item in layout.items}), len({item.y for item in layout.items})
    repeats = len(layout.items) // max(columns * rows, 1)
    shape = {"columns": columns, "rows": rows, "repeats": repeats}
    return shape if repeats and layout == grid(**shape) else None


def protocol(text: str, repeats: int, shuffle: bool) -> LineLayout:
    """Rounds of the lines that are listed, one to a row."""
    rows = [(number, row) for number, row in enumerate(text.splitlines(), 1) if row.strip()]
    if len(rows) * repeats > MOST_TRIALS:
        raise ValidationError(f"A protocol can have at most {MOST_TRIALS} lines in all.")
    lines, problems = [], []
    for number, row in rows:
        try:
            lines.append(_line(row))
        except ValueError as error:
            problems.append(f"Row {number}: {error}.")
    if problems:
        raise ValidationError(problems)
    random = Random(repr(lines))  # the same order if Save is tapped twice
    rounds = (shuffled(random, lines) if shuffle else lines for _ in range(repeats))
    return LineLayout(tuple(line for each in rounds for line in each))


def _line(row: str) -> Line:
    cells = re.split(r",?\s+|\s*;\s*", re.sub(r"\s*mm\b", "", row).strip())
    if len(cells) > 2 or (len(cells) == 1 and "," in row):
        raise ValueError("give a length, or two ends with a space between them")
    numbers = [formats.read_number(cell) for cell in cells]
    left, right = numbers if len(numbers) == 2 else (-numbers[0] / 2, numbers[0] / 2)
    if right - left < SHORTEST_LINE_MM:
        raise ValueError(
            f"a line must be at least {SHORTEST_LINE_MM} mm long, with its left end given first"
        )
    if max(-left, right) > LINE_REACH_MM:
        raise ValueError(
            f"to fit the page, each end must be within {LINE_REACH_MM} mm of its centre"
        )
    return Line(left, right)
