"""A grid with its header found: which column holds what, and the rows of data below it."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice
from typing import TypeVar

from neglectweb.formats import cells, margins
from neglectweb.formats.errors import FileError, Problems, QuestionError, listed, quoted
from neglectweb.formats.grids import MAX_COLUMNS, Grid, Row
from neglectweb.formats.headings import MM_IN, PERSON, UNITS, Column, read_heading, squeezed
from neglectweb.formats.records import Options
from scoring import MAX_TARGETS

T = TypeVar("T")

TITLE_ROWS = 40
MARKS = ("mark", "from_left", "from_right", "from_middle")
MEASURES = ("x", "y", "hit", "miss", "left", "right", "length", "distance", *MARKS)
COUNTED = (None, "other", *MEASURES)


class Table:
    """Reading a cell never raises: a bad one is noted in `problems`, and stands in as a default."""

    def __init__(
        self,
        grid: Grid,
        columns: list[Column],
        rows: Iterator[Row],
        options: Options,
        titles: Sequence[Row],
        shape: str,
    ) -> None:
        self.shape = shape
        self.options = options
        self.point_is_decimal = grid.point_is_decimal
        self.problems = Problems()
        self.columns = columns
        self.by_role: dict[str, Column] = {}
        self.notes: list[str] = []
        self.titles = [row for _, row in titles]
        self.repeated_headers: list[int] = []
        body = self._body(rows)
        self.first_rows = list(islice(body, MAX_TARGETS + 1))
        self.rows = chain(self.first_rows, body)
        self.columns = list(map(self._with_unit_of_cells, self.columns))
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

    def ask_for_columns(self, cause: str, about: int | None = None) -> QuestionError:
        sample = [[column.heading for column in self.columns]]
        sample += [row for _, row in self.first_rows[:5]]
        return QuestionError("columns", cause, sample=sample, shape=self.shape, about=about)

    def _with_unit_of_cells(self, column: Column) -> Column:
        first = next((row[column.index] for _, row in self.first_rows if row[column.index]), "")
        shared = first[-2:] in MM_IN and all(v.endswith(first[-2:]) for v in self.values(column))
        return replace(column, unit=first[-2:]) if shared and not column.unit else column

    def _choose_columns(self) -> None:
        for column in sorted(self.columns, key=lambda column: column.rank):
            if column.role == "elapsed" and any(":" in text for text in self.values(column)):
                column = replace(column, role="clock")
            if column.role in ("is_target", "is_distractor") and not _is_yes_and_no(
                self.values(column)
            ):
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
        # These are harmless under the table. Inside it they are rows, good or bad.
        remarks: list[Row] = []
        left_out: list[int] = []
        row = data = [""] * width
        for count, (number, cut) in enumerate(rows):
            above, row = row, cut + [""] * (width - len(cut))
            at = margins.summary_at(row, above[:width])
            if count == 0 and margins.is_units_row(row):
                for index, column in enumerate(self.columns):
                    unit = UNITS.get(squeezed(row[index]), column.unit)
                    self.columns[index] = replace(column, unit=unit)
            elif row == headings:
                self.repeated_headers.append(number)
            elif at is not None and self.columns[at].role in COUNTED and cells.is_number(data[at]):
                left_out.append(number)  # a subtotal, in a column of numbers
            elif at is not None or margins.is_remark(row, self.columns):
                if not row[0].startswith("#"):
                    remarks.append((number, row[:width]))
                if len(remarks) > TITLE_ROWS:
                    yield remarks.pop(0)
            elif any(row[width:]):
                cause = f"there are {len(row)} values for {width} columns"
                self.problems.add(number, f"{cause}; is a decimal comma splitting a number?")
            else:
                yield from remarks
                remarks.clear()
                yield number, (data := row[:width])
        if left_out := sorted(left_out + [number for number, _ in remarks]):
            self.notes.append(f"Left out as a total or a remark: row {listed(left_out)}.")


def find_table(grid: Grid, options: Options, assume: Sequence[str] = ()) -> Table:
    """`assume` lists the headings to choose from, by their number, if the grid has none."""
    top = list(islice(grid.rows, TITLE_ROWS))
    if not top:
        raise QuestionError("columns", "there are no rows to read")
    if max(len(row) for _, row in top) > MAX_COLUMNS:
        raise FileError(f"the table has more than {MAX_COLUMNS:,} columns")
    headers = [_columns(row) for _, row in top]
    # A title such as "Position, seated" could pass for a header, unless a better one follows.
    at = max(range(len(top)), key=lambda at: _likeness(headers[at]))
    known = _likeness(headers[at])
    if known and not grid.point_is_decimal:
        top[at] = top[at][0], _lined_up(top[at][1], [row for _, row in top[at + 1 :]])
    sample = [row for _, row in top[at : at + 6]] if known else _sample(top)
    wordy = [row for row in sample if not any(map(cells.is_number, row))]
    shape = repr(top[at][1] if known else [max(map(len, sample)), wordy])

    if names := options.columns or options.named.get(shape):
        columns, start = _with_names(top, names, at + 1 if known else None)
        if not _likeness(columns):
            cause = "the columns must include x, or left and right, or length"
            raise QuestionError("columns", cause, sample=sample, shape=shape)
    elif known:
        columns, start = _columns(top[at][1]), at + 1
    elif assume:
        [(width, _)] = Counter(len(row) for _, row in top).most_common(1)
        fitting = min(assume, key=lambda one: abs(one.count(",") + 1 - width))
        columns, start = _columns(fitting.split(",")), 0
    else:
        cause = "no header names the columns, such as x,y,hit or left,right,mark"
        raise QuestionError("columns", cause, top[0][0], sample, shape)
    titles = top[: max(start - 1, 0)]
    return Table(grid, columns, chain(top[start:], grid.rows), options, titles, shape)


def _columns(headings: Sequence[str]) -> list[Column]:
    return [read_heading(index, heading) for index, heading in enumerate(headings)]


def _lined_up(header: list[str], rows: list[list[str]]) -> list[str]:
    """R leaves its row numbers without a heading, and numpy starts a header with #."""
    widths = {len(row) - len(header) for row in rows}
    if widths == {1} and all(row[0] == str(number) for number, row in enumerate(rows, 1)):
        return ["", *header]
    return header[1:] if widths == {-1} and header[0] == "#" else header


def _with_names(
    top: list[Row], names: Sequence[str], start: int | None
) -> tuple[list[Column], int]:
    """The user's own columns, with the units in the file's header, and where the data starts."""
    columns = _columns(names)
    measures = [column.index for column in columns if column.role in MEASURES]

    def is_data(row: list[str]) -> bool:
        numbers = [cells.is_number(row[index]) for index in measures if index < len(row)]
        return any(numbers) and not any(cell.endswith(":") for cell in row)

    if start is None:
        start = next((at for at, (_, row) in enumerate(top) if is_data(row)), 0)
        if start > 1 and margins.is_units_row(top[start - 1][1]):
            start -= 1
    header = top[start - 1][1] if start else []
    for index, heading in enumerate((header + [""] * len(names))[: len(names)]):
        unit = columns[index].unit or read_heading(index, heading).unit
        columns[index] = replace(columns[index], unit=unit)
        if names[index] == PERSON:
            columns[index] = Column(index, heading or f"Column {index + 1}", PERSON, unit)
    return columns, start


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


def _is_yes_and_no(values: list[str]) -> bool:
    return all(map(cells.is_answer, values)) and len(set(map(cells.read_answer, values))) == 2


def _read_omission(text: str) -> bool:
    return cells.read_answer(text, True)


def _read_measure(text: str, unit: str | None, mark: str | None) -> float:
    for suffix in ("°",) if unit == "deg" else (unit,) if unit else ("mm", "px", "°"):
        text = text.removesuffix(suffix)
    return cells.read_number(text, mark)
