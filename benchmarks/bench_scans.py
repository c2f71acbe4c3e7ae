"""Reading simulated photographs: from Python, by the command and through the page."""

import io
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from benchmarks.simulator import sheets
from benchmarks.simulator.camera import Shot
from benchmarks.simulator.lines import bisected_page
from benchmarks.simulator.pens import HELD_OUT_PENS
from benchmarks.site import signed_in
from benchmarks.timing import Row, median_ms
from neglectweb import pictures
from neglectweb.formats.cancel import write_layout
from neglectweb.printing.forms import Form
from neglectweb.scans import PHOTO_PIXELS
from neglectweb.scans.cancellation import read_sheet

SEED = 120_001
# ru_maxrss would carry over the peak of the process that started it.
MEASURED = """import sys
from neglectweb.cli import main
status = main()
print(status, *(line.split()[1] for line in open("/proc/self/status") if "VmHWM" in line))
"""


def rows() -> Iterator[Row]:
    for name, kind in (("letters", "our form"), ("dense", "a sheet without corner marks")):
        sheet = sheets.blank_sheet(name, SEED)
        for megapixels in (3, 12):
            photo, size = photograph(sheet, megapixels), f"{megapixels} megapixels, {kind}"
            time = median_ms(partial(_read, photo, sheet), 3)
            yield Row("Read a photograph", "Python", size, time, "ms", at_most=2000)
        yield from _command("Read a photograph", size, photo, sheet, status=0)
        if name == "letters":
            time = median_ms(partial(_upload, photo), 3)
            yield Row("Photograph to entry page", "page", size, time, "ms", at_most=2000)

    out = io.BytesIO()
    Image.new("1", (9000, 7000)).save(out, "PNG")
    yield from _command("Refuse a picture", "63 megapixels", out.getvalue(), sheet, status=1)
    yield Row("Photograph to entry page", "page", "PDF of 32 lines", _bisection() / 1000, "s")


def photograph(sheet: sheets.Sheet, megapixels: int) -> bytes:
    rng = np.random.default_rng(SEED)
    marked = rng.random(len(sheet.layout.items)) < 0.8
    page = sheets.marked_page(rng, sheet, marked, HELD_OUT_PENS[0], "ring")
    return sheets.photograph_page(rng, page, Shot(megapixels, turns=1, tilt=18, curl=5))


def _read(photo: bytes, sheet: sheets.Sheet) -> None:
    read_sheet(pictures.open_picture(photo, PHOTO_PIXELS), sheet.picture, sheet.layout)


def _command(job: str, size: str, photo: bytes, sheet: sheets.Sheet, status: int) -> Iterator[Row]:
    peaks: list[float] = []

    def run() -> None:
        command = [sys.executable, "-c", MEASURED, "read-scan", "photo", "--sheet", "sheet.ini"]
        done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=True)
        *_, returned, kilobytes = done.stdout.split()
        assert int(returned) == status, done.stderr
        peaks.append(int(kilobytes) / 1024)

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "photo").write_bytes(photo)
        Path(folder, "sheet.ini").write_bytes(write_layout(sheet.layout, "sheet.png"))
        sheet.picture.save(Path(folder, "sheet.png"))
        yield Row(job, "command", size, median_ms(run, 3), "ms", at_most=2000)
    yield Row(f"{job}: memory", "command", size, max(peaks), "MB", at_most=500)


def _bisection() -> float:
    rng, form = np.random.default_rng(SEED), Form("bisection", SEED)
    pages = (bisected_page(rng, form, page, [45], HELD_OUT_PENS[0]) for page in range(1, 33))
    pdf = pictures.bind([pictures.encode(Image.fromarray(page), "JPEG") for page in pages])
    return median_ms(partial(_upload, pdf), 1)


def _upload(data: bytes) -> None:
    client, user = signed_in()
    from tests.clinic import make_patient

    address = f"/patients/{make_patient(user).id}/photographs/"
    response = client.post(address, {"pictures": io.BytesIO(data)}, follow=True)
    assert b"Check: " in response.content
