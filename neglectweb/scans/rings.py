"""Finding rings. A ring often runs through its neighbours and into other rings, so it is traced
as a smooth path around each figure, and not taken from connected ink."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from neglectweb.scans.blank import MM, Blank
from neglectweb.scans.claims import FAVOUR, Claim
from neglectweb.scans.ink import Ink

ANGLES, STEPS = 60, 44
TURN = np.exp(2j * np.pi * np.arange(ANGLES) / ANGLES)


@dataclass(frozen=True)
class Ring:
    centre: np.ndarray
    radius: float
    path: np.ndarray  # x and y at each angle
    inked: float  # the share of the path on which ink shows


def find_rings(ink: Ink, strokes: np.ndarray, blank: Blank) -> tuple[list[Ring], np.ndarray]:
    """The rings among `strokes`, and the ink that they do not account for."""
    figures = np.flatnonzero(blank.in_field)
    radii = np.minimum(blank.radii[figures], 8 * MM)
    rays = np.geomspace(np.maximum(0.5 * radii, 1.3 * MM), 2 * radii + 7 * MM, STEPS, axis=1)
    places = (blank.centres[figures] @ (1, 1j))[:, None, None] + TURN[:, None] * rays[:, None]
    x = np.clip(np.rint(places.real), 0, blank.size[0] - 1).astype(np.int32)
    y = np.clip(np.rint(places.imag), 0, blank.size[1] - 1).astype(np.int32)
    thick = cv2.dilate(strokes, np.ones((3, 3), np.uint8))
    # Only ink that runs around the figure counts, or every cross would be a ring.
    facing = (_direction(ink, x, y) * TURN[:, None].conj() ** 2).real
    on = (thick[y, x] > 0) & (facing > 0.2)
    hidden = ink.hidden[y, x]
    worth = np.flatnonzero((on.any(2)).mean(1) > 0.4)
    steps = _best_paths(np.where(on, 0.7 + 0.3 * facing, np.where(hidden, -0.1, -0.5))[worth])

    each = np.arange(ANGLES)
    traced = [(f, each, step) for f, step in zip(worth, steps, strict=True)]
    rings = []
    rest = strokes.copy()
    for at in sorted(traced, key=lambda at: -on[at].sum()):
        inked = on[at] & (thick[y[at], x[at]] > 0)  # what better rings have not claimed
        bare = ~inked & ~hidden[at]
        if inked.mean() < 0.42 or bare.mean() > 0.3 or _longest_run(~inked) > 0.4 * ANGLES:
            continue
        path = np.column_stack([x[at], y[at]])
        if ring := _fitted(path, inked, thick):
            rings.append(ring)
            cv2.polylines(thick, [path], True, 0, round(1.2 * MM))
            cv2.polylines(rest, [path], True, 0, round(2 * MM))
    return rings, rest


def ring_claims(ring: Ring, ink: Ink, blank: Blank) -> Iterator[Claim]:
    """A ring marks the figure nearest its centre, and puts in doubt others that it holds."""
    offset = np.linalg.norm(blank.centres - ring.centre, axis=1) / ring.radius
    cost = (offset + 0.1) * np.where(blank.is_item, FAVOUR, 1)
    first, *others = np.argsort(cost)[:6]
    peaks = [ink.pen[max(y - 3, 0) : y + 4, max(x - 3, 0) : x + 4].max() for x, y in ring.path]
    rival = bool(others) and cost[others[0]] < 1.3 * cost[first]
    shadowy = ring.inked < 0.7 and ink.smudges[blank.window(first, 3 * MM)].any()
    traced = ink.by_print[ring.path[:, 1], ring.path[:, 0]].mean() > 0.95
    sure = offset[first] < 0.7 and not (rival or shadowy or traced)
    yield Claim(first, True, sure, True, float(np.percentile(peaks, 70)))
    for other in others:
        # A broken ring may really be pieces of other marks, such as a stroke through this one.
        through = np.linalg.norm(ring.path - blank.centres[other], axis=1).min() < 2 * MM
        inside = offset[other] < (1.0 if cost[other] < 2.2 * cost[first] else 0.7)
        if inside or (through and ring.inked < 0.65):
            yield Claim(other, False, False, True)


def _fitted(path: np.ndarray, inked: np.ndarray, ink: np.ndarray) -> Ring | None:
    """The ring that a path follows, if the path is oval and its inside is clear."""
    centre, axes, angle = cv2.fitEllipseDirect(path[inked])
    radius = (axes[0] * axes[1]) ** 0.5 / 2
    if not min(axes) > 0.4 * max(axes):
        return None
    local = ((path[inked] - centre) @ (1, 1j)) * np.exp(-1j * np.radians(angle))
    error = np.abs(np.hypot(local.real / axes[0], local.imag / axes[1]) * 2 - 1)
    x, y = np.clip(0.45 * path + 0.55 * np.array(centre), 0, np.array(ink.shape[::-1]) - 1).T
    solid = ink[y.astype(int), x.astype(int)].mean() > 0.45  # the rim of a broad stroke
    if solid or np.percentile(error, 80) > min(0.11, 0.9 * MM / radius):
        return None
    return Ring(np.array(centre), radius, path, float(inked.mean()))


def _direction(ink: Ink, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Across the stroke at each place, as a unit complex number at twice the angle."""
    pen = np.sqrt(np.clip(ink.pen, 0.25, 9))
    seen = ~ink.hidden
    dx, dy = (cv2.Sobel(pen, cv2.CV_32F, *d) * seen for d in ((1, 0), (0, 1)))
    cos, sin = (cv2.blur(p, (9, 9))[y, x] for p in (dx * dx - dy * dy, 2 * dx * dy))
    return (cos + 1j * sin) / (np.hypot(cos, sin) + 1e-6)


def _best_paths(scores: np.ndarray) -> np.ndarray:
    """For each figure, the step outward at each angle along the best path (Viterbi).

    It goes round twice and keeps the middle turn, so that no angle suffers from being the first.
    """
    moves = np.array([0, -1, 1, -2, 2])
    cost = np.array([0, 0.06, 0.06, 0.3, 0.3])[:, None]
    sources = np.clip(np.arange(STEPS) + moves[:, None], 0, STEPS - 1)
    total = np.zeros((len(scores), STEPS))
    choices = []
    for angle in range(2 * ANGLES):
        options = total[:, sources] - cost
        choices.append(options.argmax(1))
        total = options.max(1) + scores[:, angle % ANGLES]
    step, every = total.argmax(1), np.arange(len(scores))
    paths = np.zeros((len(scores), ANGLES), int)
    for angle in range(2 * ANGLES - 1, ANGLES // 2 - 1, -1):
        paths[:, angle % ANGLES] = step
        step = sources[choices[angle][every, step], step]
    return paths


def _longest_run(flags: np.ndarray) -> int:
    """Of true values, around a circle."""
    others = np.flatnonzero(~flags)
    return int(np.diff(others, append=others[0] + len(flags)).max() - 1)
