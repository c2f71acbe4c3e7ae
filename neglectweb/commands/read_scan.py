"""`neglectweb read-scan`: the marks on a photographed sheet, as CSV."""

import argparse
import sys
from pathlib import Path

from PIL import Image

from neglectweb import pictures
from neglectweb.formats.cancel import read_layout
from neglectweb.formats.errors import FileError
from neglectweb.layouts import TargetLayout
from neglectweb.photographs.proposals import found_on
from neglectweb.scans import PHOTO_PIXELS
from neglectweb.scans.cancellation import read_sheet
from neglectweb.scans.refusal import OrientationError


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="neglectweb read-scan",
        description="Find the marks on a photographed or scanned cancellation sheet. Prints "
        "x,y,hit,unsure for each item in the sheet's order; check the unsure ones on the paper.",
    )
    parser.add_argument("picture", type=Path, help="a JPEG, PNG, HEIC or one-page PDF")
    parser.add_argument(
        "--sheet",
        type=Path,
        required=True,
        metavar="SHEET.ini",
        help="the layout in Cancel's format, with the blank picture that it names beside it",
    )
    parser.add_argument(
        "--upright",
        dest="way_up",
        action="store_const",
        const=0,
        help="the sheet's top is at the picture's top; for sheets that look the same upside down",
    )
    options = parser.parse_args(arguments)
    at_fault = options.sheet
    try:
        blank, layout = open_sheet(options.sheet)
        at_fault = options.picture
        photo = pictures.open_picture(options.picture.read_bytes(), PHOTO_PIXELS)
        reading = read_sheet(photo, blank, layout, options.way_up)
    except OSError as error:
        print(f"{error.filename}: {error.strerror}", file=sys.stderr)
        return 1
    except (FileError, pictures.PictureError) as error:
        remedy = " Turn the picture upright and add --upright."
        print(f"{at_fault}: {error}{remedy * isinstance(error, OrientationError)}", file=sys.stderr)
        return 1
    found = found_on(layout, reading)
    # Without its two further columns, every figure of a gap sheet would be scored as a target.
    print("x,y,hit,unsure" + ",type,means_broken" * layout.has_gaps)
    for i, (item, mark) in enumerate(zip(layout.items, reading.marks, strict=True)):
        further = f",{item.figure},{i in found.marked_broken:d}" * layout.has_gaps
        print(f"{item.x:.10g},{item.y:.10g},{mark.marked:d},{i in found.doubtful:d}{further}")
    if reading.may_be_mirrored:
        print(
            f"{options.picture}: this sheet looks the same in a mirror. "
            "The picture was taken as not mirrored.",
            file=sys.stderr,
        )
    return 0


def open_sheet(path: Path) -> tuple[Image.Image, TargetLayout]:
    layout, name = read_layout(path.read_bytes())
    # Cancel is a Windows program, so the name's case may not be the file's.
    beside = {file.name.lower(): file for file in path.parent.iterdir()}
    if name.lower() not in beside:
        raise FileError(f"its blank picture (ImageName={name}) is not in the same folder")
    return pictures.open_picture(beside[name.lower()].read_bytes()), layout
