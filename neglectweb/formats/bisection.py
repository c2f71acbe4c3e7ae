"""Line bisection tables: a row for each line, with one column of marks or one for each person."""

import re
from collections.abc import Iterator
from dataclasses import replace

from neglectweb.formats import margins
from neglectweb.formats.cells import BLANK, is_number
from neglectweb.formats.errors import quoted
from neglectweb.formats.grids import Row
from neglectweb.formats.groups import Group
from neglectweb.formats.headings import MM_IN, PERSON, Column
from neglectweb.formats.records import FoundTest
from neglectweb.formats.tables import MARKS, Table, named
from neglectweb.responses import BisectionResponses

SHORT_MM = 30


def has_ends(table: Table) -> bool:
    return "left" in table and "right" in table


def mark_columns(table: Table) -> list[Column]:
    for role in (*MARKS, "response") if has_ends(table) else (*MARKS, "distance", "response"):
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
        raise table.ask_for_columns(f"does {named(first)} hold the marks?", first.index)
    if len({column.heading for column in people}) < len(people):
        raise table.ask_for_columns("two columns of marks have the same heading")
    return people


def read_bisections(table: Table, group: Group, columns: list[Column]) -> Iterator[FoundTest]:
    line = table.by_role["left" if has_ends(table) else "length"]
    unit = line.unit or margins.unit_in(table.titles)
    ends = [_ends(table, row, unit) for row in group.rows]
    left, right = zip(*ends, strict=True)
    for column in columns:
        assumed = column.role not in MARKS[1:] and not has_ends(table)
        measured = replace(column, role="from_left") if assumed else column
        marks = tuple(
            _mark(table, row, measured, line, unit)
            for row, line in zip(group.rows, ends, strict=True)
        )
        details, notes = group.details_under(column), []
        if not unit and (longest := max(r - l_ for l_, r in ends)) <= SHORT_MM:
            notes.append(
                f"The longest line was read as {longest:g} mm. If the table is in centimetres, "
                "add (cm) to its headings."
            )
        if assumed:
            _check_not_from_centre(table, column, ends, marks)
            notes.append("The marks were read as distances from each line's left end.")
        if skipped := marks.count(None):
            if skipped == len(marks) and len(columns) > 1:
                continue
            notes.append(f"{skipped} of {len(marks)} lines have no mark, and count as skipped.")
        responses = BisectionResponses(left, right, marks)
        yield FoundTest(responses, row=group.rows[0][0], notes=tuple(notes), **details)


def _mm(table: Table, row: Row, column: Column, unit: str | None) -> float:
    unit = column.unit or unit or "mm"
    if unit not in MM_IN:
        raise table.ask_for_columns(f"{named(column)} is in {unit}, but lines need mm or cm")
    number = table.number(row, column)
    return number if unit == "mm" else round(number * MM_IN[unit], 9)


def _ends(table: Table, row: Row, unit: str | None) -> tuple[float, float]:
    if has_ends(table):
        left, right = (_mm(table, row, table.by_role[role], unit) for role in ("left", "right"))
        cause = f"the left end ({left:g}) must be less than the right end ({right:g})"
    else:
        right = _mm(table, row, table.by_role["length"], unit) / 2
        left, cause = -right, "the length must be more than 0"
    if left >= right:
        table.problems.add(row[0], cause)
    return left, right


def _mark(
    table: Table, row: Row, column: Column, line: tuple[float, float], unit: str | None
) -> float | None:
    text = row[1][column.index]
    if text.lower() in BLANK or text.lower() == "skipped":
        return None
    left, right = line
    origins = {"from_left": (left, 1), "from_right": (right, -1), "from_middle": (sum(line) / 2, 1)}
    origin, sign = origins.get(column.role or "", (0, 1))
    mark = _mm(table, row, column, unit)
    if column.role in origins:
        mark = round(origin + sign * mark, 9)
    if left < right and (mark < left or mark > right):
        low, high = sorted(abs(end - origin) if sign < 0 else end - origin for end in line)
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
            'head it "from left", or "from middle" if rightward is positive'
        )
