"""Tables of targets with their hits, and the further rows that our own export adds to them."""

from collections.abc import Iterator
from dataclasses import replace

from neglectweb.formats.cells import OUTCOMES, is_answer, read_answer
from neglectweb.formats.errors import listed, quoted
from neglectweb.formats.grids import Row
from neglectweb.formats.groups import Group
from neglectweb.formats.headings import PERSON, Column, squeezed
from neglectweb.formats.records import MAX_TAPS, FoundTest
from neglectweb.formats.tables import Table, named
from neglectweb.responses import GapFigure, HitResponses, Point, Tap
from scoring import MAX_TARGETS

ROW_TYPES = {
    "target": "target whole",
    "left_gap": "leftgap gapleft",
    "right_gap": "rightgap gapright",
    "distractor": "distractor distracter foil nontarget",
    "demonstration": "demonstration demo practice example",
    "false_alarm": "falsealarm",
    "tap": "tap",
}
_ROW_TYPE = {name: kind for kind, names in ROW_TYPES.items() for name in names.split()}


def hit_columns(table: Table) -> list[Column]:
    """The column of hits, or one for each person; none in a table of positions alone."""
    for role in ("hit", "miss", "response"):
        if role in table:
            return [table.by_role[role]]
    if people := [column for column in table.columns if column.role == PERSON]:
        return people
    unknown = [
        column
        for column in table.columns
        if column.role in (None, "mark", "row_type")
        and (values := table.values(column))
        and sum(map(is_answer, values)) > len(values) / 2
    ]
    if len(unknown) == 1 and all(OUTCOMES.search(v.lower()) for v in table.values(unknown[0])):
        return [replace(unknown[0], role="hit")]  # "found" and "missed" need no heading
    coded = all(any(letter.isdigit() for letter in column.heading) for column in unknown)
    if unknown and not (coded and len(unknown) > 1):
        # It could as well count omissions, which would reverse the side.
        cause = f"does {named(unknown[0])} hold the hits, or the omissions?"
        raise table.ask_for_columns(cause, unknown[0].index)
    return unknown


def rows_by_type(table: Table, rows: list[Row]) -> dict[str, list[Row]]:
    kinds: dict[str, list[Row]] = {kind: [] for kind in ROW_TYPES}
    types = [table.text(row, "row_type") for row in rows]
    if "is_target" in table:
        types = ["target" if table.answer(row, "is_target") else "distractor" for row in rows]
    elif "is_distractor" in table:
        types = ["distractor" if table.answer(row, "is_distractor") else "target" for row in rows]
    known = {text: _ROW_TYPE.get(squeezed(text)) for text in set(types)}
    if {text.upper() for text in known} == {"T", "D"}:
        known = {text: "target" if text.upper() == "T" else "distractor" for text in known}
    if not any(known.values()):  # the column is about something else, such as the letter shown
        note = 'Every row was taken for a target: the type of a distractor must be "distractor".'
        if len(known) > 1 and note not in table.notes:
            table.notes.append(note)
        return kinds | {"target": rows}
    for row, text in zip(rows, types, strict=True):
        if kind := known[text]:
            kinds[kind].append(row)
        else:
            table.problems.add(row[0], f"the type {quoted(text)} is not one of: {', '.join(kinds)}")
    figures = sum(len(kinds[kind]) for kind in ("target", "left_gap", "right_gap"))
    if figures > MAX_TARGETS:
        table.problems.add(rows[-1][0], f"a test can have at most {MAX_TARGETS:,} targets")
    return kinds


def read_hits(table: Table, group: Group, columns: list[Column]) -> Iterator[FoundTest]:
    kinds = rows_by_type(table, group.rows)
    targets, first = kinds["target"], group.rows[0]
    x = tuple(table.number(row, "x") for row in targets)
    has_y = "y" in table and any(table.text(row, "y") for row in targets)
    y = tuple(table.number(row, "y") for row in targets) if has_y else None
    y_up = _y_up(table, first)
    figures = sorted([*targets, *kinds["left_gap"], *kinds["right_gap"]])
    unsure = [row[0] for row in figures if _says(table, row, "unsure")]
    notes = []
    if unsure:
        notes.append(
            f"The scan reader was unsure of {len(unsure)} of the targets (row "
            f"{listed(unsure)}). They are scored as it proposed: check them on the "
            "sheet, correct them and set unsure to 0."
        )
    for column in columns:
        _settle_crosses(table, group.rows, column)
        hit = tuple(_marked_whole(table, row, column) for row in targets)
        responses = HitResponses(x, hit, y, y_up=bool(y_up))
        if len(targets) < len(group.rows) or "row_type" in table:
            responses = _with_other_rows(table, kinds, column, responses)
        yield FoundTest(
            responses,
            row=first[0],
            y_assumed=y_up is None and len(set(y or ())) > 1,
            unsure_rows=tuple(unsure),
            notes=tuple(notes),
            **group.details_under(column),
        )


def _says(table: Table, row: Row, role: str) -> bool:
    return bool(table.text(row, role)) and table.answer(row, role)


def _marked_whole(table: Table, row: Row, column: Column) -> bool:
    return table.answer(row, column) and not _says(table, row, "means_broken")


def _settle_crosses(table: Table, rows: list[Row], column: Column) -> None:
    """A cross means yes, unless ticks do. Beside any other word for yes it could mean either."""
    words = {row[1][column.index].lower() for row in rows}
    yes = sorted(word for word in words - {"x"} if is_answer(word) and read_answer(word))
    if "x" in words and yes:
        ticks = all(word[0] in "✓✔" for word in yes)
        for number, cells in rows:
            if cells[column.index].lower() == "x":
                cells[column.index] = "0"
                if not ticks:
                    cause = f'"x" beside {quoted(yes[0])} could mean yes or no: write 1 or 0'
                    table.problems.add(number, f"{named(column)} {cause}")


def _y_up(table: Table, row: Row) -> bool | None:
    direction = table.text(row, "y_direction").lower()
    if direction not in ("", "up", "down"):
        table.problems.add(row[0], f"the direction of y, {quoted(direction)}, is not up or down")
    return direction == "up" if direction else table.options.y_up


def _with_other_rows(
    table: Table, kinds: dict[str, list[Row]], column: Column, responses: HitResponses
) -> HitResponses:
    def optional(row: Row, role: str) -> float | None:
        return table.number(row, role) if table.text(row, role) else None

    def place(row: Row) -> tuple[float, float]:
        return table.number(row, "x"), optional(row, "y") or 0.0

    def broken(row: Row) -> bool:
        crossed = _says(table, row, "means_broken") and table.answer(row, column)
        return crossed or _says(table, row, "marked_broken")

    def repeats(row: Row) -> int:
        count = optional(row, "repeats") or 0.0
        if count.is_integer() and 0 <= count <= MAX_TAPS:
            return int(count)
        table.problems.add(row[0], "the repeated marks must be a count")
        return 0

    targets = kinds["target"]
    if not targets:
        return responses
    width, height, radius = (
        optional(targets[0], role) for role in ("sheet_width", "sheet_height", "tap_radius")
    )
    taps = tuple(Tap(optional(row, "elapsed") or 0.0, *place(row)) for row in kinds["tap"])
    marked = (r for r in kinds["distractor"] if r[1][column.index] and table.answer(r, column))
    strays = [*kinds["false_alarm"], *marked]
    gaps = sorted(
        [(r, "left") for r in kinds["left_gap"]] + [(r, "right") for r in kinds["right_gap"]]
    )
    return replace(
        responses,
        size=(width, height) if width and height else None,
        gaps=tuple(
            GapFigure(
                *place(row),
                "left" if side == "left" else "right",
                _marked_whole(table, row, column),
                broken(row),
            )
            for row, side in gaps
        ),
        marked_broken=tuple(index for index, row in enumerate(targets) if broken(row)),
        false_alarms=tuple(Point(*place(row)) for row in strays),
        repeats=tuple(index for index, row in enumerate(targets) for _ in range(repeats(row))),
        taps=taps if radius else None,
        tap_radius=radius,
    )
