"""Making forms, and the pages that print, add and edit sheets."""

import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.site import signed_in
from benchmarks.timing import Row, median_ms
from neglectweb.printing import render
from neglectweb.printing.forms import Form

SIZES = {"letters": "60 targets, 180 distractors", "bisection": "32 pages"}
seeds = itertools.count(150_000)  # a new form each time, since recent ones are cached


def rows() -> Iterator[Row]:
    for kind, size in SIZES.items():
        yield Row("A fresh form's PDF", "Python", size, median_ms(partial(_pdf, kind)), "ms")
        time = median_ms(partial(_command, kind), 3)
        yield Row("A fresh form's files", "command", size, time, "ms")
        time = median_ms(partial(_request, "/sheets/print/", {"kind": kind}))
        yield Row("Print a fresh form", "page", size, time, "ms")
    yield from _pages()


def _pages() -> Iterator[Row]:
    from django.core.files.uploadedfile import SimpleUploadedFile

    time = median_ms(partial(_request, "/sheets/"))
    yield Row("Sheet library", "page", "a new site", time, "ms")

    form = Form("shapes", next(seeds))

    def upload() -> Any:
        file = SimpleUploadedFile("sheet.pdf", render.pdf(form))
        return _request("/sheets/add/picture/", {"name": "Timed", "page": 1, "picture": file})

    yield Row("Add a sheet from a PDF", "page", "A4", median_ms(upload, 3), "ms")
    editor = upload().redirect_chain[-1][0]
    # The middle of a figure, in the pixels of an A4 page at 300 dpi.
    _, x, y = form.figures[100]
    example = [{"x": (1485 + x) * 300 / 254, "y": (1050 + y) * 300 / 254, "role": "whole"}]
    time = median_ms(partial(_request, f"{editor}alike/", {"marks": json.dumps(example)}), 3)
    yield Row("Mark all figures like one", "page", "240 figures", time, "ms")
    for count in (60, 2000):
        marks = [{"x": i * 37 % 3500, "y": i * 53 % 2400, "role": "whole"} for i in range(count)]
        time = median_ms(partial(_request, f"{editor}check/", {"marks": json.dumps(marks)}))
        yield Row("Check a layout's balance", "page", f"{count:,} targets", time, "ms")


def _pdf(kind: str) -> bytes:
    return render.pdf(Form(kind, next(seeds)))


def _command(kind: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [Path(sys.executable).with_name("neglectweb"), "sheet", kind, "--out", folder]
        subprocess.run(list(map(str, command)), check=True, capture_output=True)


def _request(address: str, data: dict[str, Any] | None = None) -> Any:
    client, _ = signed_in()
    response = client.post(address, data, follow=True) if data else client.get(address)
    assert response.status_code == 200, response
    return response
