"""Telling ink from paper, shadow and noise in a straightened picture of about 6 pixels a mm."""

import cv2
import numpy as np

from neglectweb.scans.blank import MM
from neglectweb.scans.light import bare_paper, darkness, shrink, square

SMOOTHING = 0.9  # pixels: about half the width of a pen
FAINTEST = 0.028  # darkness below which nothing counts as ink, however clean the picture
WIDEST_PEN = 2.4 * MM  # for grey ink; black or coloured ink may be twice as wide
MAX_THRESHOLD = 0.13  # a pencil line is little darker than this
MIN_PX_PER_MM = 2.4  # in the photograph


class Shades:
    """`bare` is where nothing is printed, and `widest` the width of the most solid print."""

    def __init__(self, straight: np.ndarray, bare: np.ndarray, widest: float = 0) -> None:
        # Cameras sharpen, which leaves a halo around print that is brighter than any paper.
        unhaloed = cv2.bitwise_and(straight, straight, mask=bare.astype(np.uint8))
        paper = bare_paper(unhaloed, max(widest + 5 * MM, 13 * MM))
        self.bare = bare
        self.brightness = _smooth(np.add.reduce(cv2.split(straight), dtype=np.float32) / 3)
        self.step = 1 / np.maximum(paper[..., 1], 8).astype(np.float32)  # one grey level
        self.grey, darkest = _mean_and_darkest(straight, paper)
        # On coloured paper, or in warm light, the dimmest channel is the noisiest.
        dimmest = np.maximum(np.minimum(paper[..., 0], paper[..., 2]), 8)
        noise = 6 * np.maximum(self.step, np.float32(1) / dimmest)
        self.tint = np.maximum(darkest - self.grey - 0.02 - noise, 0)
        self.grey -= np.median(self.grey[::4, ::4][bare[::4, ::4]])

    def beyond(self, expected: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Darkness that print does not explain, narrow and broad, and the noise threshold."""
        excess = self.grey - expected + self.tint
        narrow = excess - _broad(excess)
        threshold = np.maximum(4.5 * _noise(narrow, self.bare), np.maximum(FAINTEST, 5 * self.step))

        # Grey ink has lighter paper close by on both sides. The edge of a shadow has not.
        unprinted = expected < 0.15
        beside = cv2.morphologyEx(self.brightness * unprinted, cv2.MORPH_CLOSE, square(WIDEST_PEN))
        ridge = 1 - self.brightness / np.maximum(beside, 8) + self.tint
        ridge += 3 * np.maximum(narrow - 0.45, 0)  # unless it is darker than any shadow
        np.copyto(ridge, narrow, where=~unprinted)  # solid print has no paper beside it
        np.minimum(narrow, ridge, out=narrow)
        return narrow, np.subtract(excess, narrow, out=excess), threshold


def _smooth(picture: np.ndarray) -> np.ndarray:
    return cv2.GaussianBlur(picture, (0, 0), SMOOTHING)


def _mean_and_darkest(straight: np.ndarray, paper: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Yellow ink is dark only in the blue channel, and red ink only outside the red one."""
    red, green, blue = map(darkness, cv2.split(straight), cv2.split(paper))
    return _smooth((red + green + blue) / 3), _smooth(cv2.max(cv2.max(red, green), blue))


def _broad(excess: np.ndarray) -> np.ndarray:
    """Whatever is broader than a pen: a shadow, a stain or an object.

    A median follows faint shading best, but would swallow a bold scribble; an opening would not.
    """
    small = cv2.convertScaleAbs(shrink(excess, 1 / 3) + 0.2, alpha=212)
    opened = cv2.morphologyEx(cv2.blur(small, (3, 3)), cv2.MORPH_OPEN, square(1.5 * MM))
    broad = cv2.min(cv2.medianBlur(small, int(1.5 * MM) | 1), cv2.add(opened, 7))
    return np.maximum(cv2.resize(broad / np.float32(212) - 0.2, excess.shape[::-1]), 0)


def _noise(excess: np.ndarray, bare: np.ndarray) -> np.ndarray:
    """The SD on bare paper, which is greater in shadow. Ink only darkens, so it is left out."""
    level = cv2.medianBlur(excess[::8, ::8].copy(), 5)
    dips = np.minimum(excess[::2, ::2] - cv2.resize(level, excess[::2, ::2].shape[::-1]), 0)
    weight = (bare[::2, ::2] & (dips < 0)).astype(np.float32)
    total, count = (
        cv2.GaussianBlur(shrink(p, 1 / 15), (0, 0), 1.5) for p in (-dips * weight, weight)
    )
    return cv2.resize(1.25 * total / (count + 1e-3), excess.shape[::-1])
