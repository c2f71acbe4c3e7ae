"""Tables out, as CSV or as a workbook. Text is never written in a way that would run."""

import csv
import datetime as dt
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import IO, Any

from neglectweb.formats.cells import guard

Cell = str | float | bool | dt.date | None
Block = Iterable[Sequence[Cell]]

WORKSHEET_ROWS = 1_000_000  # Excel's limit, less room for the longest test


@dataclass(frozen=True)
class Worksheet:
    name: str
    header: Sequence[str]
    blocks: Iterable[Block]  # the rows, in runs that belong together


def csv_chunks(table: Worksheet) -> Iterator[bytes]:
    yield "\ufeff".encode() + _csv([table.header])  # without the mark, Excel garbles accents
    yield from map(_csv, table.blocks)


def _csv(rows: Block) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(_for_csv, row) for row in rows)
    return text.getvalue().encode()


def _for_csv(cell: Cell) -> object:
    if isinstance(cell, str):
        return guard(cell)
    if isinstance(cell, dt.date):
        return cell.isoformat()
    if isinstance(cell, bool) or (isinstance(cell, float) and cell.is_integer()):
        return int(cell)
    return cell


def write_workbook(tables: Iterable[Worksheet], file: IO[bytes]) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"constant_memory": True, "remove_timezone": True}) as book:
        bold = book.add_format({"bold": True})
        styles = {
            dt.date: book.add_format({"num_format": "yyyy-mm-dd"}),
            dt.datetime: book.add_format({"num_format": "yyyy-mm-dd hh:mm"}),
        }

        def start(table: Worksheet, page: int) -> Any:
            sheet = book.add_worksheet(f"{table.name} {page}" if page > 1 else table.name)
            sheet.set_column(0, len(table.header), 18)
            sheet.freeze_panes(1, 0)
            sheet.write_row(0, 0, table.header, bold)
            return sheet

        for table in tables:
            page, number, sheet = 1, 0, start(table, 1)
            for block in table.blocks:
                if number >= WORKSHEET_ROWS:
                    page, number, sheet = page + 1, 0, start(table, page + 1)
                for row in block:
                    number += 1
                    _write_row(sheet, number, row, styles)


def _write_row(sheet: Any, number: int, row: Sequence[Cell], styles: dict[Any, Any]) -> None:
    for column, cell in enumerate(row):
        if isinstance(cell, str):
            if cell:
                sheet.write_string(number, column, cell)
        elif isinstance(cell, dt.date):
            sheet.write_datetime(number, column, cell, styles[type(cell)])
        elif cell is not None:
            sheet.write_number(number, column, _EveryDigit(cell))


class _EveryDigit(float):
    """XlsxWriter keeps 16 digits, and a position can need 17 to come back the same."""

    def __format__(self, _: str) -> str:
        return repr(float(self)).removesuffix(".0")
