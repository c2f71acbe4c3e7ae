"""Deciding which figure each piece of ink was meant for."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import cv2
import numpy as np

from neglectweb.scans.blank import MM, Blank
from neglectweb.scans.ink import Ink
from neglectweb.scans.light import disc, square
from neglectweb.scans.rings import Ring, find_rings

REACH = 4 * MM  # ink further than this from every figure marks nothing
FAVOUR = 0.75  # patients mark targets far more often than distractors


@dataclass(frozen=True)
class Claim:
    """Evidence about one figure. `marked` is the better guess where it is not `sure`."""

    figure: int
    marked: bool
    sure: bool
    ring: bool | None = None  # None where it could be a ring or a stroke
    strength: float = 0.0  # how clearly the ink stands out from noise


def find_claims(ink: Ink, blank: Blank) -> list[Claim]:
    pen = ink.pen * ~ink.blots
    edge = round(1.2 * MM)  # the page's own edge, and the desk
    pen[:edge] = pen[-edge:] = pen[:, :edge] = pen[:, -edge:] = 0
    strokes, traces = _strokes(pen, ink.hidden)
    rings, rest = find_rings(ink, strokes, blank)
    claims = [claim for ring in rings for claim in _ring_claims(ring, pen, blank)]
    claims += _stroke_claims(rest, rings, pen, ink, blank)
    strength = pen_strength(claims)
    # Beside a bold pen, faint things are creases and smudges, or at most a second pen.
    claims = [
        replace(c, sure=False, marked=False) if 0 < c.strength < min(1.6, 0.3 * strength) else c
        for c in claims
        if not 0 < c.strength < min(1.1, 0.2 * strength)
    ]
    return claims + list(_trace_claims(traces, strokes, blank) if strength < 4 else [])


def pen_strength(claims: list[Claim]) -> float:
    """How clearly the patient's pen shows. Without any mark, a middling guess."""
    strengths = [claim.strength for claim in claims if claim.marked]
    return float(np.median(strengths)) if strengths else 3.0


def _strokes(pen: np.ndarray, hidden: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ink that is surely there, with its faint continuations; and ink that only may be."""
    weak = (pen > np.where(hidden, np.float32(0.9), np.float32(0.6))).astype(np.uint8)
    count, labels, stats, _ = cv2.connectedComponentsWithStats(weak)
    strong = np.bincount(labels[(pen > 1) & ~hidden], minlength=count)
    darkest = np.bincount(labels[pen > 2], minlength=count)
    length = np.hypot(stats[:, 2], stats[:, 3])
    sure = (strong >= 8) | (darkest >= 5) | ((strong >= 2) & (length > 3 * MM))
    maybe = ~sure & (np.bincount(labels[~hidden & (weak > 0)], minlength=count) >= 10)
    sure[0] = maybe[0] = False
    return sure.astype(np.uint8)[labels], (maybe & (length > 1.4 * MM)).astype(np.uint8)[labels]


def _ring_claims(ring: Ring, pen: np.ndarray, blank: Blank) -> Iterator[Claim]:
    offset = np.linalg.norm(blank.centres - ring.centre, axis=1) / ring.radius
    is_item = np.isin(np.arange(len(offset)), blank.items)
    cost = (offset + 0.1) * np.where(is_item, FAVOUR, 1)
    first, *others = np.argsort(cost)[:4]
    strength = float(
        np.percentile(
            [pen[max(y - 3, 0) : y + 4, max(x - 3, 0) : x + 4].max() for x, y in ring.path], 50
        )
    )
    rival = bool(others) and cost[others[0]] < 1.3 * cost[first]
    yield Claim(first, True, offset[first] < 0.7 and not rival, True, strength)
    for other in others:
        if offset[other] < (1.0 if cost[other] < 2.2 * cost[first] else 0.7):
            yield Claim(other, False, False, True)


def _stroke_claims(
    strokes: np.ndarray, rings: list[Ring], pen: np.ndarray, ink: Ink, blank: Blank
) -> Iterator[Claim]:
    marks = list(_marks(strokes, ink.hidden))
    if not marks:
        return
    beside_print = cv2.dilate((blank.print > 0.3).astype(np.uint8), disc(1.8 * MM))
    on_ring = np.zeros_like(strokes)
    cv2.polylines(on_ring, [ring.path for ring in rings], True, 1, round(3.5 * MM))
    spans = np.array([2 * cv2.minEnclosingCircle(points)[1] for points in marks])
    real = spans[spans > 3.5 * MM]
    usual = float(np.median(real)) if len(real) >= 5 else 9 * MM
    amounts = [len(points) for points, span in zip(marks, spans, strict=True) if span > 3.5 * MM]
    amount = float(np.median(amounts)) if len(amounts) >= 5 else np.inf
    is_item = np.isin(np.arange(len(blank.centres)), blank.items)
    for points, span in zip(marks, spans, strict=True):
        x, y = points.T
        if span < 1.2 * MM or on_ring[y, x].mean() > 0.8:  # a speck, or the tail of a ring
            continue
        strength = float(np.percentile(pen[y, x], 85))
        near = _near(points, blank)
        if not near:
            continue
        middle = (points.mean(0) + (points.min(0) + points.max(0)) / 2) / 2
        cost = {
            f: (np.linalg.norm(middle - blank.centres[f]) + 2 * gap + MM)
            * (FAVOUR if is_item[f] else 1)
            for f, (gap, _) in near.items()
        }
        owner = min(cost, key=cost.__getitem__)
        small = span < min(0.4 * usual, 4 * MM)
        leftover = on_ring[y, x].mean() > 0.25
        hugging = beside_print[y, x].mean() > 0.95
        sprawling = span > 1.5 * usual
        nearest = np.linalg.norm(points[:, None] - blank.centres[list(near)], axis=2).argmin(1)
        for index, (figure, (gap, depth)) in enumerate(near.items()):
            own = (points[nearest == index] - blank.centres[figure]) @ (1, 1j) / blank.radii[figure]
            crossed = depth < 0.55 * blank.radii[figure]
            if figure == owner:
                if small and gap > 1.5 * MM:
                    continue
                rival = any(c < 1.25 * cost[owner] for f, c in cost.items() if f != owner)
                clear = gap < 0.7 * MM and (crossed or not (rival or leftover or sprawling))
                sure = clear and not small and (crossed or span < 30 * MM) and span < 80 * MM
                marked = (gap < 0.7 * MM and span > 2.5 * MM) if small else crossed or not leftover
            elif crossed or (gap < 0.7 * MM and (sprawling or cost[figure] < 1.7 * cost[owner])):
                # Either a neighbour's mark ran on, or two marks touch.
                plenty = len(own) > 0.5 * amount and len(points) > 1.3 * amount
                marked = (crossed and _balanced(own)) or plenty
                sure = marked and crossed and is_item[figure] and is_item[owner] and span < 80 * MM
            else:
                continue
            if hugging:  # more likely the print itself, a little out of place
                marked = sure = False
            yield Claim(figure, bool(marked), bool(sure), _is_ring(own), strength)


def _marks(strokes: np.ndarray, hidden: np.ndarray) -> Iterator[np.ndarray]:
    """The points of each mark. Its pieces are joined across small breaks and across print."""
    joined = cv2.dilate(strokes, disc(1.2 * MM))
    joined |= hidden & (cv2.dilate(strokes, square(7 * MM)) > 0)
    _, labels = cv2.connectedComponents(joined)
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
        hull = cv2.convexHull(np.float32([close.real, close.imag]).T.copy())
        depth = max(-cv2.pointPolygonTest(hull, blank.centres[figure].tolist(), True), 0)
        probes = close[:: 1 + len(close) // 30].tolist() + [sample[distance.argmin()]]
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


def _trace_claims(traces: np.ndarray, strokes: np.ndarray, blank: Blank) -> Iterator[Claim]:
    """Ink too faint to be sure of, away from other marks, puts an item in doubt."""
    traces = traces & (cv2.dilate(strokes, square(3 * MM)) == 0)
    for figure in blank.items:
        if traces[blank.window(figure, 3 * MM)].sum() >= 24:
            yield Claim(figure, False, False)
