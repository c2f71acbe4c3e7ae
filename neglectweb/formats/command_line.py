"""The command-line options for reading files, which `score` and `import` share."""

import argparse
from pathlib import Path

from neglectweb import formats

ANSWERED_BY = {
    "columns": "Name the columns in a header, or with --columns",
    "day_first": "Add --dates day-first or --dates month-first",
    "decimal_mark": "Add --decimal comma or --decimal point",
    "targets": "Add --targets FILE",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("files", nargs="+", type=Path, metavar="FILE", help="CSV, text, workbook or Cancel .ini")
    add("--targets", type=Path, metavar="FILE", help="the sheet, for files of marks or taps alone")
    add("--size", type=size, metavar="WxH", help="that sheet's or screen's size, such as 1920x1080")
    direction = parser.add_mutually_exclusive_group().add_argument
    direction("--y-up", action="store_const", const=True, help="y grows upward, as on a graph")
    direction("--y-down", dest="y_up", action="store_const", const=False, help="as in a picture")
    add("--columns", metavar="NAMES", help="headings to use, such as x,y,,hit; a gap skips one")
    add("--dates", choices=["day-first", "month-first"], help="how to read 03/04/2026")
    add("--decimal", choices=["comma", "point"], help="the decimal mark, for reading 1,234")


def size(text: str) -> tuple[float, float]:
    width, height = map(formats.read_number, text.lower().split("x"))
    if min(width, height) <= 0:
        raise ValueError(text)
    return width, height


def options(given: argparse.Namespace, max_bytes: int = formats.MAX_BYTES) -> formats.Options:
    """Raises FileError for a file of targets that cannot be read."""
    answers = formats.Options(
        size=given.size,
        y_up=given.y_up,
        day_first=given.dates and given.dates == "day-first",
        decimal_mark={"comma": ",", "point": "."}.get(given.decimal),
        columns=given.columns and tuple(given.columns.split(",")),
        max_bytes=max_bytes,
    )
    if given.targets is None:
        return answers
    return formats.with_targets(answers, given.targets.name, contents(given.targets))


def contents(path: Path, max_bytes: int = formats.MAX_BYTES) -> bytes:
    """No more than it takes to see that a file is too large."""
    try:
        with path.open("rb") as file:
            return file.read(max_bytes + 1)
    except OSError as error:
        raise formats.FileError(error.strerror or "it cannot be opened") from None


def complaint(path: object, error: formats.FileError) -> str:
    if isinstance(error, formats.QuestionError):
        return f"{error.problems[0].in_file(str(path))} {ANSWERED_BY[error.topic]}"
    return f"{path}: {error}"
