"""Measuring the marks on photographed pages of our own bisection forms."""

from collections.abc import Iterable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from neglectweb.layouts import Line
from neglectweb.printing import page as place
from neglectweb.printing.forms import Form
from neglectweb.scans.constellation import project
from neglectweb.scans.corners import identify
from neglectweb.scans.light import bare_paper, darkness, square
from neglectweb.scans.refusal import RefusalError

SCALE = 8  # pixels in a millimetre of a straightened strip
HALF_WIDTH, HALF_HEIGHT = 95, 14  # of the strip around the line, in mm
MIN_PX_PER_MM = 2.4
MAX_THRESHOLD = 0.13


@dataclass(frozen=True)
class LineReading:
    """`marks` are in mm from the line's left end. There is just one, if all went well."""

    form: Form
    page: int
    marks: tuple[float, ...]
    strip: Image.Image


@dataclass(frozen=True)
class Protocol:
    """A reading for each line that has exactly one mark, and a reason for each of the others."""

    readings: dict[int, float]  # by the line's index
    problems: dict[int, str]
    missing: list[int]  # page numbers
    repeated: list[int]


def read_line(photo: Image.Image) -> LineReading:
    """Find the marks on one page, or raise RefusalError."""
    colour = np.asarray(photo)
    found = identify(cv2.cvtColor(colour, cv2.COLOR_RGB2GRAY))
    if found is None:
        raise RefusalError("no_corners")
    form, page, corners = found
    if form.kind != "bisection":
        raise RefusalError("other_form")
    square_mm = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) * place.CORNER_SIZE / 2
    printed = dict(zip(form.corner_ids(page), place.CORNER_MARKS, strict=True))
    on_page = np.vstack([square_mm + printed[id_] for id_ in corners])
    homography = cv2.findHomography(on_page, np.vstack(list(corners.values())))[0]
    if np.hypot(*np.subtract(*project(homography, np.array([(0, 0), (1, 0)])))) < MIN_PX_PER_MM:
        raise RefusalError("too_poor")

    line = form.lines[page - 1]
    strip, in_view = _patch(colour, homography, (0, 0), (HALF_WIDTH, HALF_HEIGHT))
    if not in_view:
        raise RefusalError("cut_off")
    strip = _level(strip, line)
    dark = cv2.GaussianBlur(darkness(strip, bare_paper(strip, 7 * SCALE)).max(2), None, 1.0)
    ends = _ends(dark, line)
    marks = _marks(dark, ends)

    # Curl moves things sideways: by how much shows in the ticks, and at the line's own ends.
    x, shift = _curl(colour, homography)
    unbent = np.array([*ends, *marks])
    unbent -= np.polyval(np.polyfit(x, shift, min(4, len(x) - 2)), unbent) if len(x) > 3 else 0
    along = (unbent[2:] - unbent[0]) / (unbent[1] - unbent[0])
    readings = np.round(np.clip(along, 0, 1) * (line.right - line.left), 1)
    return LineReading(form, page, tuple(readings.tolist()), Image.fromarray(strip))


def collate(form: Form, pages: Iterable[tuple[int, tuple[float, ...]]]) -> Protocol:
    """Put together the marks of numbered pages, which may be in any order."""
    copies: list[list[tuple[float, ...]]] = [[] for _ in form.lines]
    for page, marks in pages:
        copies[page - 1].append(marks)
    readings, problems = {}, {}
    for index, found in enumerate(copies):
        every = sorted(mark for marks in found for mark in marks)
        listed = " and ".join(f"{mark:g}" for mark in every)
        if not found:
            problems[index] = "This page is missing"
        elif not every:
            problems[index] = "No mark was found"
        elif all(len(marks) == 1 for marks in found) and every[-1] - every[0] <= 1:
            readings[index] = round(float(np.median(every)), 1)
        elif len(found) > 1:
            problems[index] = f"This page was sent {len(found)} times, with marks at {listed} mm"
        else:
            problems[index] = f"There is more than one mark: at {listed} mm"
    return Protocol(
        readings,
        problems,
        missing=[page for page, found in enumerate(copies, 1) if not found],
        repeated=[page for page, found in enumerate(copies, 1) if len(found) > 1],
    )


def _patch(
    photo: np.ndarray, homography: np.ndarray, centre: tuple[float, float], half: tuple[int, int]
) -> tuple[np.ndarray, bool]:
    """A straightened rectangle of the page, and whether all of it is in the picture."""
    left, top = np.subtract(centre, half) + 0.5 / SCALE
    to_photo = homography @ [[1 / SCALE, 0, left], [0, 1 / SCALE, top], [0, 0, 1]]
    width, height = (2 * SCALE * side for side in half)
    corners = project(to_photo, np.array([(0, 0), (width, 0), (0, height), (width, height)]))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    patch = cv2.warpPerspective(photo, to_photo, (width, height), None, flags, cv2.BORDER_REPLICATE)
    return patch, bool(((corners >= 0) & (corners < photo.shape[1::-1])).all())


def _millimetres(pixels: np.ndarray, half: float) -> np.ndarray:
    return (pixels + 0.5) / SCALE - half


def _columns(left: float, right: float) -> np.ndarray:
    return np.arange(round((left + HALF_WIDTH) * SCALE), round((right + HALF_WIDTH) * SCALE))


def _level(strip: np.ndarray, line: Line) -> np.ndarray:
    """Shift each column so that the line, bowed by curl, runs straight along the middle."""
    grey = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY)
    dark = cv2.GaussianBlur(darkness(grey, bare_paper(grey, 3 * SCALE)), None, SCALE / 3)
    columns = _columns(line.left + 3, line.right - 3)
    rows = dark[:, columns].argmax(0)
    on = np.abs(rows - np.median(rows)) < 4 * SCALE
    for tolerance in (SCALE, SCALE / 2, SCALE / 3):
        if on.mean() < 0.5:
            raise RefusalError("covered")
        curve = np.polynomial.Polynomial.fit(columns[on], rows[on], 4)
        on = np.abs(curve(columns) - rows) < tolerance
    x, y = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in strip.shape[1::-1]))
    y += curve(x[0].clip(columns[0], columns[-1])) - (len(strip) - 1) / 2
    return cv2.remap(strip, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _ends(dark: np.ndarray, line: Line) -> tuple[float, float]:
    """Where the line starts and stops in the strip. Any break in it means that it is covered."""
    middle = len(dark) // 2
    profile = dark[middle - 2 : middle + 2].mean(0)
    level = np.median(profile[_columns(line.left, line.right)])
    if level < 0.25:
        raise RefusalError("too_poor")
    inked = np.flatnonzero(profile < level / 2)
    centre = HALF_WIDTH * SCALE
    before, after = (
        inked[inked < centre].max(initial=0),
        inked[inked > centre].min(initial=2 * centre),
    )
    left, right = _millimetres(np.array([before + 0.5, after - 0.5]), HALF_WIDTH)
    if max(abs(left - line.left), abs(right - line.right)) > 5:
        raise RefusalError("covered")
    if profile[before + SCALE : after - SCALE].min() < 0.65 * level:  # glare
        raise RefusalError("covered")
    return left, right


def _marks(dark: np.ndarray, ends: tuple[float, float]) -> list[float]:
    """Where each stroke meets the line, in mm from the middle of the strip."""
    columns = _columns(*ends)
    y = _millimetres(np.arange(len(dark)), HALF_HEIGHT)
    across = np.median(dark[:, columns], axis=1)
    beside = np.abs(y) > 0.2 + np.abs(y[(across > np.median(across) + 0.12) & (abs(y) < 3)]).max()
    pen = dark[:, columns] - across[:, None]
    pen -= cv2.blur(cv2.morphologyEx(pen, cv2.MORPH_OPEN, square(4 * SCALE)), (9, 9))
    pen -= np.median(pen[::2, ::4])
    below = np.minimum(pen[beside], 0)
    noise = cv2.blur(np.sqrt(2 * (below**2).mean(0))[None], (8 * SCALE, 1))[0]
    threshold = np.maximum(5 * noise, 0.04)
    if np.median(threshold) > MAX_THRESHOLD:
        raise RefusalError("too_poor")
    pen *= beside[:, None]

    # The halves of a stroke, and the arms of a cross, are joined across the line.
    ink = (pen > 0.6 * threshold).astype(np.uint8)
    gap = int((~beside).sum())
    count, labels = cv2.connectedComponents(cv2.dilate(ink, np.ones((gap + 5, 9), np.uint8)))
    labels *= ink
    strong = np.bincount(labels[pen > threshold], minlength=count)
    pieces = []
    for label in np.flatnonzero(strong[1:] >= 10) + 1:
        rows, at = np.nonzero(labels == label)
        if np.abs(y[rows]).min() < 3.5 and np.ptp(y[rows]) > 1.2:
            pieces.append((_millimetres(columns[at], HALF_WIDTH), y[rows], pen[rows, at]))
    pieces.sort(key=lambda piece: piece[0].mean())
    joined = pieces[:1]
    for piece in pieces[1:]:
        one_sided = all(p[1].min() * p[1].max() > 0 for p in (piece, joined[-1]))
        if (
            one_sided
            and piece[1][0] * joined[-1][1][0] < 0
            and piece[0].min() - joined[-1][0].max() < 4
        ):
            joined[-1] = tuple(np.concatenate(pair) for pair in zip(joined[-1], piece, strict=True))  # type: ignore[assignment]
        else:
            joined.append(piece)
    boldest = max((piece[2].sum() for piece in joined), default=0)
    return [x for p in joined if p[2].sum() > 0.08 * boldest for x in _crossings(*p)]


def _crossings(x: np.ndarray, y: np.ndarray, ink: np.ndarray) -> list[float]:
    """Follow the middle of the ink in the rows nearest the line, to where it meets the line."""
    near = np.abs(y) < np.abs(y).min() + 1.5
    if not (y[near].min() < 0 < y[near].max()):
        near = np.abs(y) < np.abs(y).min() + 3
    rows, row = np.unique(y[near], return_inverse=True)
    weight = np.bincount(row, ink[near])
    middles = np.bincount(row, ink[near] * x[near]) / weight
    crossing = np.polyfit(rows, middles, 1, w=np.minimum(weight, np.median(weight)))[1]
    # Two strokes side by side stay apart right up to the line, where a cross closes in.
    nearest = np.sort(x[np.abs(y) < np.abs(y).min() + 0.3])
    far = x[(np.abs(y) > np.abs(y).min() + 1) & near]
    closing = len(far) > 0 and np.ptp(far) > np.ptp(nearest) + 0.8
    if np.ptp(nearest) > 12 or (not closing and np.diff(nearest).max(initial=0) > 3):
        return [nearest[0], nearest[-1]]
    return [crossing]


def _curl(photo: np.ndarray, homography: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far sideways the page seems to have moved at each pair of ticks, above and below."""
    shifts: dict[float, list[float]] = {}
    width, height = (round(side * SCALE) for side in place.TICK_SIZE)
    tick = np.pad(np.ones((height, width), np.float32), ((4, 4), (8, 8)))
    tick = cv2.GaussianBlur(tick, None, 1.5)
    for x, y in place.TICKS:
        patch = cv2.cvtColor(_patch(photo, homography, (x, y), (6, 6))[0], cv2.COLOR_RGB2GRAY)
        dark = darkness(patch, bare_paper(patch, 2 * SCALE))
        scores = cv2.matchTemplate(dark, tick, cv2.TM_CCOEFF_NORMED)
        _, best, _, (column, _) = cv2.minMaxLoc(scores)
        if best > 0.7:
            shifts.setdefault(x, []).append((column + tick.shape[1] / 2) / SCALE - 6)
    pairs = {x: np.mean(pair) for x, pair in shifts.items() if len(pair) == 2}
    pairs |= {x: 0 for x, _ in place.CORNER_MARKS}
    return np.array(list(pairs)), np.array(list(pairs.values()))
