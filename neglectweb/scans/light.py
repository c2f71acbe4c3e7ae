"""Taking the lighting out of a picture."""

import cv2
import numpy as np


def shrink(picture: np.ndarray, scale: float) -> np.ndarray:
    size = np.maximum(np.rint(np.array(picture.shape[1::-1]) * scale), 1).astype(int)
    how = cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR
    return cv2.resize(picture, size.tolist(), interpolation=how)


def square(side: float) -> np.ndarray:
    return np.ones((int(side) | 1,) * 2, np.uint8)


def disc(diameter: float) -> np.ndarray:
    return cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(diameter) | 1,) * 2)


def pieces(mask: np.ndarray) -> tuple[int, np.ndarray, np.ndarray]:
    """The number of connected pieces, each pixel's piece, and each piece's box and area.

    Piece 0 is the background.
    """
    return cv2.connectedComponentsWithStats(mask.view(np.uint8))[:3]


def bare_paper(picture: np.ndarray, widest: float) -> np.ndarray:
    """The picture without whatever is dark and under `widest` pixels across.

    A closing keeps the edge of a shadow sharp, where a blur would leave a false line along it.
    """
    small = cv2.blur(shrink(picture, 0.5), (3, 3))
    closed = cv2.morphologyEx(small, cv2.MORPH_CLOSE, square(widest / 2))
    return cv2.resize(closed, picture.shape[1::-1])


def darkness(picture: np.ndarray, paper: np.ndarray) -> np.ndarray:
    """0 on bare paper and 1 on black."""
    return 1 - cv2.divide(picture, cv2.max(paper, 8), dtype=cv2.CV_32F)
