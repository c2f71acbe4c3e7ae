"""Draw one letter or shape, centred on the origin of a canvas that is scaled in mm."""

import math

from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

# ReportLab's own copy, embedded in each PDF so that every printer draws the same letters.
FONT = "Vera"
pdfmetrics.registerFont(TTFont(FONT, "Vera.ttf"))
CAPITAL_HEIGHT = 0.729  # of the font size
LETTER_MM = 4.8
STROKE_MM = 0.5
RING_RADIUS_MM = 4.0
GAP_DEGREES = 50

Outline = list[tuple[float, float]]


def _polygon(corners: int, *radii: float, turn: float = 0) -> Outline:
    """Corners that take the radii in turn, moved so that their bounding box is centred."""
    angles = [math.radians(turn + 360 * i / corners) for i in range(corners)]
    points = [
        (radii[i % len(radii)] * math.sin(angle), radii[i % len(radii)] * math.cos(angle))
        for i, angle in enumerate(angles)
    ]
    middle = (max(y for _, y in points) + min(y for _, y in points)) / 2
    return [(x, y - middle) for x, y in points]


def _cross(arm: float, half_width: float) -> Outline:
    corner = [complex(half_width, arm), complex(half_width, half_width), complex(arm, half_width)]
    turned = [point * (-1j) ** quarter for quarter in range(4) for point in corner]
    return [(point.real, point.imag) for point in turned]


# Each is its own mirror image, so none points to a side.
OUTLINES = {
    "star": _polygon(10, 3.1, 1.35),
    "sparkle": _polygon(8, 3.0, 1.25),
    "circle": _polygon(72, 2.5),
    "square": _polygon(4, 3.0, turn=45),
    "diamond": _polygon(4, 3.0, 2.3),
    "triangle": _polygon(3, 3.0),
    "wedge": _polygon(3, 3.0, turn=180),
    "pentagon": _polygon(5, 2.7),
    "hexagon": _polygon(6, 2.7),
    "cross": _cross(2.6, 0.9),
}


def draw_figure(canvas: Canvas, name: str) -> None:
    canvas.setLineWidth(STROKE_MM)
    canvas.setLineJoin(1)
    radius = RING_RADIUS_MM
    if name in OUTLINES:
        path = canvas.beginPath()
        path.moveTo(*OUTLINES[name][0])
        for point in OUTLINES[name][1:]:
            path.lineTo(*point)
        path.close()
        canvas.drawPath(path)
    elif name == "whole":
        canvas.circle(0, 0, radius)
    elif name in ("left_gap", "right_gap"):
        start = (180 if name == "left_gap" else 0) + GAP_DEGREES / 2
        canvas.arc(-radius, -radius, radius, radius, start, 360 - GAP_DEGREES)
    else:
        canvas.setFont(FONT, LETTER_MM / CAPITAL_HEIGHT)
        canvas.drawCentredString(0, -LETTER_MM / 2, name)
