"""Excel and OpenDocument workbooks as rows of text.

One stray cell far from the rest makes the library claim gigabytes, or abort. So this file runs as
a process of its own, with little memory, and prints a line of JSON for each row.
"""

import contextlib
import datetime as dt
import io
import json
import re
import sys
import zipfile
from collections.abc import Iterable
from functools import partial
from xml.etree import ElementTree

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

UNREADABLE = 3
_XLSX_NUMBER = re.compile(rb'<c (r="\w+" )?s="(\d+)"(?: t="n")?><v>(\d+)</v>')
_ODS_PADDED = re.compile(
    rb'office:value-type="float" office:value="\d+"(?=[^<]*<text:p>0\d[\d -]*<)'
)


def main() -> int:
    with contextlib.suppress(ImportError, ValueError):  # not every system can limit memory
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[1]), int(sys.argv[1])))
    try:
        book = CalamineWorkbook.from_filelike(_with_zeros(io.BytesIO(sys.stdin.buffer.read())))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows: Iterable[list] = sheet.iter_rows(preserve_errors=True) if sheet.start else ()
            for number, values in enumerate(rows, 1):
                if values.count("") < len(values) and any(cells := list(map(_text, values))):
                    print(json.dumps([name if len(names) > 1 else "", number, cells]))
    except (zipfile.BadZipFile, ElementTree.ParseError):
        return UNREADABLE
    except CalamineError as error:
        return 1 if "limit" in str(error) else UNREADABLE
    return 0


def _with_zeros(file: io.BytesIO) -> io.BytesIO:
    """The library ignores formats, so a record number 7 that is shown as 007 is made text first."""
    if file.getvalue()[:2] != b"PK":
        return file
    book, mended = zipfile.ZipFile(file), io.BytesIO()
    names = book.namelist()
    patterns = _padding_styles(book.read("xl/styles.xml")) if "xl/styles.xml" in names else {}
    if not patterns and "content.xml" not in names:
        return io.BytesIO(file.getvalue())
    with zipfile.ZipFile(mended, "w") as copy:
        for name in names:
            part = _ODS_PADDED.sub(b'office:value-type="string"', book.read(name))
            copy.writestr(name, _XLSX_NUMBER.sub(partial(_as_shown, patterns), part))
    return io.BytesIO(mended.getvalue())


def _padding_styles(xml: bytes) -> dict[int, str]:
    """The styles with a format such as 000, 000 000 0000 or "P"000."""
    styles = ElementTree.fromstring(xml)
    codes = {
        each.get("numFmtId"): re.sub(r'["\\]', "", each.get("formatCode", ""))
        for each in styles.iterfind("{*}numFmts/*")
    }
    used = enumerate(codes.get(xf.get("numFmtId"), "") for xf in styles.iterfind("{*}cellXfs/*"))
    return {style: code for style, code in used if re.fullmatch("[A-Za-z]*0[0 -]*0", code)}


def _as_shown(patterns: dict[int, str], cell: re.Match[bytes]) -> bytes:
    pattern, digits = patterns.get(int(cell[2])), cell[3].decode()
    if pattern is None:
        return cell[0]
    digits = digits.zfill(places := pattern.count("0"))
    first = len(digits) - places + 1  # the first place takes any further digits
    text = pattern.replace("0", "{}").format(digits[:first], *digits[first:])
    return b'<c %st="str"><v>%s</v>' % (cell[1] or b"", text.encode())


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.date | dt.time):
        return value.isoformat()
    return str(getattr(value, "value", value)).strip()  # an error cell has a value: #DIV/0!


if __name__ == "__main__":
    sys.exit(main())
