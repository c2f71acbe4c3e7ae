"""Bytes to numbered rows of text, from a delimited file or a workbook."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from sys import intern

import charset_normalizer

from neglectweb.formats.errors import FileError

Row = tuple[int, list[str]]

MAX_COLUMNS = 2000
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPACED = re.compile(r"([-−+]?\d+([.,]\d+)? +)+([-−+]?\d+([.,]\d+)?|[a-zA-Z]+)")
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")


@dataclass(frozen=True)
class Grid:
    """Rows come one at a time, so that a test past the limits is refused without reading on."""

    rows: Iterator[Row]  # without the empty ones
    point_is_decimal: bool
    worksheet: str = ""


def check_size(data: bytes, max_bytes: int) -> None:
    if len(data) > max_bytes:
        raise FileError(f"the file is larger than {max_bytes // 1_000_000} MB")


def decode(data: bytes) -> str:
    best = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if best is None:
        raise FileError("this is neither a spreadsheet nor text; save it as CSV (UTF-8) or xlsx")
    return str(best)


def read_grids(data: bytes, max_bytes: int) -> list[Grid]:
    check_size(data, max_bytes)
    if data.startswith(WORKBOOK_STARTS):
        from neglectweb.formats.workbooks import read_worksheets

        return [Grid(rows, True, name) for name, rows in read_worksheets(data, max_bytes)]
    return [text_grid(decode(data))]


def text_grid(text: str) -> Grid:
    separator = _separator(text)
    return Grid(_rows(text, separator), point_is_decimal=separator == ",")


def _separator(text: str) -> str:
    import clevercsv  # slow to import, and a workbook or an .ini file needs none of it

    lines = [line.strip(" ") for line in text[:4000].splitlines() if line.strip()]
    if sum(bool(_SPACED.fullmatch(line[:200])) for line in lines) > len(lines) / 2:
        return " "  # so the commas in "12,5 30,5 1" are decimal
    sample = "\n".join(lines[:-1] if len(text) > 4000 and len(lines) > 1 else lines)
    dialect = clevercsv.Detector().detect(sample or ",", delimiters=list(",;\t| "))
    return dialect.delimiter if dialect and dialect.delimiter else ","


def _rows(text: str, separator: str) -> Iterator[Row]:
    reader = csv.reader(
        _lines(text, separator), delimiter=separator, skipinitialspace=True, strict=True
    )
    number = 0
    try:
        for number, cells in enumerate(reader, 1):
            if any(stripped := [intern(cell.strip()) for cell in cells]):
                yield number, stripped
    except csv.Error:
        raise FileError(
            "a quotation mark is out of place, or a cell is too long", number + 1
        ) from None


def _lines(text: str, separator: str) -> Iterator[str]:
    for number, match in enumerate(_LINE.finditer(text), 1):
        line = match[0]
        if len(line) > MAX_COLUMNS and line.count(separator) > 8 * MAX_COLUMNS:
            raise FileError(f"the row has more than {MAX_COLUMNS:,} columns", number)
        yield line
