"""A straightened strip along a bisection line: the line's ends, and the marks that cross it."""

from collections.abc import Iterator

import cv2
import numpy as np

from neglectweb.layouts import Line
from neglectweb.scans.light import bare_paper, darkness, pieces
from neglectweb.scans.refusal import RefusalError
from neglectweb.scans.shades import MAX_THRESHOLD, Shades

SCALE = 6  # pixels in a millimetre
HALF_WIDTH, HALF_HEIGHT = 90, 14  # mm
X = (np.arange(2 * HALF_WIDTH * SCALE) + 0.5) / SCALE - HALF_WIDTH  # of each column, in mm
Y = (np.arange(2 * HALF_HEIGHT * SCALE) + 0.5) / SCALE - HALF_HEIGHT


def level(strip: np.ndarray, line: Line) -> np.ndarray:
    """Shift each column so that the line, bowed by curl, runs straight along the middle."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    dark = darkness(grey, bare_paper(grey, 3 * SCALE))
    dark = cv2.morphologyEx(dark, cv2.MORPH_OPEN, np.ones((1, 6 * SCALE + 1)))  # without the marks
    dark = cv2.GaussianBlur(dark, (0, 0), SCALE / 3)
    columns = np.flatnonzero(_between(line.left + 3, line.right - 3))
    rows = dark[:, columns].argmax(0)
    on = np.abs(rows - np.median(rows)) < 4 * SCALE
    for tolerance in (SCALE, SCALE / 2, SCALE / 3):
        if on.mean() < 0.5:
            raise RefusalError("covered")
        curve = np.polynomial.Polynomial.fit(columns[on], rows[on], 4)
        on = np.abs(curve(columns) - rows) < tolerance
    x, y = np.meshgrid(*(np.arange(len(axis), dtype=np.float32) for axis in (X, Y)))
    y += curve(x[0].clip(columns[0], columns[-1])) - (len(Y) - 1) / 2
    return cv2.remap(strip, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def measure(strip: np.ndarray, line: Line) -> tuple[tuple[float, float], list[float]]:
    """The ends of the line and its marks, in mm from the middle of a levelled strip."""
    shades = Shades(strip, np.outer(np.abs(Y) > 1.4, np.ones(len(X), bool)))
    ends = _ends(shades.grey[np.abs(Y) < 0.3].mean(0), line)
    on_line = _between(*ends)
    across = np.median(shades.grey[:, on_line], axis=1)
    pen, _, threshold = shades.beyond(np.outer(np.maximum(across, 0), on_line).astype(np.float32))
    if np.median(threshold) > MAX_THRESHOLD:
        raise RefusalError("too_poor")
    beside = np.abs(Y) > 0.1 + np.abs(Y[(across > 0.15) & (np.abs(Y) < 2)]).max(initial=0.5)
    # The edge of the line is never quite where it is expected.
    threshold = np.maximum(threshold, 1.2 * np.abs(np.gradient(across))[:, None])
    pen -= np.maximum(cv2.morphologyEx(pen, cv2.MORPH_OPEN, np.ones((1, 9 * SCALE))), 0)
    pen *= np.outer(beside, _between(ends[0] - 1, ends[1] + 1)) / threshold
    strokes = list(_strokes(pen, int((~beside).sum())))
    # A stroke right across the line outweighs smudges beside it.
    weights = [ink.sum() * (1 if y.min() < 0 < y.max() else 0.25) for _, y, ink in strokes]
    real = [s for s, weight in zip(strokes, weights, strict=True) if weight > 0.15 * max(weights)]
    return ends, sorted(x for stroke in real for x in _crossings(*stroke))


def _between(left: float, right: float) -> np.ndarray:
    return (left < X) & (right > X)


def _ends(profile: np.ndarray, line: Line) -> tuple[float, float]:
    """Where the line's darkness falls by half. Any break or fading means that it is covered."""
    full = np.median(profile[_between(line.left, line.right)])
    if full < 0.25:
        raise RefusalError("too_poor")
    ends = []
    for outward, printed in ((-1, line.left), (1, line.right)):
        x, dark = X[::outward][len(X) // 2 :], profile[::outward][len(X) // 2 :]
        past = int(np.argmax(dark < full / 2))
        if abs(x[past] - printed) > 4 or dark[: past - SCALE].min() < 0.65 * full:
            raise RefusalError("covered")
        ends.append(float(np.interp(full / 2, dark[[past, past - 1]], x[[past, past - 1]])))
    return ends[0], ends[1]


def _strokes(pen: np.ndarray, gap: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """The x, y and ink of each mark's pixels. Its pieces are joined across the line's `gap`."""
    count, labels, _ = pieces(pen > 0.55)
    ink = (np.bincount(labels[pen > 0.85], minlength=count) >= 5).view(np.uint8)[labels]
    count, labels, _ = pieces(cv2.dilate(ink, np.ones((gap + SCALE, 2 * SCALE), np.uint8)))
    for label in range(1, count):
        rows, columns = np.nonzero((labels == label) & (ink > 0))
        if np.abs(Y[rows]).min() < 3.5 and len(np.unique(rows)) > 1.2 * SCALE:
            yield X[columns], Y[rows], pen[rows, columns]


def _crossings(x: np.ndarray, y: np.ndarray, ink: np.ndarray) -> list[float]:
    """Where a mark meets the line. For a scribble or two strokes, the first and last such place."""
    away = np.abs(y) - np.abs(y).min()
    if np.ptp(x[away < 0.3]) > 12:
        return [x.min(), x.max()]
    arms = [_arms(x[side], y[side], ink[side]) for side in (y < 0, y > 0) if side.any()]
    if all(len(side) <= 1 for side in arms):
        near = away < (1.0 if len(arms) == 2 else 3)
        return [_meeting(x[near], y[near], ink[near])]
    # The arms of a cross close in on one place, where two strokes stay apart.
    places = [place for side in arms for place in side]
    return [min(places), max(places)] if np.ptp(places) > 2.5 else [float(np.mean(places))]


def _arms(x: np.ndarray, y: np.ndarray, ink: np.ndarray) -> list[float]:
    """On one side of the line: where the stroke, or each of two, would meet it."""
    away = np.abs(y) - np.abs(y).min()
    rows = np.unique(y[away < 2.2])
    forked = [row for row in rows if np.diff(x[y == row]).max(initial=0) > 1.5 / SCALE]
    if len(forked) < 4:
        near = away < 1.5
        return [_meeting(x[near], y[near], ink[near])] if len(rows) >= 4 else []
    forked = sorted(forked, key=abs)[:9]
    left = np.zeros(len(x), bool)
    for row in forked:
        left |= (y == row) & (x <= x[y == row][np.diff(x[y == row]).argmax()])
    right = np.isin(y, forked) & ~left
    return [_meeting(x[arm], y[arm], ink[arm]) for arm in (left, right)]


def _meeting(x: np.ndarray, y: np.ndarray, ink: np.ndarray) -> float:
    """Follow the middle of the ink from row to row, on to the line."""
    rows, row = np.unique(y, return_inverse=True)
    weight = np.bincount(row, ink)
    middles = np.bincount(row, ink * x) / weight
    if len(rows) < 3:
        return float(middles.mean())
    return float(np.polyfit(rows, middles, 1, w=np.minimum(weight, np.median(weight)))[1])
