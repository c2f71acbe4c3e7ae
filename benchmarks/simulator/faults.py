"""Pictures that must be refused."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.random import Generator

from benchmarks.simulator.camera import Shot
from benchmarks.simulator.sheets import Sheet, photograph_page

# Each fault, and the reason that it should be given.
FAULTS = {
    "mirror image": "mirrored",
    "cut off": "cut_off",
    "hand": "covered",
    "pen on the page": "covered",
    "glare": "covered",
    "out of focus": "too_poor",
}


def spoilt(rng: Generator, page: np.ndarray, sheet: Sheet, shot: Shot, fault: str) -> bytes:
    """A photograph in which the fault hides at least one target."""
    page = page.copy()
    height, width = page.shape[:2]
    mm, scale = width / 297, width / sheet.layout.width
    item = sheet.layout.items[rng.integers(len(sheet.layout.items))]
    x, y = round(item.x * scale), round(item.y * scale)
    if fault == "mirror image":
        page = cv2.flip(page, int(rng.integers(2)))
    elif fault == "hand":
        skin = [(228, 178, 150), (110, 72, 52)][rng.integers(2)]
        cv2.line(page, (x, y), (x + width // 8, height), skin, round(rng.uniform(18, 60) * mm))
    elif fault == "pen on the page":
        half = np.rint(70 * mm * np.array([np.cos(a := rng.uniform(0, 7)), np.sin(a)])).astype(int)
        cv2.line(page, np.subtract((x, y), half), np.add((x, y), half), (25, 30, 60), round(9 * mm))
    elif fault == "glare":
        rows, columns = np.ogrid[:height, :width]
        glow = np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (rng.uniform(20, 50) * mm) ** 2)
        page = cv2.add(page, cv2.merge([(255 * glow).astype(np.uint8)] * 3))
    elif fault == "out of focus":
        shot = replace(shot, blur=rng.uniform(0.9, 1.5))
    elif fault == "cut off":
        shot = replace(
            shot, flatbed=False, fill=0.95, aim=rng.choice([-1, 1]) * rng.uniform(0.2, 0.4)
        )
    return photograph_page(rng, page, shot)
