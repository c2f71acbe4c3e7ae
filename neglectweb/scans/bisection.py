"""Measuring the marks on photographed pages of our own bisection forms."""

import cv2
import numpy as np
from PIL import Image

from neglectweb.printing import page as place
from neglectweb.scans.constellation import project
from neglectweb.scans.corners import KnownPage
from neglectweb.scans.light import bare_paper, darkness
from neglectweb.scans.refusal import RefusalError
from neglectweb.scans.shades import MIN_PX_PER_MM
from neglectweb.scans.strip import HALF_HEIGHT, HALF_WIDTH, SCALE, level, measure


def read_line(photo: Image.Image, known: KnownPage) -> tuple[list[float], Image.Image]:
    """The marks in mm from the line's left end, and a straightened strip along the line.

    There is just one mark, if all went well. Raises RefusalError.
    """
    colour = np.asarray(photo)
    form, page, corners = known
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
    strip = level(strip, line)
    ends, marks = measure(strip, line)

    # Curl moves things sideways: by how much shows in the ticks, and at the line's own ends.
    x, shift = _curl(colour, homography)
    unbent = np.array([*ends, *marks])
    unbent -= np.polyval(np.polyfit(x, shift, min(4, len(x) - 2)), unbent) if len(x) > 3 else 0
    along = (unbent[2:] - unbent[0]) / (unbent[1] - unbent[0])
    readings = np.round(np.clip(along, 0, 1) * (line.right - line.left), 1)
    reach = (
        HALF_WIDTH - max(abs(end) for one in form.lines for end in (one.left, one.right))
    ) * SCALE
    return readings.tolist(), Image.fromarray(
        strip[5 * SCALE : -5 * SCALE, round(reach) : -round(reach)]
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


def _curl(photo: np.ndarray, homography: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """How far sideways the page seems to have moved at each pair of ticks, above and below."""
    shifts: dict[float, list[float]] = {}
    width, height = (round(side * SCALE) for side in place.TICK_SIZE)
    bar = np.pad(np.ones((height, width), np.float32), ((3, 3), (6, 6)))
    tick = cv2.GaussianBlur(bar, (0, 0), 1.1)
    for x, y in place.TICKS:
        patch = cv2.cvtColor(_patch(photo, homography, (x, y), (6, 6))[0], cv2.COLOR_RGB2GRAY)
        dark = darkness(patch, bare_paper(patch, 2 * SCALE))
        _, best, _, (column, _) = cv2.minMaxLoc(cv2.matchTemplate(dark, tick, cv2.TM_CCOEFF))
        if best > 0.35 * tick.var() * tick.size:  # as black as a tick: the small print is grey
            shifts.setdefault(x, []).append((column + tick.shape[1] / 2) / SCALE - 6)
    pairs = {x: sum(pair) / 2 for x, pair in shifts.items() if len(pair) == 2}
    pairs |= {x: 0.0 for x, _ in place.CORNER_MARKS}
    return np.array(list(pairs)), np.array(list(pairs.values()))
