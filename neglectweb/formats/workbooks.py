"""Excel and OpenDocument workbooks as rows of text.

One stray cell far from the rest makes the library claim gigabytes, or abort. So this file runs as
a process of its own, with little memory, and prints a line of JSON for each row.
"""

import contextlib
import datetime as dt
import io
import json
import sys
from collections.abc import Iterable

from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

UNREADABLE = 3


def main() -> int:
    with contextlib.suppress(ImportError, ValueError):  # not every system can limit memory
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_DATA, (int(sys.argv[1]), int(sys.argv[1])))
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(sys.stdin.buffer.read()))
        names = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        for name in names:
            sheet = book.get_sheet_by_name(name, load_merged_cells=False)
            rows: Iterable[list] = sheet.iter_rows(preserve_errors=True) if sheet.start else ()
            for number, values in enumerate(rows, 1):
                if values.count("") < len(values) and any(cells := list(map(_text, values))):
                    print(json.dumps([name if len(names) > 1 else "", number, cells]))
    except CalamineError as error:
        return 1 if "limit" in str(error) else UNREADABLE
    return 0


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, dt.date | dt.time):
        return value.isoformat()
    return str(getattr(value, "value", value)).strip()  # an error cell has a value: #DIV/0!


if __name__ == "__main__":
    sys.exit(main())
