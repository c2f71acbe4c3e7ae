"""The .ini files of Rorden and Karnath's Cancel: a sheet's items, and which were marked."""

import configparser
import re
from collections.abc import Iterable
from dataclasses import dataclass

from neglectweb.formats.cells import read_answer, read_number
from neglectweb.formats.errors import FileError, Problems, quoted
from neglectweb.formats.grids import check_size, decode
from neglectweb.formats.records import FoundTest
from neglectweb.layouts import Figure, Item, TargetLayout
from neglectweb.responses import GapFigure, HitResponses
from scoring import MAX_TARGETS

MAX_BYTES = 1_000_000
TYPES: dict[str, Figure] = {"1": "whole", "2": "left_gap", "3": "right_gap"}


@dataclass(frozen=True)
class Check:
    item: Item
    marked: bool = False
    marked_broken: bool = False


def is_cancel(name: str, data: bytes) -> bool:
    start = data[:4000].replace(b"\0", b"")  # in UTF-16 too
    return name.lower().endswith(".ini") or bool(re.search(rb"(?im)^\s*ncheck\s*=", start))


def read_layout(data: bytes) -> tuple[TargetLayout, str]:
    """The sheet, and the name of its picture."""
    checks, (width, height), image_name = _read(data)
    return TargetLayout(width, height, tuple(check.item for check in checks)), image_name


def read_test(data: bytes) -> FoundTest:
    checks, size, image_name = _read(data)
    targets = [check for check in checks if check.item.figure == "whole"]
    responses = HitResponses(
        x=tuple(check.item.x for check in targets),
        y=tuple(check.item.y for check in targets),
        hit=tuple(check.marked for check in targets),
        size=size,
        gaps=tuple(
            GapFigure(
                c.item.x,
                c.item.y,
                "left" if c.item.figure == "left_gap" else "right",
                c.marked,
                c.marked_broken,
            )
            for c in checks
            if c.item.figure != "whole"
        ),
        marked_broken=tuple(index for index, check in enumerate(targets) if check.marked_broken),
    )
    return FoundTest(responses, label=image_name.rpartition(".")[0][:200] or None)


def write_layout(layout: TargetLayout, image_name: str) -> bytes:
    return _write(map(Check, layout.items), (layout.width, layout.height), image_name)


def write_test(responses: HitResponses, image_name: str = "") -> bytes:
    """Cancel holds whole pixels, y downward. Other positions are moved and scaled to fit."""
    r = responses
    items = [Item(x, y) for x, y in zip(r.x, r.y or [0.0] * len(r.x), strict=True)]
    items += [Item(g.x, g.y, "left_gap" if g.side == "left" else "right_gap") for g in r.gaps]
    marks = [(hit, index in r.marked_broken) for index, hit in enumerate(r.hit)]
    marks += [(gap.marked_whole, gap.marked_broken) for gap in r.gaps]
    size = r.size
    if size is None or r.y_up or max(size) < 500:
        items, size = _on_a_page([Item(i.x, -i.y, i.figure) for i in items] if r.y_up else items)
    checks = (Check(item, *marked) for item, marked in zip(items, marks, strict=True))
    return _write(checks, size, image_name)


def _on_a_page(items: list[Item]) -> tuple[list[Item], tuple[float, float]]:
    left, top = min(item.x for item in items), min(item.y for item in items)
    width, height = max(i.x for i in items) - left, max(i.y for i in items) - top
    scale = 3000 / (max(width, height) or 1)
    if scale >= 1:
        scale = int(scale)  # whole numbers stay exact
    elif max(width, height) < 10_000:
        scale = 1
    moved = [Item(100 + scale * (i.x - left), 100 + scale * (i.y - top), i.figure) for i in items]
    return moved, (200 + scale * width, 200 + scale * height)


def _write(checks: Iterable[Check], size: tuple[float, float], image_name: str) -> bytes:
    checks = list(checks)
    has_gaps = any(check.item.figure != "whole" for check in checks)
    codes = {figure: code for code, figure in TYPES.items()}
    lines = ["[STR]", f"ImageName={' '.join(image_name.split())}", "Comment="]
    lines += ["[BOOL]", "CaptionVisible=0", f"ImageVisible={int(bool(image_name))}"]
    lines += ["[INT]", f"MaxX={round(size[0])}", f"MaxY={round(size[1])}", f"nCheck={len(checks)}"]
    lines += ["[Check]"]
    for number, check in enumerate(checks, 1):
        gap = f"|{codes[check.item.figure]}|{check.marked_broken:d}" if has_gaps else ""
        lines += [
            f"Point{number}={round(check.item.x)}|{round(check.item.y)}|{check.marked:d}{gap}"
        ]
    return "".join(f"{line}\r\n" for line in lines).encode()


def _read(data: bytes) -> tuple[list[Check], tuple[float, float], str]:
    check_size(data, MAX_BYTES)
    lines = [line.strip() for line in decode(data).splitlines()]
    values = _values(lines)
    if values.get("copytask", "0") != "0":
        raise FileError("this is a figure-copying file, not a cancellation test")
    count, width, height = (_whole_number(values, key) for key in ("nCheck", "MaxX", "MaxY"))
    if count > MAX_TARGETS:
        raise FileError(f"a test can have at most {MAX_TARGETS:,} targets")
    rows = {line.partition("=")[0].strip().lower(): row for row, line in enumerate(lines, 1)}
    problems, checks = Problems(), []
    for number in range(1, count + 1):  # any further points are left over from an older sheet
        key = f"point{number}"
        try:
            checks.append(_check(values.get(key)))
        except ValueError as error:
            problems.add(rows.get(key), f"Point{number} {error}")
    problems.check()
    return checks, (width, height), re.split(r"[\\/]", values.get("imagename", ""))[-1]


def _values(lines: list[str]) -> dict[str, str]:
    parser = configparser.ConfigParser(interpolation=None, inline_comment_prefixes=(";", "#"))
    try:
        parser.read_file(lines)
    except configparser.DuplicateOptionError as error:
        raise FileError(f"{quoted(error.option)} is given twice", error.lineno) from None
    except configparser.Error as error:
        row = getattr(error, "lineno", None) or getattr(error, "errors", [[None]])[0][0]
        raise FileError("this is not a line of a Cancel file", row) from None
    return {key: value.strip("\"'") for part in parser.values() for key, value in part.items()}


def _whole_number(values: dict[str, str], key: str) -> int:
    text = values.get(key.lower(), "")
    if not re.fullmatch(r"[0-9]{1,9}", text) or not int(text):
        raise FileError(f"a Cancel file needs {key}, a whole number above 0")
    return int(text)


def _check(text: str | None) -> Check:
    if text is None:
        raise ValueError("is missing, though nCheck counts it")
    parts = [part.strip() for part in text.split("|")]
    if len(parts) not in (3, 5):
        raise ValueError(f"{quoted(text)} is not x|y|marked or x|y|marked|type|marked")
    x, y, marked, code, broken = [*parts, "1", "0"][:5]
    if code not in TYPES:
        raise ValueError(f"has the type {quoted(code)}, not 1, 2 or 3")
    item = Item(read_number(x), read_number(y), TYPES[code])
    return Check(item, read_answer(marked), read_answer(broken))
