"""What the photograph has that the blank sheet lacks, and what it lacks that the sheet has."""

from dataclasses import dataclass

import cv2
import numpy as np

from neglectweb.scans.blank import MM, Blank
from neglectweb.scans.light import disc, pieces, shrink, square
from neglectweb.scans.optics import Optics
from neglectweb.scans.shades import WIDEST_PEN, Shades


@dataclass(frozen=True)
class Ink:
    pen: np.ndarray  # each pixel's excess darkness, in units of the least that is surely not noise
    hidden: np.ndarray  # on or beside print, where a pen would not show
    by_print: np.ndarray  # where print that is slightly out of place would look like ink
    objects: np.ndarray  # dark things that lie on the page, such as a pen
    smudges: np.ndarray  # too broad for a pen: a narrow shadow, a stain, or heavy shading
    overdrawn: np.ndarray  # print that looks darker than it should, as under a stroke
    burnt: np.ndarray  # items where the page is overexposed, which erases a pale pen
    contrast: np.ndarray  # of each figure, against the usual one
    missing: np.ndarray  # the share of each figure that is not there
    threshold: float  # the darkness that is one unit of `pen`, on bare paper
    blur: float  # as the SD of a Gaussian, in mm
    bleached: bool  # pale greys were turned to white, as in a black-and-white scan


def find_ink(straight: np.ndarray, blank: Blank) -> Ink:
    shades = Shades(straight, cv2.dilate(blank.print, disc(1.6 * MM)) == 0, blank.thickest)
    shades.tint[blank.coloured] = 0
    optics = Optics(blank.print, shades.grey)
    expected = cv2.filter2D(blank.print, -1, optics.kernel())
    contrast, missing = _presence(shades.grey, expected, blank)
    expected = _fit_tones(np.maximum(_fit_locally(expected, shades.grey), 0), shades.grey)
    excess, broad, threshold = shades.beyond(expected)
    smudges = _opened((broad > np.maximum(0.1, 2 * threshold)) & (expected < 0.2), 1.5 * MM)
    overdrawn, objects = _overdrawn(excess, shades, blank), _objects(shades)
    del shades, broad
    limit, raggedness = _misfit(excess, expected)
    limit = cv2.max(threshold, limit)
    solid = _opened(expected >= 0.15, WIDEST_PEN)  # whose toner is too uneven to show a pen
    pen = excess / limit * ~(objects | solid)
    edge = round(1.2 * MM)  # the page's own edge, and the desk
    pen[:edge] = pen[-edge:] = pen[:, :edge] = pen[:, -edge:] = 0
    ghosts = _ghosts(pen, blank)
    return Ink(
        pen=pen / ghosts,
        hidden=(expected > 0.2) | (limit > np.maximum(0.08, 1.5 * threshold)),
        by_print=cv2.dilate((blank.labels >= 0).view(np.uint8), disc(2.2 * MM)).view(bool),
        objects=objects,
        smudges=smudges,
        overdrawn=overdrawn,
        burnt=_burnt(straight, blank),
        contrast=contrast,
        missing=missing,
        threshold=ghosts * float(np.median(threshold[::16, ::16])),
        blur=optics.blur() / MM,
        bleached=raggedness > 0.025 and bool(np.median(straight[::8, ::8]) == 255),
    )


def _opened(mask: np.ndarray, narrowest: float) -> np.ndarray:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, square(narrowest)).view(bool)


def _objects(shades: Shades) -> np.ndarray:
    """Solid, dark and too large to be a figure that the patient has blacked out."""
    solid = _opened(shades.grey + shades.tint > 0.5, 4 * MM)
    count, labels, stats = pieces(solid)
    unprinted = np.bincount(labels[solid & shades.bare], minlength=count)
    large = (stats[:, 2:4].max(1) > 30 * MM) & (unprinted > 150 * MM**2)
    return cv2.dilate(large.view(np.uint8)[labels], square(2 * MM)).view(bool)


def _burnt(straight: np.ndarray, blank: Blank) -> np.ndarray:
    """A scanner whitens the whole page alike, and then the marks show how the pen fares."""
    around = [straight[blank.window(figure, 3 * MM)][::3, ::3].min(2) for figure in blank.items]
    paper = np.array([np.percentile(patch, 75) for patch in around])
    return (paper > 250) & (np.percentile(paper, 10) < 245)


def _ghosts(pen: np.ndarray, blank: Blank) -> float:
    """By how much to raise the threshold, if print shows through from the back or from below.

    It is known by being all over the page, on no figure and near no item.
    """
    taken = cv2.dilate((blank.labels >= 0).view(np.uint8), square(2 * MM))
    for figure in blank.items:
        taken[blank.window(figure, 6 * MM)] = 1
    count, labels, stats = pieces(pen > 0.8)
    stray = (np.bincount(labels[taken > 0], minlength=count) == 0) & (stats[:, 4] > MM**2)
    low, high = blank.centres[blank.items].min(0), blank.centres[blank.items].max(0)
    stray &= ((stats[:, :2] > low) & (stats[:, :2] < high)).all(1)
    boxes = stats[stray, None]
    holds = (boxes[..., :2] < blank.centres) & (blank.centres < boxes[..., :2] + boxes[..., 2:4])
    stray[stray] = ~holds.all(2).any(1)  # rings around distractors
    if len(np.unique(stats[stray, :2] // (35 * MM), axis=0)) < 10:
        return 1.0
    return 1.25 * float(np.percentile(pen[stray[labels]], 97))


def _overdrawn(excess: np.ndarray, shades: Shades, blank: Blank) -> np.ndarray:
    """Print that is a little out of place gains on one side what it loses on the other, so the
    difference is summed over a millimetre or two before its size is taken."""
    side = (round(1.8 * MM),) * 2
    on = blank.labels >= 0
    darker = cv2.blur((excess - shades.tint) * ~shades.bare, side)[on]
    tinted = cv2.blur(shades.tint, side)[on]
    worst = np.zeros(len(blank.centres), np.float32)
    np.maximum.at(worst, blank.labels[on], np.abs(darker) + tinted)
    usual = min(np.percentile(worst[blank.in_field], 25), 3 * np.median(np.abs(darker) + tinted))
    # Ink only darkens. Print that looks paler lies where a shadow bends.
    overdrawn = np.zeros_like(on)
    overdrawn[on] = np.maximum(darker, 0) + tinted > max(0.04, 3 * usual)
    return overdrawn


def _presence(
    seen: np.ndarray, expected: np.ndarray, blank: Blank
) -> tuple[np.ndarray, np.ndarray]:
    on = (blank.labels >= 0) & (expected > 0.02)
    figure, ratio = blank.labels[on], seen[on] / expected[on]
    usual = max(float(np.median(ratio)), 0.01) if len(ratio) else 1
    count = len(blank.centres)
    area = np.bincount(figure, minlength=count)
    total = np.bincount(figure, np.minimum(ratio / usual, 1.2), count)
    gone = np.bincount(figure, ratio < 0.3 * usual, count)
    return np.where(area, total / np.maximum(area, 1), 1), gone / np.maximum(area, 1)


def _fit_locally(expected: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Contrast and focus vary over the page: fit both by least squares in each neighbourhood."""
    softer = cv2.GaussianBlur(expected, (0, 0), 1.5) - expected
    seen = np.minimum(seen, 1.3 * expected + 0.05)  # so that marks hardly pull the fit

    def near(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(shrink(a[::2, ::2] * b[::2, ::2], 1 / 15), (0, 0), 3.5)

    ee, es, ss = near(expected, expected), near(expected, softer), near(softer, softer)
    # Where there is little print, the ridge keeps the whole page's fit.
    ridge = 0.01 * ee.mean() + 1e-9
    ey, sy = near(expected, seen) + ridge, near(softer, seen)
    ee, ss = ee + ridge, ss + 0.1 * ridge
    gain, focus = (ey * ss - sy * es) / (ee * ss - es**2), (sy * ee - ey * es) / (ee * ss - es**2)
    size = expected.shape[::-1]
    return cv2.resize(gain, size) * expected + cv2.resize(focus, size) * softer


def _fit_tones(expected: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """Toner spreads and cameras bend the scale of greys, which no blur can imitate."""
    levels = cv2.convertScaleAbs(expected, alpha=200)
    on = levels[::2, ::2] > 10
    bands, error = levels[::2, ::2][on] // 12, (seen[::2, ::2] - expected[::2, ::2])[on]
    common = np.flatnonzero(np.bincount(bands) > 100)
    usual = [np.median(error[bands == band]) for band in common]
    curve = np.interp(np.arange(256), [0, *(12 * common + 8)], [0, *usual])
    return expected + cv2.LUT(levels, curve.astype(np.float32))


def _misfit(excess: np.ndarray, expected: np.ndarray) -> tuple[np.ndarray, float]:
    """How wrong the fit can be at the edges of print, and how wrong it usually is there."""
    edge = cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, square(3))
    ringing = cv2.max(
        0.1 * cv2.dilate(expected, square(5)), 0.045 * cv2.dilate(expected, square(15))
    )
    at = edge[::2, ::2] > 0.06
    usual = np.median(np.abs(excess[::2, ::2][at]) / edge[::2, ::2][at]) if at.any() else 0
    return float(np.clip(6 * usual, 0.45, 1.2)) * edge + ringing, float(usual)
