"""Bytes to numbered rows of text, from a delimited file or a workbook."""

import csv
import json
import re
import sys
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import groupby
from math import inf
from operator import itemgetter
from subprocess import DEVNULL, PIPE, Popen
from sys import intern
from tempfile import TemporaryFile

import charset_normalizer

from neglectweb.formats.errors import FileError

Row = tuple[int, list[str]]

ENCODINGS = ["utf_8", "utf_16", "cp1252"]
MAX_COLUMNS = 2000
UNPACKS_TO = 2  # times the limit on a file's size
WORKBOOK_MEMORY = 10  # likewise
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
    # A table of numbers is too unlike prose for the library's statistics, so they get one byte.
    reading = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=inf, cp_isolation=ENCODINGS
    ).best()
    if reading is None:
        raise FileError("this is neither a spreadsheet nor text; save it as CSV (UTF-8) or xlsx")
    return str(reading)


def read_grids(data: bytes, max_bytes: int) -> Iterator[Grid]:
    check_size(data, max_bytes)
    if data.startswith(WORKBOOK_STARTS):
        for name, lines in groupby(_workbook_rows(data, max_bytes), key=itemgetter(0)):
            yield Grid(
                ((number, list(map(intern, cells))) for _, number, cells in lines), True, name
            )
    else:
        yield text_grid(decode(data))


def _workbook_rows(data: bytes, max_bytes: int) -> Iterator[tuple[str, int, list[str]]]:
    from neglectweb.formats import workbooks

    unreadable = FileError("the workbook cannot be opened; it may be damaged or have a password")
    if data.startswith(b"PK"):
        try:
            unpacked = sum(part.file_size for part in zipfile.ZipFile(BytesIO(data)).infolist())
        except (zipfile.BadZipFile, ValueError, NotImplementedError):
            raise unreadable from None
        if unpacked > (most := UNPACKS_TO * max_bytes):
            raise FileError(f"the workbook unpacks to more than {most // 1_000_000} MB")
    command = [sys.executable, "-P", workbooks.__file__, str(WORKBOOK_MEMORY * max_bytes)]
    with TemporaryFile() as file:
        file.write(data)
        file.seek(0)
        # Leaving early closes the pipe, which ends the process.
        with Popen(command, stdin=file, stdout=PIPE, stderr=DEVNULL) as reader:
            yield from (json.loads(line) for line in reader.stdout or () if line.endswith(b"\n"))
    if reader.returncode == workbooks.UNREADABLE:
        raise unreadable
    if reader.returncode:
        raise FileError("the workbook is too large or damaged; save just its table as CSV")


def text_grid(text: str) -> Grid:
    if "\0" in text:
        raise FileError("this is not plain text", text.count("\n", 0, text.index("\0")) + 1)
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
