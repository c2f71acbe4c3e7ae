"""Line bisection tables: a row for each line, with one column of marks or one for each person."""

import re
from collections.abc import Iterator

from neglectweb.formats.cells import BLANK, is_number
from neglectweb.formats.errors import quoted
from neglectweb.formats.grids import Row
from neglectweb.formats.groups import Group
from neglectweb.formats.headings import MM_IN, PERSON, Column
from neglectweb.formats.records import FoundTest
from neglectweb.formats.tables import Table, named
from neglectweb.responses import BisectionResponses


def has_ends(table: Table) -> bool:
    return "left" in table and "right" in table


def mark_columns(table: Table) -> list[Column]:
    for role in ("mark", "from_left", "response"):
        if role in table:
            return [table.by_role[role]]
    people = [
        column
        for column in table.columns
        if column.role in (None, PERSON) and any(map(is_number, table.values(column)))
    ]
    if not people:
        raise table.ask_for_columns("no column holds the marks")
    [first, *others] = people
    coded = first.role == PERSON or re.search(r"\d|^[cCpP]$", first.heading)  # C, P: the papers'
    if not others and not coded:
        raise table.ask_for_columns(f"does {named(first)} hold the marks?")
    if len({column.heading for column in people}) < len(people):
        raise table.ask_for_columns("two columns of marks have the same heading")
    return people


def read_bisections(table: Table, group: Group, columns: list[Column]) -> Iterator[FoundTest]:
    ends = [_ends(table, row) for row in group.rows]
    left, right = zip(*ends, strict=True)
    for column in columns:
        from_left = column.role == "from_left" or not has_ends(table)
        marks = tuple(
            _mark(table, row, column, line, from_left)
            for row, line in zip(group.rows, ends, strict=True)
        )
        details, notes = group.details_under(column), []
        if from_left and column.role != "from_left":
            _check_not_from_centre(table, column, ends, marks)
            notes.append("The marks were read as distances from each line's left end.")
        if skipped := marks.count(None):
            if skipped == len(marks) and len(columns) > 1:
                continue
            notes.append(f"{skipped} of {len(marks)} lines have no mark, and count as skipped.")
        responses = BisectionResponses(left, right, marks)
        yield FoundTest(responses, row=group.rows[0][0], notes=tuple(notes), **details)


def _mm(table: Table, row: Row, column: Column) -> float:
    line = table.by_role["left" if has_ends(table) else "length"]
    unit = column.unit or line.unit or "mm"
    if unit not in MM_IN:
        raise table.ask_for_columns(f"{named(column)} is in {unit}, but lines need mm or cm")
    number = table.number(row, column)
    return number if unit == "mm" else round(number * MM_IN[unit], 9)


def _ends(table: Table, row: Row) -> tuple[float, float]:
    if has_ends(table):
        left, right = (_mm(table, row, table.by_role[role]) for role in ("left", "right"))
        cause = f"the left end ({left:g}) must be less than the right end ({right:g})"
    else:
        right = _mm(table, row, table.by_role["length"]) / 2
        left, cause = -right, "the length must be more than 0"
    if left >= right:
        table.problems.add(row[0], cause)
    return left, right


def _mark(
    table: Table, row: Row, column: Column, line: tuple[float, float], from_left: bool
) -> float | None:
    text = row[1][column.index]
    if text.lower() in BLANK or text.lower() == "skipped":
        return None
    left, right = line
    mark = round(left + _mm(table, row, column), 9) if from_left else _mm(table, row, column)
    if left < right and (mark < left or mark > right):
        low, high = (0, right - left) if from_left else line
        cause = f"{named(column)} {quoted(text)} is off its line"
        table.problems.add(row[0], f"{cause}, which runs from {low:g} to {high:g} mm")
    return mark


def _check_not_from_centre(
    table: Table, column: Column, ends: list[tuple[float, float]], marks: tuple[float | None, ...]
) -> None:
    """Rightward errors from the centre, read as distances from the left, would reverse the side."""
    shares = [
        m / right for (_, right), m in zip(ends, marks, strict=True) if m is not None and right
    ]
    if shares and sum(shares) / len(shares) < -0.3:
        raise table.ask_for_columns(
            f"{named(column)} could be measured from the centre or from the left end; "
            'if from the left end, head it "from left"'
        )
