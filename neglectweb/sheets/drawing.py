"""Any sheet as a picture or a PDF. The libraries are heavy, so each is imported when needed."""

from collections.abc import Iterable

from neglectweb.layouts import LineLayout, TargetLayout
from neglectweb.printing.page import PAPER_MM
from neglectweb.sheets.models import Sheet

THUMBNAIL_PX = 600


def picture(sheet: Sheet) -> tuple[bytes, str]:
    """The blank sheet and its media type. It spans the layout's width and height exactly."""
    layout = sheet.layout
    if isinstance(layout, LineLayout):
        return _lines(layout)
    if form := sheet.form:
        from neglectweb.printing import render

        return render.png(form), "image/png"
    if sheet.picture:
        return bytes(sheet.picture.data), sheet.picture.media_type
    return _dots(layout)


def thumbnail(sheet: Sheet) -> tuple[bytes, str]:
    from neglectweb import pictures

    if sheet.picture:
        small = pictures.open_picture(bytes(sheet.picture.data), THUMBNAIL_PX)
        return pictures.encode(small, "JPEG"), "image/jpeg"
    if (form := sheet.form) and isinstance(sheet.layout, TargetLayout):
        from neglectweb.printing import render

        return render.png(form, THUMBNAIL_PX / form.page_mm[0]), "image/png"
    return picture(sheet)


def printable(sheet: Sheet) -> bool:
    return bool(sheet.code or sheet.picture_id or isinstance(sheet.layout, LineLayout))


def pdf(sheet: Sheet, paper: str) -> bytes:
    """A generated form comes on its own paper, which is part of its code."""
    from neglectweb.printing import render

    layout = sheet.layout
    if form := sheet.form:
        return render.pdf(form)
    if isinstance(layout, LineLayout):
        return render.lines_pdf(str(sheet), layout.lines, paper)
    return render.picture_pdf(str(sheet), picture(sheet)[0], layout.px_per_mm, paper)


def _lines(layout: LineLayout) -> tuple[bytes, str]:
    """The different lines of a protocol, one above another on a page."""
    width, height = PAPER_MM["a4"]
    lines = list(dict.fromkeys(layout.lines) if len(layout.lines) > 6 else layout.lines)
    step = height / (len(lines) + 1)
    return _svg(
        width,
        height,
        (
            f'<path d="M{width / 2 + line.left} {step * row}H{width / 2 + line.right}" '
            f'stroke="#000" stroke-width="{min(1.5, step / 2)}"/>'
            for row, line in enumerate(lines, 1)
        ),
    )


def _dots(layout: TargetLayout) -> tuple[bytes, str]:
    """A stand-in for a sheet that has no picture."""
    radius = max(layout.width, layout.height) / 120
    places = dict.fromkeys((item.x, item.y) for item in layout.items)
    dots = (f'<circle cx="{x}" cy="{y}" r="{radius}"/>' for x, y in places)
    return _svg(layout.width, layout.height, dots)


def _svg(width: float, height: float, shapes: Iterable[str]) -> tuple[bytes, str]:
    text = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}"><rect width="100%" height="100%" fill="#fff"/>'
        f"{''.join(shapes)}</svg>"
    )
    return text.encode(), "image/svg+xml"
