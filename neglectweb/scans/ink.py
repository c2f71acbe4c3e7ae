"""What the photograph has that the blank sheet lacks, and what it lacks that the sheet has."""

from dataclasses import dataclass

import cv2
import numpy as np

from neglectweb.scans.blank import MM, Blank
from neglectweb.scans.light import disc, shrink, square
from neglectweb.scans.shades import Shades

KERNEL = 8  # pixels: the reach of the camera's blur


@dataclass(frozen=True)
class Ink:
    pen: np.ndarray  # each pixel's excess darkness, in units of the least that is surely not noise
    hidden: np.ndarray  # on or beside print, where a pen would not show
    blots: np.ndarray  # dark and too broad for a pen: an object on the page, or a scribble
    smudges: np.ndarray  # paler: a narrow shadow, a stain, or shading with a pencil
    overdrawn: np.ndarray  # figures whose own print looks altered, as by a stroke along it
    contrast: np.ndarray  # of each figure, against the usual one
    missing: np.ndarray  # the share of each figure that is not there
    threshold: float  # the darkness that is one unit of `pen`, on bare paper
    blur: float  # the share of a fine line's contrast that the camera loses


def find_ink(straight: np.ndarray, blank: Blank) -> Ink:
    shades = Shades(straight, cv2.dilate(blank.print, disc(1.6 * MM)) == 0, blank.thickest)
    kernel = _camera_kernel(blank.print, shades.grey)
    expected = cv2.filter2D(blank.print, -1, kernel)
    contrast, missing = _presence(shades.grey, expected, blank)
    expected = np.maximum(_fit_locally(expected, shades.grey), 0)
    excess, broad, threshold = shades.beyond(expected)
    limit = cv2.max(threshold, _misfit(excess, expected))
    blots = _opened(broad > 0.3, 4 * MM)
    pen = excess / limit * ~blots
    edge = round(1.2 * MM)  # the page's own edge, and the desk
    pen[:edge] = pen[-edge:] = pen[:, :edge] = pen[:, -edge:] = 0
    return Ink(
        pen=pen,
        hidden=(expected > 0.2) | (limit > np.maximum(0.08, 1.5 * threshold)),
        blots=blots,
        smudges=_opened(broad > np.maximum(0.1, 2 * threshold), 1.5 * MM),
        overdrawn=_overdrawn(excess, shades, blank),
        contrast=contrast,
        missing=missing,
        threshold=float(np.median(threshold[::16, ::16])),
        blur=float(1 - max(kernel.sum(0).max(), kernel.sum(1).max()) / max(kernel.sum(), 1e-6)),
    )


def _opened(mask: np.ndarray, narrowest: float) -> np.ndarray:
    return cv2.morphologyEx(mask.view(np.uint8), cv2.MORPH_OPEN, square(narrowest)).view(bool)


def _overdrawn(excess: np.ndarray, shades: Shades, blank: Blank) -> np.ndarray:
    """Print that is a little out of place gains on one side what it loses on the other, so the
    difference is summed over a millimetre or two before its size is taken."""
    side = (round(1.8 * MM),) * 2
    difference = np.abs(cv2.blur((excess - shades.tint) * ~shades.bare, side))
    difference += cv2.blur(shades.tint, side)
    on = blank.labels >= 0
    worst = np.zeros(len(blank.centres), np.float32)
    np.maximum.at(worst, blank.labels[on], difference[on])
    usual = min(np.percentile(worst[blank.in_field], 25), 3 * np.median(difference[on]))
    return worst > max(0.04, 3 * usual)


def _camera_kernel(printed: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """The filter that best turns the print into the photograph: blur, shake and sharpening."""
    side = 256
    power, cross = np.zeros((side, side)), np.zeros((side, side), complex)
    taper = cv2.createHanningWindow((side, side), cv2.CV_32F) ** 0.5
    seen = seen * (cv2.dilate(printed, square(2 * KERNEL)) > 0)
    for y in range(0, printed.shape[0] - side + 1, side):
        for x in range(0, printed.shape[1] - side + 1, side):
            a, b = (
                cv2.dft(p[y : y + side, x : x + side] * taper, flags=cv2.DFT_COMPLEX_OUTPUT).view(
                    np.complex64
                )[..., 0]
                for p in (printed, seen)
            )
            power += np.abs(a) ** 2
            cross += a.conj() * b
    spread = np.fft.fftshift(np.fft.ifft2(cross / (power + 0.01 * power.mean() + 1e-9)).real)
    near = slice(side // 2 - KERNEL, side // 2 + KERNEL + 1)
    kernel = spread[near, near][::-1, ::-1].astype(np.float32)
    # The marks themselves lie around the figures, and would pass for a faint halo.
    rim = np.concatenate([kernel[0], kernel[-1], kernel[:, 0], kernel[:, -1]])
    return (kernel - rim.mean()) * disc(2 * KERNEL)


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
    softer = cv2.GaussianBlur(expected, None, 1.5) - expected
    seen = np.minimum(seen, 1.3 * expected + 0.05)  # so that marks hardly pull the fit

    def near(a: np.ndarray, b: np.ndarray) -> np.ndarray:
        return cv2.GaussianBlur(shrink(a[::2, ::2] * b[::2, ::2], 1 / 15), None, 3.5)

    ee, es, ss = near(expected, expected), near(expected, softer), near(softer, softer)
    # Where there is little print, the ridge keeps the whole page's fit.
    ridge = 0.01 * ee.mean() + 1e-9
    ey, sy = near(expected, seen) + ridge, near(softer, seen)
    ee, ss = ee + ridge, ss + 0.1 * ridge
    gain, focus = (ey * ss - sy * es) / (ee * ss - es**2), (sy * ee - ey * es) / (ee * ss - es**2)
    size = expected.shape[::-1]
    return cv2.resize(gain, size) * expected + cv2.resize(focus, size) * softer


def _misfit(excess: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """How wrong the fit can be at the edges of print, learnt from this picture's own edges."""
    edge = cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, square(3))
    ringing = cv2.max(
        0.1 * cv2.dilate(expected, square(5)), 0.045 * cv2.dilate(expected, square(15))
    )
    at = edge[::2, ::2] > 0.06
    usual = np.median(np.abs(excess[::2, ::2][at]) / edge[::2, ::2][at]) if at.any() else 0
    return float(np.clip(6 * usual, 0.45, 1.2)) * edge + ringing
