"""Deciding which figure each stroke, cross, tick or scribble was meant for."""

from collections.abc import Iterator

import cv2
import numpy as np

from neglectweb.scans.blank import MM, Blank
from neglectweb.scans.claims import FAVOUR, Claim
from neglectweb.scans.ink import Ink
from neglectweb.scans.light import disc, pieces, square
from neglectweb.scans.rings import Ring

REACH = 4 * MM  # ink further than this from every figure marks nothing
TOUCH = 0.7 * MM
SOLID = 2.5 * MM  # print thicker than this is a solid figure, and no outline
NEARLY = 1.3 * MM  # ink that comes this close may go on unseen, in the blur around print


class Strokes:
    """The ink that is not a ring, in connected marks, and what is usual for this patient."""

    def __init__(self, pixels: np.ndarray, rings: list[Ring], ink: Ink, blank: Blank) -> None:
        self.ink, self.blank = ink, blank
        self.by_ring = np.zeros_like(pixels)
        cv2.polylines(self.by_ring, [ring.path for ring in rings], True, 1, round(3.5 * MM))
        self.marks = [
            (points, 2 * cv2.minEnclosingCircle(points)[1])
            for points in _marks(pixels, ink.hidden, blank)
            if self.by_ring[points[:, 1], points[:, 0]].mean() <= 0.8  # not the tail of a ring
        ]
        real = [(span, len(points)) for points, span in self.marks if span > 3.5 * MM]
        usual = np.median(real, axis=0) if len(real) >= 5 else (9 * MM, np.inf)
        self.span, self.amount = float(usual[0]), float(usual[1])
        self.rings_only = len(rings) > max(2, len(real))
        self.by_smudge = cv2.dilate(ink.smudges.view(np.uint8), square(5 * MM))

    def claims(self) -> Iterator[Claim]:
        for points, span in self.marks:
            if span > 0.6 * MM and (near := _near(points, self.blank)):
                yield from self._claims_of(points, span, near)

    def _claims_of(
        self, points: np.ndarray, span: float, near: dict[int, tuple[float, float]]
    ) -> Iterator[Claim]:
        blank, (x, y) = self.blank, points.T
        middle = (points.mean(0) + (points.min(0) + points.max(0)) / 2) / 2
        cost = {
            f: (np.linalg.norm(middle - blank.centres[f]) + 2 * gap + MM)
            * (FAVOUR if blank.is_item[f] else 1)
            for f, (gap, _) in near.items()
        }
        owner, *others = sorted(cost, key=cost.__getitem__)
        rival = bool(others) and cost[others[0]] < 1.25 * cost[owner]
        small, sprawling = span < min(0.4 * self.span, 4 * MM), span > 1.5 * self.span
        leftover = self.by_ring[y, x].mean() > 0.25
        strength = float(np.percentile(self.ink.pen[y, x], 85))
        hugging = self.ink.by_print[y, x].mean() > 0.95
        # A crease or the edge of another page is long, and the tip of a shadow joins a smudge.
        shadowy = self.by_smudge[y, x].mean() > 0.6
        phantom = hugging and blank.thickest < SOLID and self._out_of_place(points)

        nearest = np.linalg.norm(points[:, None] - blank.centres[list(near)], axis=2).argmin(1)
        for index, (figure, (gap, depth)) in enumerate(near.items()):
            own = (points[nearest == index] - blank.centres[figure]) @ (1, 1j) / blank.radii[figure]
            crossed, touched = depth < 0.55 * blank.radii[figure], gap < TOUCH
            if figure == owner and (gap < NEARLY or not small):
                marked = strength > 1.5 or span > 2 * MM if small else crossed or not leftover
                plain = span < 30 * MM and not (rival or leftover or sprawling)
                sure = touched and not small and (crossed or plain)
            elif crossed or (touched and (sprawling or cost[figure] < 1.7 * cost[owner])):
                # Either a neighbour's mark ran on, or two marks touch.
                plenty = len(own) > 0.5 * self.amount and len(points) > 1.3 * self.amount
                likelier = blank.is_item[figure] and not blank.is_item[owner]
                marked = (crossed and (likelier or _balanced(own))) or plenty
                sure = marked and crossed and blank.is_item[figure] and blank.is_item[owner]
            elif touched and blank.thickest > SOLID:
                marked = sure = False  # the ink may go on inside it, unseen
            else:
                continue
            stray = span > 80 * MM or (shadowy and (span > 2.5 * self.span or not crossed))
            marked = bool(marked and not phantom and not (stray and not crossed))
            ring = _is_ring(own)
            # Among rings, other ink may be a piece of one that passes through this figure.
            odd = self.rings_only and ring is None
            sure = bool(sure and not (hugging or stray or odd))
            yield Claim(figure, marked, sure, ring, strength)

    def _out_of_place(self, points: np.ndarray) -> bool:
        """Whether this is the print itself, slightly shifted: then its other side is missing."""
        left, top = np.maximum(points.min(0) - round(2 * MM), 0)
        right, bottom = points.max(0) + round(2 * MM)
        return bool((self.ink.pen[top:bottom, left:right] < -0.8).sum() > 0.3 * len(points))


def _marks(strokes: np.ndarray, hidden: np.ndarray, blank: Blank) -> Iterator[np.ndarray]:
    """The points of each mark. Its pieces are joined across small breaks and across print."""
    across_print = hidden & (cv2.dilate(strokes, square(max(7 * MM, blank.thickest + 5 * MM))) > 0)
    _, labels, _ = pieces(across_print | (cv2.dilate(strokes, disc(1.2 * MM)) > 0))
    y, x = np.nonzero(strokes)
    order = np.argsort(labels[y, x], kind="stable")
    points = np.column_stack([x, y])[order].astype(np.int32)
    if len(points):
        yield from np.split(points, np.flatnonzero(np.diff(labels[y, x][order])) + 1)


def _near(points: np.ndarray, blank: Blank) -> dict[int, tuple[float, float]]:
    """For each figure within reach: the gap to the ink, and how far the ink misses its centre."""
    near = {}
    sample = points[:: 1 + len(points) // 400] @ (1, 1j)
    middle = sample.mean()
    centres = blank.centres @ (1, 1j)
    bound = np.abs(sample - middle).max() + blank.radii + REACH
    for figure in np.flatnonzero(np.abs(centres - middle) < bound):
        distance = np.abs(sample - centres[figure])
        close = sample[distance < blank.radii[figure] + REACH]
        if not len(close):
            continue
        hull = cv2.convexHull(np.column_stack([close.real, close.imag]).astype(np.float32))
        depth = max(-cv2.pointPolygonTest(hull, blank.centres[figure].tolist(), True), 0)
        probes = [*close[:: 1 + len(close) // 30].tolist(), complex(sample[distance.argmin()])]
        inside = max(
            cv2.pointPolygonTest(blank.outlines[figure], (z.real, z.imag), True) for z in probes
        )
        gap = min(max(-inside, 0), depth)
        if gap < REACH:
            near[int(figure)] = (gap, depth)
    return near


def _balanced(offsets: np.ndarray) -> bool:
    """Whether ink, in radii from a figure's centre, sticks out on opposite sides of it."""
    outer = offsets[np.abs(offsets) > 0.8]
    return len(outer) > 0 and abs((outer / np.abs(outer)).mean()) < 0.45


def _is_ring(offsets: np.ndarray) -> bool | None:
    """For ink that was not traced as a ring, perhaps because it runs along a printed circle."""
    if (np.abs(offsets) < 0.5).sum() > 0.03 * len(offsets):
        return False
    return True if len(np.unique(np.angle(offsets) // (np.pi / 12))) >= 15 else None
