"""The coded squares in the corners of our own forms."""

from typing import NamedTuple

import cv2
import numpy as np

from neglectweb.printing.forms import Form, read_corner_ids
from neglectweb.scans.light import shrink
from neglectweb.scans.refusal import RefusalError

Corners = dict[int, np.ndarray]  # a square's id, and its four points clockwise from its top left


class KnownPage(NamedTuple):
    form: Form
    page: int
    corners: Corners


def find_corners(grey: np.ndarray) -> Corners:
    """Three or four of the squares, or none: fewer cannot name a form."""
    for longest in (1400, 2400):
        scale = min(1, longest / max(grey.shape))
        small = shrink(grey, scale)
        found = _detect(small)
        if len(found) >= 3:
            return {id_: (points + 0.5) / scale - 0.5 for id_, points in found.items()}
        if not found:
            break
    return {}


def identify(grey: np.ndarray) -> KnownPage | None:
    """Which of our forms the picture shows, and which page. A mirror image is refused."""
    corners = find_corners(grey)
    try:
        return KnownPage(*read_corner_ids(corners), corners)
    except ValueError:
        refuse_mirrored(grey)
        return None


def refuse_mirrored(grey: np.ndarray) -> None:
    """For a picture in which no corners were found: they may be back to front."""
    if find_corners(cv2.flip(grey, 1)):
        raise RefusalError("mirrored")


def _detect(grey: np.ndarray) -> Corners:
    settings = cv2.aruco.DetectorParameters()
    settings.adaptiveThreshWinSizeMin = 15
    settings.adaptiveThreshWinSizeMax = 35
    settings.adaptiveThreshWinSizeStep = 20
    settings.minMarkerPerimeterRate = 0.04
    settings.perspectiveRemovePixelPerCell = 8
    settings.perspectiveRemoveIgnoredMarginPerCell = 0.25
    codes = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_1000)
    squares, ids, _ = cv2.aruco.ArucoDetector(codes, settings).detectMarkers(grey)
    if ids is None:
        return {}
    return {int(i): points.reshape(4, 2) for i, points in zip(ids.ravel(), squares, strict=True)}
