"""From picture files to pages with their marks. It runs `apart`, so it uses no Django."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cv2
import msgspec
import numpy as np
from PIL import Image

from neglectweb import pictures
from neglectweb.layouts import TargetLayout
from neglectweb.photographs.proposals import found_on
from neglectweb.printing import render
from neglectweb.printing.forms import Form
from neglectweb.scans import PHOTO_PIXELS
from neglectweb.scans.bisection import read_line
from neglectweb.scans.cancellation import read_sheet
from neglectweb.scans.corners import identify
from neglectweb.scans.refusal import OrientationError, RefusalError

LINE_PAGE_PIXELS = 1500  # as kept: there are 32 of them
ONE_SHEET = (
    "Send one cancellation sheet at a time. Several pages go together only for the 32-line "
    "bisection form, with the coded squares in its corners."
)
NOT_A_LINE = (
    "It was not recognised as a page of this form. All four corner squares must be in view and in "
    "focus."
)

cv2.setNumThreads(1)  # more would only fight with the web workers


@dataclass
class Batch:
    """What came of one upload. Without a form, its one page has not been recognised."""

    form: Form | None = None
    pages: list[dict[str, Any]] = field(default_factory=list)  # the fields of each `Page`
    refused: dict[str, list[str]] = field(default_factory=dict)  # the pictures, by the reason

    def refusals(self) -> list[str]:
        alone = sum(map(len, self.refused.values())) + len(self.pages) == 1
        return [
            reason if alone else f"Not read: {', '.join(names)}. {reason}"
            for reason, names in self.refused.items()
        ]


@dataclass
class Reading:
    """Of a cancellation sheet: its `Page`'s new fields, or why not, or the ways up to ask about."""

    fields: dict[str, Any] = field(default_factory=dict)
    refusal: str = ""
    choices: list[bytes] = field(default_factory=list)


def read_files(files: list[tuple[str, Path]], adding_to: Form | None) -> Batch:
    """One cancellation sheet, or any pages of one bisection form. Each file has its own name."""
    batch = Batch(adding_to)
    others: list[str] = []
    other: tuple[Image.Image, Form | None] | None = None
    for name, photo in _pictures(files, batch):
        try:
            known = identify(np.asarray(photo.convert("L")))
            if known is None or known.form.kind != "bisection":
                others.append(name)
                other = photo, known.form if known else None
                continue
            batch.form = batch.form or known.form
            if batch.form != known.form:
                raise pictures.PictureError(
                    f"It belongs to form {known.form.code}, and the others to {batch.form.code}."
                )
            marks, strip = read_line(photo, known)
            photo.thumbnail((LINE_PAGE_PIXELS,) * 2)
            kept, shown = _jpeg(photo), _jpeg(strip)
            batch.pages.append(
                {"number": known.page, "picture": kept, "straightened": shown, "found": marks}
            )
        except pictures.PictureError as error:
            batch.refused.setdefault(str(error), []).append(name)
    if batch.form and others:
        batch.refused[NOT_A_LINE] = others
    elif len(others) > 1 or (others and batch.refused):
        batch.refused[ONE_SHEET] = others
    elif other:
        photo, batch.form = other
        reading = Reading()
        if batch.form and isinstance(layout := batch.form.layout, TargetLayout):
            reading = _read(photo, render.picture(batch.form).convert("RGB"), layout, None)
        if reading.refusal:
            batch.refused[reading.refusal] = others
        else:
            batch.pages.append({"picture": _jpeg(photo), **reading.fields})
    elif not (batch.pages or batch.refused):
        batch.refused["Every page of this PDF is empty."] = ["the file"]
    return batch


def read_as(photo: bytes, blank: bytes, layout: TargetLayout, way_up: int | None) -> Reading:
    """A kept picture, as the cancellation sheet that its sender has said it is."""
    return _read(pictures.open_picture(photo), pictures.open_picture(blank), layout, way_up)


def _read(
    photo: Image.Image, blank: Image.Image, layout: TargetLayout, way_up: int | None
) -> Reading:
    try:
        reading = read_sheet(photo, blank, layout, way_up)
        if reading.may_be_mirrored and way_up is None:
            raise OrientationError([reading.straightened])
    except OrientationError as question:
        return Reading(refusal=str(question), choices=list(map(_jpeg, question.choices)))
    except RefusalError as refusal:
        return Reading(refusal=str(refusal))
    found = msgspec.to_builtins(found_on(layout, reading))
    return Reading({"straightened": _jpeg(reading.straightened), "found": found})


def _jpeg(picture: Image.Image) -> bytes:
    return pictures.encode(picture, "JPEG")


def _pictures(files: Iterable[tuple[str, Path]], batch: Batch) -> Iterator[tuple[str, Image.Image]]:
    """Every page of every file, with a name by which its sender will know it."""
    count = 0
    for file, path in files:
        try:
            for number, photo in enumerate(pictures.open_pages(path.read_bytes(), PHOTO_PIXELS), 1):
                in_pdf = "px_per_mm" in photo.info
                name = f"page {number} of {file}" if in_pdf else file
                if (count := count + 1) > pictures.MAX_PAGES:
                    reason = f"Send at most {pictures.MAX_PAGES} pages at a time."
                    batch.refused[reason] = [f"{name} and all after it"]
                    return
                if not (in_pdf and pictures.is_empty(photo)):
                    yield name, photo
        except pictures.PictureError as error:
            batch.refused.setdefault(str(error), []).append(file)
