"""A grid with its header found: which column holds what, and the rows of data below it."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice, pairwise
from typing import TypeVar

from neglectweb.formats import cells
from neglectweb.formats.errors import FileError, Problems, QuestionError, quoted
from neglectweb.formats.grids import MAX_COLUMNS, Grid, Row
from neglectweb.formats.headings import PERSON, UNITS, Column, read_heading, squeezed
from neglectweb.formats.records import Options
from scoring import MAX_TARGETS

T = TypeVar("T")

TITLE_ROWS = 40
MEASURES = ("x", "y", "hit", "miss", "left", "right", "mark", "length", "from_left")
SUMMARIES = {"total", "totals", "sum", "mean", "average", "count"}


class Table:
    """Reading a cell never raises: a bad one is noted in `problems`, and stands in as a default."""

    def __init__(
        self, grid: Grid, columns: list[Column], rows: Iterator[Row], options: Options
    ) -> None:
        self.options = options
        self.point_is_decimal = grid.point_is_decimal
        self.problems = Problems()
        self.columns = columns
        self.by_role: dict[str, Column] = {}
        self.notes: list[str] = []
        self.titled: str | None = None  # the patient whom a title above the header names
        body = self._body(rows)
        self.first_rows = list(islice(body, MAX_TARGETS + 1))
        self.rows = chain(self.first_rows, body)
        self._choose_columns()
        self.use_decimal_mark(options.decimal_mark)

    def __contains__(self, role: str) -> bool:
        return role in self.by_role

    def values(self, column: Column) -> list[str]:
        """The filled cells near the top of a column."""
        return [row[column.index] for _, row in self.first_rows if row[column.index]]

    def text(self, row: Row, role: str) -> str:
        return row[1][self.by_role[role].index] if role in self.by_role else ""

    def read(self, row: Row, column: Column, reader: Callable[[str], T], default: T) -> T:
        try:
            return reader(row[1][column.index])
        except ValueError as error:
            self.problems.add(row[0], f"{named(column)} {error}")
            return default

    def number(self, row: Row, column: Column | str) -> float:
        column = self.by_role[column] if isinstance(column, str) else column
        return self.read(row, column, self._number_readers[column.index], float("nan"))

    def answer(self, row: Row, column: Column | str) -> bool:
        column = self.by_role[column] if isinstance(column, str) else column
        reader = _read_omission if column.role == "miss" else cells.read_answer
        return self.read(row, column, reader, False)

    def use_decimal_mark(self, mark: str | None) -> None:
        self._number_readers = [
            cache(partial(_read_measure, unit=column.unit, mark=mark)) for column in self.columns
        ]

    def settle_decimal_mark(self, rows: Sequence[Row]) -> None:
        """Positions in pixels can pass a thousand, so 1,234 needs the other numbers to decide."""
        roles = ("x", "y", "elapsed", "sheet_width", "sheet_height", "tap_radius")
        indices = [self.by_role[role].index for role in roles if role in self]
        numbers = {row[index]: number for number, row in reversed(rows) for index in indices}
        doubtful = sorted(filter(cells.reads_two_ways, numbers), key=numbers.__getitem__)
        if self.options.decimal_mark or not doubtful:
            return
        marks = cells.decimal_marks(numbers)
        used = {mark for mark in ".," if any(mark in text for text in doubtful)}
        small = any(text.lstrip("+-").isdigit() for text in numbers)
        if len(marks) == 1:
            self.use_decimal_mark(marks.pop())
        elif used == {"."} and self.point_is_decimal:
            self.use_decimal_mark(".")
        elif small or marks or len(used) > 1:
            cause = f"{quoted(doubtful[0])} could have a decimal mark or a thousands separator"
            raise QuestionError("decimal_mark", cause, numbers[doubtful[0]])

    def ask_for_columns(self, cause: str) -> QuestionError:
        sample = [[column.heading for column in self.columns]]
        return QuestionError("columns", cause, sample=sample + [r for _, r in self.first_rows[:5]])

    def _choose_columns(self) -> None:
        for column in sorted(self.columns, key=lambda column: column.rank):
            if column.role == "elapsed" and any(":" in text for text in self.values(column)):
                column = replace(column, role="clock")
            if column.role == "is_target" and not _is_yes_and_no(self.values(column)):
                continue  # it numbers or names the targets
            if column.role in (None, "other", PERSON):
                continue
            chosen = self.by_role.setdefault(column.role, column)
            twin = chosen is not column and chosen.rank == column.rank
            if twin and column.role in MEASURES and self.values(chosen) != self.values(column):
                raise self.ask_for_columns(f"two columns are headed {quoted(column.heading)}")

    def _body(self, rows: Iterator[Row]) -> Iterator[Row]:
        width = len(self.columns)
        headings = [column.heading for column in self.columns]
        remarks: list[Row] = []  # harmless under the table, but bad rows inside it
        for count, (number, row) in enumerate(rows):
            if count == 0 and _is_units_row(row):
                for index, cell in enumerate(row[:width]):
                    column = self.columns[index]
                    self.columns[index] = replace(
                        column, unit=UNITS.get(squeezed(cell), column.unit)
                    )
            elif row == headings or (row[0].startswith("#") and _is_remark(row)):
                continue
            elif _is_remark(row) and not any(row[0] == r[0] != "" for _, r in remarks[-1:]):
                remarks.append((number, (row + [""] * width)[:width]))
                if len(remarks) > TITLE_ROWS:
                    yield remarks.pop(0)
            elif len(row) > width and any(row[width:]):
                cause = f"there are {len(row)} values for {width} columns"
                self.problems.add(number, f"{cause}; is a decimal comma splitting a number?")
            else:
                yield from remarks
                remarks.clear()
                yield number, row if len(row) == width else (row + [""] * width)[:width]
        self.notes += [
            f"Row {number} was taken for a remark, and left out." for number, _ in remarks
        ]


def find_table(grid: Grid, options: Options, assume: Sequence[str] = ()) -> Table:
    """`assume` lists the headings to choose from, by their number, if the grid has none."""
    top = list(islice(grid.rows, TITLE_ROWS))
    if not top:
        raise QuestionError("columns", "there are no rows to read")
    if max(len(row) for _, row in top) > MAX_COLUMNS:
        raise FileError(f"the table has more than {MAX_COLUMNS:,} columns")
    names = options.columns
    if names is None:
        headers = [[read_heading(*cell) for cell in enumerate(row)] for _, row in top]
        # A title such as "Position, seated" could pass for a header, unless a better one follows.
        at = max(range(len(top)), key=lambda at: _likeness(headers[at]))
        if _likeness(headers[at]):
            table = Table(grid, headers[at], chain(top[at + 1 :], grid.rows), options)
            table.titled = _patient_in(top[:at])
            return table
        if not assume:
            cause = "no header names the columns, such as x,y,hit or left,right,mark"
            raise QuestionError("columns", cause, top[0][0], _sample(top))
        [(width, _)] = Counter(len(row) for _, row in top).most_common(1)
        names = tuple(min(assume, key=lambda one: abs(one.count(",") + 1 - width)).split(","))
    return _with_names(grid, top, names, options, skip_titles=options.columns is not None)


def _with_names(
    grid: Grid, top: list[Row], names: Sequence[str], options: Options, skip_titles: bool
) -> Table:
    columns = [read_heading(index, name) for index, name in enumerate(names)]
    measures = [column.index for column in columns if column.role in MEASURES]
    if not _likeness(columns):
        cause = "the columns must include x, or left and right, or length"
        raise QuestionError("columns", cause, sample=_sample(top))

    def is_data(row: list[str]) -> bool:
        return any(cells.is_number(row[index]) for index in measures if index < len(row))

    start = next((at for at, (_, row) in enumerate(top) if is_data(row)), 0) if skip_titles else 0
    header = top[start - 1][1] if start else []
    for index, heading in enumerate((header + [""] * len(names))[: len(names)]):
        unit = columns[index].unit or read_heading(index, heading).unit
        columns[index] = replace(columns[index], unit=unit)
        if names[index] == PERSON:
            columns[index] = Column(index, heading or f"Column {index + 1}", PERSON, unit)
    return Table(grid, columns, chain(top[start:], grid.rows), options)


def _sample(top: list[Row]) -> list[list[str]]:
    """The first rows that are not titles."""
    widest = max(sum(map(bool, row)) for _, row in top)
    return [row for _, row in top if sum(map(bool, row)) > widest / 2][:6]


def named(column: Column) -> str:
    simple = column.heading.isidentifier() and len(column.heading) < 30
    return column.heading if simple else quoted(column.heading)


def _likeness(columns: Collection[Column]) -> int:
    """To a header: 2 with two kinds of measure, 1 with one and no numbers, else 0."""
    roles = {column.role for column in columns}
    if not ("x" in roles or {"left", "right"} <= roles or "length" in roles):
        return 0
    if len(roles & {*MEASURES, "response", PERSON}) > 1:
        return 2
    return int(not any(cells.is_number(column.heading) for column in columns))


def _patient_in(titles: list[Row]) -> str | None:
    """From a title row such as "Patient: 007"."""
    for _, row in titles:
        parts = [part.strip() for part in ":".join(row).split(":") if part.strip()]
        for label, value in pairwise(parts):
            names = read_heading(0, label).role in ("record", "participant")
            if names and re.fullmatch(r"(?=.*\d)[\w /.-]{1,50}", value):
                return value
    return None


def _is_units_row(row: list[str]) -> bool:
    """Under the header: "mm", "(0/1)", or a dash for no unit."""
    return not any(map(cells.is_number, row)) and all(
        squeezed(cell) in ("", *UNITS) or (cell[0] + cell[-1]) in ("()", "[]") for cell in row
    )


def _is_yes_and_no(values: list[str]) -> bool:
    return all(map(cells.is_answer, values)) and len(set(map(cells.read_answer, values))) == 2


def _is_remark(row: list[str]) -> bool:
    first = next(filter(None, row))
    if first.lower().rstrip(":") in SUMMARIES:
        return True
    wordy = first.startswith(("#", "```")) or (first[0].isalpha() and " " in first)
    return wordy and not any(cells.is_number(cell) or cells.is_answer(cell) for cell in row)


def _read_omission(text: str) -> bool:
    return cells.read_answer(text, True)


def _read_measure(text: str, unit: str | None, mark: str | None) -> float:
    for suffix in ("°",) if unit == "deg" else (unit,) if unit else ("mm", "px", "°"):
        text = text.removesuffix(suffix)
    return cells.read_number(text, mark)
