"""A blank sheet, prepared for comparing with photographs of it."""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from PIL import Image

from neglectweb.layouts import TargetLayout
from neglectweb.scans.corners import Corners, find_corners
from neglectweb.scans.light import bare_paper, darkness, pieces, shrink, square
from neglectweb.scans.refusal import RefusalError

MIN_FIGURES = 7
LONGEST = 1800  # pixels: every sheet is compared at this size
MM = LONGEST / 297  # pixels in a millimetre, taking the sheet for A4


@dataclass(frozen=True)
class Blank:
    """A figure is any separate piece of print. Arrays with a row for each share one order."""

    print: np.ndarray  # darkness, from 0 to 1
    coloured: np.ndarray  # on or beside print that is not black or grey
    labels: np.ndarray  # for each pixel, its figure or -1
    outlines: list[np.ndarray]  # convex
    centres: np.ndarray
    radii: np.ndarray
    boxes: np.ndarray  # left, top, width, height
    items: np.ndarray  # the figure of each of the layout's items
    in_field: np.ndarray  # among the items, rather than a heading or a corner mark
    scale: np.ndarray  # from the layout's x and y to these pixels
    thickest: float  # the width of the most solid figure
    corners: Corners

    @property
    def size(self) -> tuple[int, int]:
        return self.print.shape[1], self.print.shape[0]

    @cached_property
    def is_item(self) -> np.ndarray:
        return np.isin(np.arange(len(self.centres)), self.items)

    def window(self, figure: int, margin: float) -> tuple[slice, slice]:
        x, y, width, height = self.boxes[figure]
        m = round(margin)
        return slice(max(y - m, 0), y + height + m), slice(max(x - m, 0), x + width + m)


def prepare(picture: Image.Image, layout: TargetLayout) -> Blank:
    colour = shrink(np.asarray(picture.convert("RGB")), LONGEST / max(picture.size))
    grey = cv2.transform(colour, np.full((1, 3), 1 / 3))
    red, green, blue = cv2.split(colour)
    tint = grey - cv2.min(cv2.min(red, green), blue)
    printed = darkness(grey, bare_paper(grey, 25 * MM))
    printed[printed < 0.06] = 0  # a blank that was itself scanned is not quite white
    coloured = (tint > 15) & (printed > 0.1)
    scale = np.array(grey.shape[::-1]) / (layout.width, layout.height)
    positions = np.array([(item.x, item.y) for item in layout.items]) * scale

    solid = (printed > 0.35 * np.percentile(printed[printed > 0], 95)) if printed.any() else printed
    solid = solid.astype(np.uint8)
    _, piece_at, stats = pieces(solid)
    labels = np.full(grey.shape, -1, np.int32)
    outlines: list[np.ndarray] = []
    for piece, (x, y, width, height, area) in enumerate(stats[1:], 1):
        if area >= 0.4 * MM**2 and 1.2 * MM <= max(width, height) <= 60 * MM:
            own = piece_at[y : y + height, x : x + width] == piece
            labels[y : y + height, x : x + width][own] = len(outlines)
            points = cv2.findNonZero(own.astype(np.uint8)).reshape(-1, 2) + np.array(
                [x, y], np.int32
            )
            outlines.append(cv2.convexHull(points))
    separate = len(outlines)
    items = _figures_at(positions, outlines)
    on_sheet = (positions >= 0).all() and (positions <= grey.shape[::-1]).all()
    if separate < MIN_FIGURES or np.mean(items < separate) < 0.5 or not on_sheet:
        raise RefusalError("no_figures")
    circles = [cv2.minEnclosingCircle(outline) for outline in outlines]
    boxes = np.array([cv2.boundingRect(outline) for outline in outlines])
    centres = boxes[:, :2] + (boxes[:, 2:] - 1) / 2
    low, high = positions.min(0) - 3 * MM, positions.max(0) + 3 * MM
    return Blank(
        print=printed,
        coloured=cv2.dilate(coloured.view(np.uint8), square(2 * MM)).view(bool),
        labels=labels,
        outlines=outlines,
        centres=centres,
        radii=np.array([radius for _, radius in circles]),
        boxes=boxes,
        items=items,
        in_field=((centres >= low) & (centres <= high)).all(1)
        | np.isin(np.arange(len(centres)), items),
        scale=scale,
        thickest=2 * float(cv2.distanceTransform(solid, cv2.DIST_C, 3).max()),
        corners=find_corners(grey),
    )


def _figures_at(positions: np.ndarray, outlines: list[np.ndarray]) -> np.ndarray:
    """Positions were clicked, so they are only near their figures.

    An item without a figure to itself (part of a larger drawing, say) gets a small disc, which is
    added to `outlines`.
    """
    middles = np.array([outline.reshape(-1, 2).mean(0) for outline in outlines]).reshape(-1, 2)
    figures: list[int] = []
    for position in positions:
        near = np.argsort(np.linalg.norm(middles - position, axis=1))[:6]
        inside = [cv2.pointPolygonTest(outlines[i], position.tolist(), True) for i in near]
        if inside and max(inside) > -4 * MM and near[np.argmax(inside)] not in figures:
            figures.append(int(near[np.argmax(inside)]))
        else:
            figures.append(len(outlines))
            centre = np.rint(position).astype(int).tolist()
            outlines.append(np.array(cv2.ellipse2Poly(centre, (round(3 * MM),) * 2, 0, 0, 360, 30)))
    return np.array(figures)
