"""The ways in: each picks the reader that suits what it is given."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from neglectweb.formats import bisection, cancel, groups, hits, margins, marks
from neglectweb.formats.cells import is_number
from neglectweb.formats.errors import FileError, Problems, QuestionError, quoted
from neglectweb.formats.grids import Grid, read_grids, text_grid
from neglectweb.formats.records import MAX_BYTES, MAX_TAPS, FoundTest, Options
from neglectweb.formats.tables import Table, find_table
from neglectweb.layouts import Figure, Item, TargetLayout
from neglectweb.responses import Result
from scoring import MAX_TARGETS, ScoringError
from scoring.bisection import MOST_TRIALS

NOT_ASKED = Options()


def read_tests(name: str, data: bytes, options: Options = NOT_ASKED) -> list[FoundTest]:
    """Every test in a file, or a `FileError` that lists every bad row."""
    if cancel.is_cancel(name, data):
        return [cancel.read_test(data)]
    worksheets: dict[str, list[FoundTest]] = {}
    passed_over: dict[str, QuestionError] = {}
    for grid in read_grids(data, options.max_bytes):
        try:
            table = find_table(grid, options)
        except QuestionError as question:
            passed_over[grid.worksheet] = question
            continue
        if table.first_rows or not grid.worksheet:  # a workbook may hold a blank form too
            worksheets[grid.worksheet] = _read_worksheet(grid, table)
    found = [
        replace(test, label=worksheet)
        if len(worksheets) > 1 and not (test.label or test.task)
        else test
        for worksheet, tests in worksheets.items()
        for test in tests
    ]
    if not found:
        raise max(
            passed_over.values(), key=_numbers, default=FileError("there are no rows to read")
        )
    notes = tuple(
        f"The worksheet {quoted(worksheet)} has no header that we know, and was not read."
        for worksheet, question in passed_over.items()
        if question.sample and worksheet not in ("Scores", "Dictionary")  # those of our export
    )
    return [replace(test, notes=test.notes + notes) for test in found]


def read_pasted(text: str, *assume: str, y_up: bool | None = None) -> list[FoundTest]:
    """Typed or pasted rows. With no header, the columns are those of `assume` that fit."""
    return _read_table(find_table(text_grid(text), Options(y_up=y_up), assume))


def read_layout(name: str, data: bytes, y_up: bool = False) -> TargetLayout:
    """A blank sheet, from a Cancel file or a table of coordinates."""
    if cancel.is_cancel(name, data):
        return cancel.read_layout(data)[0]
    grid = next(read_grids(data, MAX_BYTES), None)
    if grid is None:
        raise FileError("there are no rows to read")
    table = find_table(grid, NOT_ASKED, assume=("x,y", "x"))
    if "x" not in table:
        raise FileError("a table of targets needs the columns x and y")
    most = MAX_TAPS if "row_type" in table else MAX_TARGETS
    rows = list(islice(table.rows, most + 1))
    if len(rows) > most:
        raise FileError(f"a sheet can have at most {MAX_TARGETS:,} targets", rows[-1][0])
    table.settle_decimal_mark(rows)
    kinds = hits.rows_by_type(table, rows)
    places = {
        row[0]: (table.number(row, "x"), table.number(row, "y") if "y" in table else 0.0)
        for row in rows
    }
    table.problems.check()
    if not kinds["target"]:
        raise FileError("there are no targets under the header")
    # With no picture to measure, the sheet is taken to have equal margins.
    width, height = (max(v) + abs(min(v)) or 1.0 for v in zip(*places.values(), strict=True))

    def items(**figures: Figure) -> tuple[Item, ...]:
        chosen = sorted((row[0], figures[kind]) for kind in figures for row in kinds[kind])
        return tuple(
            Item(places[at][0], height - places[at][1] if y_up else places[at][1], figure)
            for at, figure in chosen
        )

    scored = items(target="whole", left_gap="left_gap", right_gap="right_gap")
    return TargetLayout(
        width, height, scored, items(demonstration="whole"), items(distractor="whole")
    )


def with_targets(options: Options, name: str, data: bytes) -> Options:
    """`options`, with the sheet in this file as the one to match marks and taps to."""
    layout = read_layout(name, data, y_up=bool(options.y_up))
    size = (layout.width, layout.height) if cancel.is_cancel(name, data) else options.size
    return replace(options, targets=layout, size=size)


def scored(tests: Iterable[FoundTest], alpha: float = 0.05) -> Iterator[tuple[FoundTest, Result]]:
    """Each test with its result. Those that cannot be scored end it with a `FileError`."""
    problems = Problems()
    for test in tests:
        try:
            yield test, test.responses.score(alpha=alpha, medium=test.medium or "paper")
        except ScoringError as error:
            whose = f"{quoted(test.participant)}: " if test.participant else ""
            problems.add(test.row, f"{whose}{error}".rstrip("."))
    problems.check()


def _numbers(question: QuestionError) -> int:
    """To tell a worksheet of results from one of instructions."""
    return sum(map(is_number, chain.from_iterable(question.sample))) + bool(question.sample)


def _read_worksheet(grid: Grid, table: Table) -> list[FoundTest]:
    try:
        return _read_table(table)
    except FileError as error:
        error.problems = [replace(each, worksheet=grid.worksheet) for each in error.problems]
        raise


def _read_table(table: Table) -> list[FoundTest]:
    found = list(_tests(table))
    table.problems.check()
    if not found:
        raise FileError("there are no rows under the header")
    titled = margins.details_in(table.titles, table.options.day_first)
    notes = (*table.notes, *titled.pop("notes", ()))
    for name in list(titled):  # a column overrules a title
        column = {"named_by": "participant", "time": "date"}.get(name, name)
        if any(getattr(test, column) for test in found):
            del titled[name]
    return [replace(test, notes=test.notes + notes, **titled) for test in found]


def _tests(table: Table) -> Iterator[FoundTest]:
    has_lines = bisection.has_ends(table) or ("length" in table and "x" not in table)
    if has_lines and not ("x" in table and ("hit" in table or "miss" in table)):
        columns = bisection.mark_columns(table) if table.first_rows else []
        for group in groups.split(table, MOST_TRIALS, "lines"):
            yield from bisection.read_bisections(table, group, columns)
    elif columns := hits.hit_columns(table):
        mixed = has_lines or "row_type" in table
        limit = (MAX_TARGETS + 2 * MAX_TAPS, "rows") if mixed else (MAX_TARGETS, "targets")
        for group in _with_decimal_mark(table, groups.split(table, *limit)):
            if has_lines and not table.text(group.rows[0], "x"):
                yield from bisection.read_bisections(table, group, bisection.mark_columns(table))
            else:
                yield from hits.read_hits(table, group, columns)
    else:
        # A log with no taps is a patient who marked nothing.
        split = groups.split(table, MAX_TAPS, "marks") or [groups.Group()] * ("elapsed" in table)
        for group in _with_decimal_mark(table, split):
            yield marks.read_marks(table, group)


def _with_decimal_mark(table: Table, split: Sequence[groups.Group]) -> Sequence[groups.Group]:
    table.settle_decimal_mark([row for group in split for row in group.rows])
    return split
