"""Excel and OpenDocument workbooks as rows of text."""

import datetime as dt
import io
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from neglectweb.formats.errors import FileError

UNPACKS_TO = 3  # times the limit on a file's size
UNREADABLE = "this is not a workbook that can be opened; it may be damaged or have a password"

Rows = Iterator[tuple[int, list[str]]]


def read_worksheets(data: bytes, max_bytes: int) -> list[tuple[str, Rows]]:
    """The visible worksheets, named only where there are several."""
    try:
        if data.startswith(b"PK"):
            _check_archive(data, UNPACKS_TO * max_bytes)
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError):
        raise FileError(UNREADABLE) from None
    names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
    return [(name if len(names) > 1 else "", _rows(book, name)) for name in names]


def _check_archive(data: bytes, most: int) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if sum(part.file_size for part in archive.infolist()) > most:
            raise FileError(f"the workbook unpacks to more than {most // 1_000_000} MB")
        if archive.testzip():  # a part that is longer than it claims fails its checksum
            raise FileError(UNREADABLE)


def _rows(book: CalamineWorkbook, name: str) -> Rows:
    try:
        sheet = book.get_sheet_by_name(name)
    except CalamineError:
        raise FileError(UNREADABLE) from None
    if sheet.start is None:
        return
    for number, values in enumerate(sheet.iter_rows(preserve_errors=True), 1):
        if any(cells := [_text(value) for value in values]):
            yield number, cells


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.date | dt.time):
        return value.isoformat()
    return str(getattr(value, "value", value)).strip()  # an error cell has a value: #DIV/0!
