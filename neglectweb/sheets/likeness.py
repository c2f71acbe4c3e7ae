"""Find the figures on a blank sheet that look like one example, to save tapping each of them."""

import cv2
import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]

SIZE_TOLERANCE = 0.15
SHAPE_TOLERANCE = 0.09  # of a figure's size: how far any of its ink may be from the other's
MOST_CANDIDATES = 4000


def figures_like(picture: bytes, x: float, y: float) -> list[dict[str, float]]:
    """The centre and radius of the figure at (x, y), and of all of the same size and shape."""
    grey = cv2.imdecode(np.frombuffer(picture, np.uint8), cv2.IMREAD_GRAYSCALE)
    assert grey is not None  # we encoded it
    ink = cv2.threshold(grey, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)[1]
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    corners, sizes = stats[:, :2], stats[:, 2:4]
    centres, extents = corners + sizes / 2, sizes.max(axis=1)
    # Specks and frames are not figures; nor is the paper, which has the label 0.
    figures = 1 + np.flatnonzero(
        (extents[1:] > max(grey.shape) / 300) & (extents[1:] < max(grey.shape) / 5)
    )
    if not len(figures):
        return []
    example = figures[np.hypot(*(centres[figures] - (x, y)).T).argmin()]
    extent = int(extents[example])
    if np.hypot(*(centres[example] - (x, y))) > extent:
        return []

    def cut_out(label: int) -> Mask:
        (left, top), (width, height) = corners[label], sizes[label]
        mask = np.zeros((2 * extent, 2 * extent), bool)
        row, column = extent - height // 2, extent - width // 2
        patch = labels[top : top + height, left : left + width] == label
        mask[row : row + height, column : column + width] = patch
        return mask

    model = cut_out(example)
    near_model = _near(model, extent)
    sized = np.abs(sizes[figures] - sizes[example]).max(axis=1) <= SIZE_TOLERANCE * extent
    found = []
    for label in figures[sized][:MOST_CANDIDATES]:
        mask = cut_out(label)
        if near_model[mask].all() and _near(mask, extent)[model].all():
            found.append({"x": centres[label, 0], "y": centres[label, 1], "radius": extent / 2})
    return found


def _near(mask: Mask, extent: int) -> Mask:
    distance = cv2.distanceTransform((~mask).astype(np.uint8), cv2.DIST_L2, 3)
    return distance <= max(1.5, SHAPE_TOLERANCE * extent)
