"""Finding a sheet by the pattern of its figures, as a star tracker finds its place in the sky.

A triangle of neighbouring blots in the photograph is matched to triangles of like shape on the
sheet. Matches that also explain the blots around them are grown outward over the whole page. It
needs no page edge, and marks hardly move a blot.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from neglectweb.scans.blank import Blank
from neglectweb.scans.light import bare_paper, darkness, shrink

NEIGHBOURS = 12
MAX_BLOTS = 1500
CELL = 4  # pixels of the sheet in a cell of the look-up tables


@dataclass(frozen=True)
class Placing:
    """Where the sheet may lie in the photograph."""

    homography: np.ndarray  # from the sheet to the photograph
    figures: np.ndarray  # points on the sheet...
    blots: np.ndarray  # ...and where they were seen

    @property
    def mirrored(self) -> bool:
        x, y = self.figures.mean(0)
        origin, *axes = project(self.homography, np.array([[x, y], [x + 9, y], [x, y + 9]]))
        return bool(np.linalg.det(axes - origin) < 0)


def project(homography: np.ndarray, points: np.ndarray) -> np.ndarray:
    moved = points @ homography[:, :2].T + homography[:, 2]
    return moved[..., :2] / moved[..., 2:]


def placings(grey: np.ndarray, blank: Blank, known: np.ndarray | None = None) -> list[Placing]:
    """The best placing, followed by any that fit nearly as well: the sheet may be symmetric.

    A `known` homography is only improved on.
    """
    if blank.in_field.sum() <= NEIGHBOURS // 2:
        return []
    sky = _Sky(blank)
    best: list[Placing] = []
    for blots in _blots(grey):
        found = sky.search(blots) if known is None else sky.grow(blots, np.linalg.inv(known))
        if found and (not best or len(found[0].figures) > len(best[0].figures)):
            best = found
        if best and len(best[0].figures) > 0.75 * blank.in_field.sum():
            break
    return best


def _blots(grey: np.ndarray) -> Iterator[np.ndarray]:
    """Centres of dark shapes, seen in several ways: later ones lose thin marks or join pieces."""
    scale = min(1, 1500 / max(grey.shape))
    small = shrink(grey, scale)
    dark = darkness(small, bare_paper(small, max(small.shape) / 22))
    for blur, level in ((0.8, 0.2), (1.2, 0.11), (2.2, 0.5), (0.6, 0.4), (2.5, 0.25), (3.5, 0.07)):
        solid = (cv2.GaussianBlur(dark, (0, 0), blur) > level).astype(np.uint8)
        _, _, stats, centroids = cv2.connectedComponentsWithStats(solid)
        extent = stats[:, 2:4].max(1)
        keep = np.flatnonzero((extent >= 6) & (extent < max(small.shape) / 6) & (stats[:, 4] > 12))
        keep = keep[np.argsort(-stats[keep, 4])[:MAX_BLOTS]]
        centres = (stats[keep, :2] + (stats[keep, 2:4] - 1) / 2 + centroids[keep]) / 2
        extent = extent[keep]
        # A ring and the figure inside it are one blot, and so are a figure and a speck.
        around = (_distances(centres, centres) < 0.4 * extent[:, None]) & (extent[:, None] > extent)
        speck = extent[:, None] > 4 * extent
        centres = centres[~(around & ~speck).any(1) & ~(around & speck).any(0)]
        if len(centres) > NEIGHBOURS // 2:
            yield (centres + 0.5) / scale - 0.5


def _distances(a: np.ndarray, b: np.ndarray) -> np.ndarray:
    return np.abs(_complex(a)[:, None] - _complex(b))


def _complex(points: np.ndarray) -> np.ndarray:
    return (points[..., 0] + 1j * points[..., 1]).astype(np.complex64)


def _triangles(points: np.ndarray, among: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each point's neighbours, and the two sides of every triangle with its nearest few."""
    near = np.argsort(_distances(points, points), axis=1)[:, 1 : NEIGHBOURS + 1]
    z = _complex(points)
    spokes = z[near] - z[:, None]
    first, second = np.nonzero(~np.eye(min(among, near.shape[1]), dtype=bool))
    return spokes, spokes[:, first], spokes[:, second]


def _area(u: np.ndarray, v: np.ndarray) -> np.ndarray:
    return (u.conj() * v).imag


class _Sky:
    def __init__(self, blank: Blank) -> None:
        # Lines of small print match anything, so only the field is used.
        self.points = blank.centres[blank.in_field]
        self.spokes, u, v = _triangles(self.points, 8)
        self.spacing = float(np.median(np.abs(self.spokes[:, 0])))
        plump = np.abs(_area(u, v)) > 0.45 * np.abs(u * v)
        self.apex, self.u, self.v = np.nonzero(plump)[0], u[plump], v[plump]
        cells = np.ones(np.array(blank.print.shape) // CELL + 2, np.uint8)
        x, y = np.rint(self.points / CELL).astype(int).T
        cells[y, x] = 0
        distance, labels = cv2.distanceTransformWithLabels(
            cells, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
        )
        index = np.zeros(len(x) + 1, int)
        index[labels[y, x].astype(int)] = np.arange(len(x))
        self.nearest, self.miss = index[labels.astype(int)], distance * (CELL / self.spacing)
        self.miss[[0, -1]] = self.miss[:, [0, -1]] = 9

    def search(self, blots: np.ndarray) -> list[Placing]:
        found: list[Placing] = []
        for seed, to_sheet in self._guesses(blots):
            if not any(self._same(to_sheet, blots[seed], other) for other in found):
                found.extend(self.grow(blots, to_sheet, blots[seed]))
            if any(len(placing.figures) > 0.8 * len(self.points) for placing in found):
                break
        if not found:
            return []
        best = self._slide(blots, max(found, key=lambda placing: len(placing.figures)))
        rivals = [best]
        middle = (self.points.min(0) + self.points.max(0)) / 2
        for flip in ((-1, 1), (1, -1), (-1, -1)):
            turn = np.diag([*flip, 1.0])
            turn[:2, 2] = middle - middle * flip
            rivals += self.grow(blots, turn @ np.linalg.inv(best.homography))
        rivals.sort(key=lambda placing: -len(placing.figures))
        return [p for p in rivals if len(p.figures) > 0.8 * len(rivals[0].figures)]

    def _cell(self, z: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        rows, columns = self.miss.shape
        return (
            np.clip(z.imag / CELL + 0.5, 0, rows - 1).astype(np.int32),
            np.clip(z.real / CELL + 0.5, 0, columns - 1).astype(np.int32),
        )

    def _guesses(self, blots: np.ndarray) -> Iterator[tuple[int, np.ndarray]]:
        """The most promising affine maps onto the sheet, each good only near one blot."""
        spokes, sides_u, sides_v = _triangles(blots, 5)
        widest = np.argmax(_area(sides_u, sides_v), axis=1)
        shapes, apexes = self.v / self.u, _complex(self.points)[self.apex]
        guesses = []
        for seed in np.unique(np.linspace(0, len(blots) - 1, 140).astype(int)):
            u, v = sides_u[seed, widest[seed]], sides_v[seed, widest[seed]]
            if _area(u, v) < 1:
                continue
            slack = 0.25 * abs(v / u)
            like = np.flatnonzero(
                np.abs(shapes.real + 1j * np.abs(shapes.imag) - v / u) < slack  # or its mirror
            )
            if not len(like):
                continue
            a, b = _area(spokes[seed], v) / _area(u, v), _area(u, spokes[seed]) / _area(u, v)
            landed = apexes[like, None] + self.u[like, None] * a + self.v[like, None] * b
            fit = np.maximum(1 - self.miss[self._cell(landed)] / 0.35, 0).sum(1)
            guesses.append((fit.max(), seed, like[fit.argmax()], u, v))
        for _, seed, t, u, v in sorted(guesses, key=lambda guess: -guess[0])[:25]:
            here = _complex(blots[seed]) + np.array([0, u, v])
            there = apexes[t] + np.array([0, self.u[t], self.v[t]])
            corners = [np.array([z.real, z.imag, np.ones(3)]) for z in (here, there)]
            yield seed, corners[1] @ np.linalg.inv(corners[0])

    def _same(self, to_sheet: np.ndarray, blot: np.ndarray, other: Placing) -> bool:
        gap = project(to_sheet, blot) - project(np.linalg.inv(other.homography), blot)
        return bool(
            np.hypot(*gap) < 0.3 * self.spacing and len(other.figures) > 0.6 * len(self.points)
        )

    def grow(
        self, blots: np.ndarray, to_sheet: np.ndarray, seed: np.ndarray | None = None
    ) -> list[Placing]:
        """Refit to ever more blots around the seed. Gives one placing, or none."""
        counts = [len(blots)] * 3
        if seed is not None:
            blots = blots[np.argsort(np.linalg.norm(blots - seed, axis=1))]
            counts = [n for n in (10, 16, 26, 45, 80, 150, 300, 600) if n < len(blots)] + counts
        for count in counts:
            landed = _complex(project(to_sheet, blots[:count]))
            cell = self._cell(landed)
            order = np.argsort(self.miss[cell])
            order = order[self.miss[cell][order] < 0.3]
            figures, first = np.unique(self.nearest[cell][order], return_index=True)
            seen, known = blots[order[first]], self.points[figures]
            if len(figures) < max(5, 0.3 * min(count, len(self.points) / 2)):
                return []
            if len(figures) < 12:
                affine = np.linalg.lstsq(np.column_stack([seen, np.ones(len(seen))]), known)[0]
                to_sheet = np.vstack([affine.T, (0, 0, 1)])
            else:
                to_sheet = cv2.findHomography(seen, known)[0]
            if to_sheet is None or abs(np.linalg.det(to_sheet)) < 1e-6:
                return []
        close = np.linalg.norm(project(to_sheet, seen) - known, axis=1) < 0.22 * self.spacing
        return [Placing(np.linalg.inv(to_sheet), known[close], seen[close])] * int(close.sum() > 4)

    def _slide(self, blots: np.ndarray, best: Placing) -> Placing:
        """Figures in rows and columns also match when shifted by a row or a column."""
        middle = np.argmin(np.linalg.norm(self.points - self.points.mean(0), axis=1))
        while len(best.figures) < len(self.points):
            slid = []
            for step in self.spokes[middle, :8]:
                shift = np.array([[1, 0, step.real], [0, 1, step.imag], [0, 0, 1]])
                slid += self.grow(blots, shift @ np.linalg.inv(best.homography))
            better = max([best, *slid], key=lambda placing: len(placing.figures))
            if better is best:
                break
            best = better
        return best
