"""Forms as PDFs at true size. Pictures are rendered from the PDFs, so the two cannot differ."""

import io
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from itertools import groupby

import cv2
from PIL import Image
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from neglectweb import pictures
from neglectweb.layouts import Line
from neglectweb.printing import page as place
from neglectweb.printing.figures import FONT, draw_figure
from neglectweb.printing.forms import Form

INSTRUCTIONS = {
    "letters": "Cross out every letter A",
    "shapes": "Cross out every five-pointed star",
    "gaps": "Ring every whole circle. Cross out every circle with a gap.",
}
GREY = 0.35
_FONT_FILE = threading.Lock()  # ReportLab embeds a font by seeking in one shared copy of it


def pdf(form: Form, pages: Iterable[int] | None = None) -> bytes:
    """The whole form, or some of its pages, which count from 1."""
    canvas = _canvas(form.code, form.paper)
    for page in pages or range(1, form.pages + 1):
        with _page(canvas, form.paper):
            if form.kind == "bisection":
                _line(canvas, form.lines[page - 1])
                _ticks(canvas)
                _margins(canvas, f"{form.code} · page {page} of {form.pages}")
            else:
                _field(canvas, form)
                _margins(canvas, form.code)
            _corner_marks(canvas, form.corner_ids(page))
    return _finished(canvas)


def lines_pdf(name: str, lines: Sequence[Line], paper: str) -> bytes:
    """Any bisection protocol, one line a page."""
    canvas = _canvas(name, paper)
    for page, line in enumerate(lines, 1):
        with _page(canvas, paper):
            _line(canvas, line)
            _margins(canvas, f"Page {page} of {len(lines)}")
    return _finished(canvas)


def picture_pdf(name: str, data: bytes, px_per_mm: float | None, paper: str) -> bytes:
    """A unit's own picture, centred: at its true size if that is known and fits, else fitted."""
    image = ImageReader(io.BytesIO(data))
    width, height = image.getSize()
    page_width, page_height = sorted(place.PAPER_MM[paper], reverse=width >= height)
    scale = max(px_per_mm or 0, width / page_width, height / page_height)
    canvas = _canvas(name, paper)
    canvas.setPageSize((page_width * mm, page_height * mm))
    canvas.translate(page_width * mm / 2, page_height * mm / 2)
    canvas.scale(mm / scale, mm / scale)
    canvas.drawImage(image, -width / 2, -height / 2, width, height)
    return _finished(canvas)


def picture(form: Form, page: int = 1, px_per_mm: float = place.PX_PER_MM) -> Image.Image:
    """A whole blank page in grey. At the default scale, its pixels are those of the layout."""
    longest = round(form.page_mm[0] * px_per_mm)
    return pictures.open_picture(pdf(form, [page]), longest).convert("L")


@lru_cache(maxsize=32)  # a ward asks for the same few forms all day
def png(form: Form, px_per_mm: float = place.PX_PER_MM) -> bytes:
    return pictures.encode(picture(form, px_per_mm=px_per_mm), "PNG")


def _canvas(title: str, paper: str) -> Canvas:
    width, height = place.PAPER_MM[paper]
    canvas = Canvas(None, (width * mm, height * mm), invariant=True, initialFontName=FONT)
    canvas.setTitle(title)
    canvas.setAuthor("neglectweb")
    # Ask the print dialogue not to shrink the page, nor to print a line on the back of another.
    canvas.setViewerPreference("PrintScaling", "None")
    canvas.setViewerPreference("Duplex", "Simplex")
    return canvas


def _finished(canvas: Canvas) -> bytes:
    with _FONT_FILE:
        return canvas.getpdfdata()


@contextmanager
def _page(canvas: Canvas, paper: str) -> Iterator[None]:
    width, height = place.PAPER_MM[paper]
    canvas.scale(mm, mm)
    canvas.translate(width / 2, height / 2)
    yield
    canvas.showPage()


@contextmanager
def _at(canvas: Canvas, x: float, y: float) -> Iterator[None]:
    """Draw about a place on the page. Its y runs downward, and the canvas's upward."""
    canvas.saveState()
    canvas.translate(x, -y)
    yield
    canvas.restoreState()


def _field(canvas: Canvas, form: Form) -> None:
    for name, x, y in form.figures:
        with _at(canvas, x / 10, y / 10):
            draw_figure(canvas, name)
    with _at(canvas, 0, -93):
        canvas.setFillGray(GREY)
        canvas.setFont(FONT, 3.2)
        canvas.drawCentredString(0, 0, INSTRUCTIONS[form.kind])


def _line(canvas: Canvas, line: Line) -> None:
    thickness = place.LINE_THICKNESS_MM
    canvas.rect(line.left, -thickness / 2, line.right - line.left, thickness, stroke=0, fill=1)


def _margins(canvas: Canvas, label: str) -> None:
    half = place.SCALE_BAR_MM / 2
    for x, y in place.SCALE_BAR_CENTRES:
        with _at(canvas, x, y):
            canvas.setFillGray(GREY)
            canvas.setStrokeGray(GREY)
            canvas.setLineWidth(0.15)
            canvas.lines([(-half, 0, half, 0), (-half, -1, -half, 1), (half, -1, half, 1)])
            canvas.setFont(FONT, 2.7)
            canvas.drawCentredString(0, 5, label)
            canvas.setFont(FONT, 2.1)
            canvas.drawCentredString(0, 1.2, f"{place.SCALE_BAR_MM} mm · this edge to the patient")


def _ticks(canvas: Canvas) -> None:
    width, height = place.TICK_SIZE
    for x, y in place.TICKS:
        canvas.rect(x - width / 2, -y - height / 2, width, height, stroke=0, fill=1)


def _corner_marks(canvas: Canvas, ids: Sequence[int]) -> None:
    dictionary = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_1000)
    size, cells = place.CORNER_SIZE, 7
    for (x, y), marker in zip(place.CORNER_MARKS, ids, strict=True):
        path = canvas.beginPath()
        for row, colours in enumerate(cv2.aruco.generateImageMarker(dictionary, marker, cells)):
            column = 0
            for white, run in groupby(colours):
                length = len(list(run))
                if not white:
                    path.rect(column, row, length, 1)
                column += length
        with _at(canvas, x - size / 2, y - size / 2):
            canvas.setFillGray(place.CORNER_GREY)
            canvas.scale(size / cells, -size / cells)
            canvas.drawPath(path, stroke=0, fill=1)
