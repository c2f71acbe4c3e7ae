"""The one place that opens an uploaded picture or PDF, and that writes a picture to be kept."""

import io
import struct
import threading
from collections.abc import Iterator
from itertools import filterfalse
from typing import Literal

import pi_heif
import pypdfium2
from PIL import Image, ImageOps, UnidentifiedImageError

MAX_MEGAPIXELS = 60
MAX_PAGES = 64
PDF_DPI = 300

pi_heif.register_heif_opener()
Image.MAX_IMAGE_PIXELS = None  # our own, lower limit applies, with a clearer message
_PDFIUM = threading.RLock()  # PDFium is not thread-safe, even across documents


class PictureError(ValueError):
    """The file cannot be used. The message is written for the person who sent it."""


def open_pages(data: bytes, longest: int = 4096) -> Iterator[Image.Image]:
    """Each page of a JPEG, PNG, HEIC or PDF in turn: upright, RGB, on white, without metadata.

    Pages are shrunk until no side exceeds `longest`. A PDF is drawn at 300 dpi unless that is
    larger. `info["px_per_mm"]` is set for PDF pages, whose true size is known.
    """
    try:
        if _is_pdf(data):
            yield from _pdf_pages(data, longest)
        else:
            yield _picture(data, longest)
    except PictureError:
        raise
    except UnidentifiedImageError:
        raise PictureError("This file is not a JPEG, PNG or HEIC picture, or a PDF.") from None
    except pypdfium2.PdfiumError:
        raise PictureError("This PDF cannot be opened: it is damaged or has a password.") from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError, struct.error):
        raise PictureError("This picture is damaged or incomplete. Send it again.") from None


def open_picture(data: bytes, longest: int = 4096) -> Image.Image:
    """The only page of a file, as `open_pages` gives it. Empty pages beside it are ignored."""
    pages = open_pages(data, longest)
    only = next(pages)
    for page in filterfalse(is_empty, pages):
        if not is_empty(only):
            raise PictureError("This PDF has several pages. Send only the page with the sheet.")
        only = page
    return only


def is_empty(page: Image.Image) -> bool:
    """Whether it is like the back of a sheet, which a two-sided scan includes."""
    width, height = page.size
    inner = page.crop((width // 30, height // 30, width - width // 30, height - height // 30))
    return sum(inner.convert("L").histogram()[:160]) < 1e-4 * width * height


def encode(picture: Image.Image, kind: Literal["JPEG", "PNG"]) -> bytes:
    """The pixels alone: no camera, place, time, comment or colour profile."""
    bare = picture.copy()
    bare.info = {}
    out = io.BytesIO()
    bare.save(out, kind, quality=85)
    return out.getvalue()


def bind(jpegs: list[bytes]) -> bytes:
    """A PDF with one of the pictures on each page."""
    out = io.BytesIO()
    with _PDFIUM:
        document = pypdfium2.PdfDocument.new()
        for jpeg in jpegs:
            image = pypdfium2.PdfImage.new(document)
            image.load_jpeg(io.BytesIO(jpeg), inline=True)
            width, height = (side / 2 for side in image.get_px_size())
            image.set_matrix(pypdfium2.PdfMatrix().scale(width, height))
            page = document.new_page(width, height)
            page.insert_obj(image)
            page.gen_content()
        document.save(out)
        document.close()
    return out.getvalue()


def _is_pdf(data: bytes) -> bool:
    return b"%PDF-" in data[:1024]


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_MEGAPIXELS * 1e6:
        raise PictureError(
            f"This picture has {width * height / 1e6:.1f} megapixels, and the limit is "
            f"{MAX_MEGAPIXELS}. Take or scan it at a lower resolution."
        )


def _picture(data: bytes, longest: int) -> Image.Image:
    picture: Image.Image = Image.open(io.BytesIO(data), formats=("JPEG", "PNG", "HEIF"))
    _check_size(*picture.size)
    shrink = min(1, longest / max(picture.size))
    picture.draft(None, (round(picture.width * shrink) or 1, round(picture.height * shrink) or 1))
    ImageOps.exif_transpose(picture, in_place=True)
    if picture.mode.startswith("I"):  # 16-bit grey, which a plain conversion would clip to white
        picture = picture.point(lambda value: value / 257).convert("L")
    if picture.has_transparency_data or picture.mode not in ("L", "RGB"):
        picture = picture.convert("RGBA" if picture.has_transparency_data else "RGB")
    picture.thumbnail((longest, longest), Image.Resampling.HAMMING, reducing_gap=None)
    if picture.mode == "RGBA":
        picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture)
    picture = picture.convert("RGB")
    picture.info = {}
    return picture


def _pdf_pages(data: bytes, longest: int) -> Iterator[Image.Image]:
    with _PDFIUM:
        document = pypdfium2.PdfDocument(data)
        count = len(document)
    try:
        if not 0 < count <= MAX_PAGES:
            raise PictureError(f"This PDF has {count} pages, and must have 1 to {MAX_PAGES}.")
        for index in range(count):
            with _PDFIUM:
                picture = _draw(document[index], longest)
            yield picture
    finally:
        with _PDFIUM:
            document.close()


def _draw(page: pypdfium2.PdfPage, longest: int) -> Image.Image:
    for scanned in page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE]):
        _check_size(*scanned.get_px_size())
    scale = min(PDF_DPI / 72, (longest - 0.01) / max(page.get_size()))
    bitmap = page.render(scale=scale)
    picture = bitmap.to_pil().convert("RGB")
    bitmap.close()
    page.close()
    picture.info = {"px_per_mm": scale * 72 / 25.4}
    return picture
