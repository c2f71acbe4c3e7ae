"""From uploaded files to pages with their marks. Imported late, for the libraries are heavy."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

import cv2
import msgspec
import numpy as np
from django.core.files.uploadedfile import UploadedFile
from PIL import Image

from neglectweb import pictures
from neglectweb.layouts import TargetLayout
from neglectweb.photographs.models import Page
from neglectweb.photographs.proposals import found_on
from neglectweb.printing.forms import Form
from neglectweb.scans import PHOTO_PIXELS
from neglectweb.scans.bisection import read_line
from neglectweb.scans.cancellation import read_sheet
from neglectweb.scans.corners import identify
from neglectweb.scans.refusal import OrientationError, RefusalError
from neglectweb.sheets import drawing
from neglectweb.sheets.generated import sheet_for
from neglectweb.sheets.models import Sheet

LINE_PAGE_PIXELS = 1500  # as kept: there are 32 of them
ONE_SHEET = (
    "Send one cancellation sheet at a time. Several pages go together only for the 32-line "
    "bisection form, with the coded squares in its corners."
)
NOT_A_LINE = (
    "It was not recognised as a page of this form. All four corner squares must be in view and in "
    "focus."
)

_ONE_AT_A_TIME = threading.Lock()  # a reading takes some 300 MB, and a worker has several threads
cv2.setNumThreads(1)  # more would only fight with the other web workers


@dataclass
class Batch:
    """What came of one upload. Without a sheet, its one page has not been recognised."""

    sheet: Sheet | None = None
    pages: list[Page] = field(default_factory=list)
    refused: dict[str, list[str]] = field(default_factory=dict)  # the pictures, by the reason

    def refusals(self) -> list[str]:
        alone = sum(map(len, self.refused.values())) + len(self.pages) == 1
        return [
            reason if alone else f"Not read: {', '.join(names)}. {reason}"
            for reason, names in self.refused.items()
        ]


def read_files(files: list[UploadedFile], adding_to: Sheet | None = None) -> Batch:
    """One cancellation sheet, or any pages of one bisection form."""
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
            batch.sheet = batch.sheet or sheet_for(known.form)
            if batch.sheet.form != known.form:
                raise pictures.PictureError(
                    f"It belongs to form {known.form.code}, and the others to {batch.sheet.code}."
                )
            marks, strip = read_line(photo, known)
            photo.thumbnail((LINE_PAGE_PIXELS,) * 2)
            kept, shown = (pictures.encode(picture, "JPEG") for picture in (photo, strip))
            batch.pages.append(
                Page(number=known.page, picture=kept, straightened=shown, found=marks)
            )
        except pictures.PictureError as error:
            batch.refused.setdefault(str(error), []).append(name)
    if batch.sheet and others:
        batch.refused[NOT_A_LINE] = others
    elif len(others) > 1 or (others and batch.refused):
        batch.refused[ONE_SHEET] = others
    elif other:
        photo, form = other
        page = Page(picture=pictures.encode(photo, "JPEG"))
        try:
            if form:
                batch.sheet = sheet_for(form)
                read_page(page, batch.sheet, photo=photo)
            batch.pages.append(page)
        except RefusalError as error:
            batch.refused[str(error)] = others
    elif not (batch.pages or batch.refused):
        batch.refused["Every page of this PDF is empty."] = ["the file"]
    return batch


def read_page(
    page: Page, sheet: Sheet, way_up: int | None = None, photo: Image.Image | None = None
) -> None:
    """Fill in what a cancellation page shows, or raise RefusalError."""
    assert isinstance(sheet.layout, TargetLayout)
    blank = pictures.open_picture(drawing.picture(sheet)[0])
    photo = photo or pictures.open_picture(bytes(page.picture))
    with _ONE_AT_A_TIME:
        reading = read_sheet(photo, blank, sheet.layout, way_up)
    if reading.may_be_mirrored and way_up is None:
        raise OrientationError([reading.straightened])
    page.straightened = pictures.encode(reading.straightened, "JPEG")
    page.found = msgspec.to_builtins(found_on(sheet.layout, reading))


def _pictures(files: Iterable[UploadedFile], batch: Batch) -> Iterator[tuple[str, Image.Image]]:
    """Every page of every file, with a name by which its sender will know it."""
    count = 0
    for file in files:
        try:
            for number, photo in enumerate(pictures.open_pages(file.read(), PHOTO_PIXELS), 1):
                in_pdf = "px_per_mm" in photo.info
                name = f"page {number} of {file.name}" if in_pdf else str(file.name)
                if (count := count + 1) > pictures.MAX_PAGES:
                    reason = f"Send at most {pictures.MAX_PAGES} pages at a time."
                    batch.refused[reason] = [f"{name} and all after it"]
                    return
                if not (in_pdf and pictures.is_empty(photo)):
                    yield name, photo
        except pictures.PictureError as error:
            batch.refused.setdefault(str(error), []).append(str(file.name))
