"""Laying a photograph exactly over the blank sheet, curl and all."""

from dataclasses import dataclass

import cv2
import numpy as np

from neglectweb.scans.blank import LONGEST, MM, Blank
from neglectweb.scans.constellation import Placing, project
from neglectweb.scans.light import bare_paper, darkness, shrink

GRID = 24  # the bend is computed every so many pixels
MAX_FIGURES = 260  # more would only slow the fit


@dataclass(frozen=True)
class Alignment:
    source: np.ndarray  # for each pixel of the sheet, its place in the photograph
    px_per_mm: float  # in the photograph
    likeness: np.ndarray  # of each compared figure to the print: a correlation
    roughness: float  # how far figures lie from a smoothly bent page, in pixels
    mirrored: bool

    def straighten(self, photo: np.ndarray) -> np.ndarray:
        return _sample(photo, self.source, self.px_per_mm)


def align(grey: np.ndarray, blank: Blank, placing: Placing) -> Alignment:
    """Match each figure where the placing expects it, and bend the page to fit. Then again."""
    homography = placing.homography
    centre = blank.centres.mean(0)
    origin, *axes = project(homography, centre + np.array([[0, 0], [MM, 0], [0, MM]]))
    px_per_mm = float(abs(np.linalg.det(axes - origin)) ** 0.5)
    others = np.setdiff1d(np.arange(len(blank.centres)), blank.items)
    others = others[:: 1 + len(others) // MAX_FIGURES]
    figures = np.concatenate([blank.items[:: 1 + len(blank.items) // MAX_FIGURES], others])
    wholes = blank.boxes[figures]
    parts = np.vstack([_landmarks(blank, figure) for figure in figures])

    shifts = project(np.linalg.inv(homography), placing.blots) - placing.figures
    bend = _Bend(placing.figures, shifts, np.full(len(shifts), 0.8), noise=0.5 * MM)
    for zoom, reach, boxes in (
        (0.5, 4, wholes),
        (0.5, 3, parts),
        (0.5, 1.5, parts),
        (1, 0.8, parts),
    ):
        straight = _sample(grey, _source(homography, bend, blank.size, zoom), px_per_mm / zoom)
        seen = darkness(straight, bare_paper(straight, zoom * (blank.thickest + 3 * MM)))
        printed = cv2.GaussianBlur(shrink(blank.print, zoom), (0, 0), 0.8)
        # A bold pen must not outweigh thin print.
        on_print = seen[printed > 0.5 * printed.max()]
        seen = np.minimum(seen, max(1.2 * np.percentile(on_print, 70), 0.2))
        offsets, likeness = _match(
            seen, printed, np.rint(boxes * zoom).astype(int), round(reach * MM * zoom)
        )
        points = boxes[:, :2] + boxes[:, 2:] / 2
        shifts = offsets / zoom + bend(points + offsets / zoom)
        bend = _Bend(points, shifts, likeness, noise=0.35 / zoom**2)
    return Alignment(
        source=_source(homography, bend, blank.size, 1),
        px_per_mm=px_per_mm,
        likeness=likeness,
        roughness=bend.roughness,
        mirrored=placing.mirrored,
    )


def _landmarks(blank: Blank, figure: int) -> np.ndarray:
    """The figure's box; or for a long line, which can slide along itself, boxes at its ends."""
    x, y, width, height = box = blank.boxes[figure]
    if blank.radii[figure] < 10 * MM:
        if blank.radii[figure] < 4.5 * MM or len(blank.boxes) > 80:
            return box[None]
        width, height = width / 2, height / 2  # a few large figures: their halves show stretch
        return np.array(
            [
                box,
                *((left, y, width, 2 * height) for left in (x, x + width)),
                *((x, top, 2 * width, height) for top in (y, y + height)),
            ]
        )
    corners = blank.outlines[figure].reshape(-1, 2)
    apart = np.linalg.norm(corners[:, None] - corners, axis=2)
    ends = corners[list(np.unravel_index(apart.argmax(), apart.shape))]
    return np.column_stack([ends - 3 * MM, np.full((2, 2), 6 * MM)])


class _Bend:
    """A smooth field through noisy shifts: a Gaussian process that learns to ignore outliers."""

    def __init__(
        self, points: np.ndarray, shifts: np.ndarray, likeness: np.ndarray, noise: float
    ) -> None:
        self.points = points
        # A figure that matches closely is believed even where the page curls sharply away.
        trust, certain = np.clip(likeness, 0.02, 1) ** 4, likeness > 0.9
        covariance = self._covariance(points)
        doubt = np.ones(len(points))
        for _ in range(4):
            inverse = np.linalg.inv(covariance + np.diag(noise**2 * doubt / trust))
            self.weights = inverse @ shifts
            # How far each point lies from what all the others predict for it.
            surprise = np.linalg.norm(self.weights, axis=1) / np.diag(inverse)
            self.roughness = float(np.median(surprise))
            doubt = 1 + (surprise / (2.5 * max(self.roughness, noise))) ** 4
            doubt = np.minimum(doubt, np.where(certain, 6, 1e6))

    def __call__(self, points: np.ndarray) -> np.ndarray:
        return self._covariance(points) @ self.weights

    def _covariance(self, points: np.ndarray) -> np.ndarray:
        r = np.abs((points @ (1, 1j))[:, None] - self.points @ (1, 1j)) / (0.22 * LONGEST)
        return (2.5 * MM) ** 2 * (1 + r + r**2 / 3) * np.exp(-r)  # Matérn 5/2


def _source(homography: np.ndarray, bend: _Bend, size: tuple[int, int], zoom: float) -> np.ndarray:
    columns, rows = (side // GRID + 3 for side in size)
    grid = np.dstack(np.meshgrid(np.arange(columns), np.arange(rows))).reshape(-1, 2)
    at = (grid - 0.5) * GRID - 0.5  # one cell beyond the sheet, so that no edge is clamped
    coarse = project(homography, at + bend(at)).reshape(rows, columns, 2).astype(np.float32)
    step = round(GRID * zoom)
    width, height = (round(side * zoom) for side in size)
    fine = cv2.resize(coarse, (columns * step, rows * step))
    return fine[step : step + height, step : step + width]


def _sample(photo: np.ndarray, source: np.ndarray, px_per_mm: float) -> np.ndarray:
    # A thin line could fall between the samples of a much finer photograph.
    while px_per_mm > 2.4 * MM:
        photo, source, px_per_mm = shrink(photo, 0.5), (source + 0.5) / 2 - 0.5, px_per_mm / 2
    if px_per_mm > 1.3 * MM:
        photo = cv2.GaussianBlur(photo, (3, 3), 0.4 * px_per_mm / MM)
    return cv2.remap(photo, source, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _match(
    seen: np.ndarray, printed: np.ndarray, boxes: np.ndarray, reach: int
) -> tuple[np.ndarray, np.ndarray]:
    """Where each box of the print is best found within `reach`, and how well."""
    margin = max(3, reach)  # a wide search needs the neighbours too, to tell like figures apart
    printed = np.pad(printed, margin)
    seen = np.pad(seen, margin + reach)
    offsets, likeness = np.zeros((len(boxes), 2)), np.zeros(len(boxes))
    for index, (x, y, width, height) in enumerate(np.maximum(boxes, 0)):
        template = printed[y : y + height + 2 * margin, x : x + width + 2 * margin]
        rows, columns = np.array(template.shape) + 2 * reach
        scores = cv2.matchTemplate(
            seen[y : y + rows, x : x + columns], template, cv2.TM_CCOEFF_NORMED
        )
        _, best, _, (i, j) = cv2.minMaxLoc(scores)
        if 0 < i < 2 * reach and 0 < j < 2 * reach:
            offsets[index] = i - reach, j - reach
            offsets[index] += _summit(scores[j - 1 : j + 2, i - 1 : i + 2])
            likeness[index] = best
    return offsets, likeness


def _summit(s: np.ndarray) -> np.ndarray:
    """The top of a quadratic through 3 x 3 scores. A slanting line makes a slanting ridge."""
    slope = np.array([s[1, 2] - s[1, 0], s[2, 1] - s[0, 1]]) / 2
    xx, yy = 2 * s[1, 1] - s[1, 0] - s[1, 2], 2 * s[1, 1] - s[0, 1] - s[2, 1]
    xy = (s[0, 2] + s[2, 0] - s[0, 0] - s[2, 2]) / 4
    step = np.array([[yy, -xy], [-xy, xx]]) @ slope / max(xx * yy - xy**2, 1e-9)
    return np.clip(step, -1.5, 1.5)
