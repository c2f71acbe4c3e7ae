"""A patient's hand: pens, and the marks that they leave on a page. Lengths are in mm."""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator


@dataclass(frozen=True)
class Pen:
    name: str
    colour: tuple[int, int, int]
    width: float
    grain: float = 0.1  # how unevenly it covers the paper
    tremor: float = 0.15


TUNING_PENS = (
    Pen("pencil", (125, 125, 130), 0.45, grain=0.35),
    Pen("hard pencil", (165, 165, 168), 0.35, grain=0.3),
    Pen("black ballpoint", (35, 35, 45), 0.35, grain=0.2),
    Pen("blue ballpoint", (40, 60, 165), 0.4, grain=0.2, tremor=0.3),
    Pen("red felt tip", (215, 45, 50), 0.9),
    Pen("black marker", (20, 20, 20), 1.1, grain=0.0),
    Pen("yellow highlighter", (250, 240, 90), 2.5),
)
SHAPES = ("stroke", "cross", "ring", "tick")
# Kept for the validation: the reader was never adjusted to these.
HELD_OUT_PENS = (
    Pen("teal gel pen", (15, 125, 130), 0.55, grain=0.05),
    Pen("carpenter's pencil", (105, 100, 98), 0.9, grain=0.45),
    Pen("light drafting pencil", (150, 150, 152), 0.3, grain=0.3),
    Pen("brown felt tip", (115, 70, 40), 1.4),
    Pen("shaky navy fineliner", (20, 25, 70), 0.4, tremor=0.45),
    Pen("lime crayon", (140, 200, 70), 1.1, grain=0.45),
    Pen("fading red ballpoint", (215, 110, 115), 0.35, grain=0.4, tremor=0.25),
    Pen("blue highlighter", (140, 210, 250), 2.0),
)
HELD_OUT_SHAPES = (*SHAPES, "zigzag")


def _line(rng: Generator, start: complex, end: complex) -> np.ndarray:
    t = np.linspace(0, 1, 24)
    return start + (end - start) * (t + 1j * rng.normal(0, 0.12) * t * (1 - t))


def paths(
    rng: Generator,
    shape: str,
    centre: complex,
    radius: float,
    across: float | None = None,
    wobble: float = 0.35,
) -> list[np.ndarray]:
    """One mark on a figure, as paths of x + iy. `across` is the direction that crosses a line."""
    centre += complex(*rng.normal(0, min(0.25 + 0.1 * radius, 1.0), 2))
    if shape == "ring":
        turn = rng.uniform(0, 7) + np.linspace(0, 2 * np.pi * rng.uniform(0.85, 1.15), 60)
        size = (radius * rng.uniform(1.05, 1.4) + rng.uniform(0.5, 2)) * np.linspace(
            1, rng.uniform(0.9, 1.12), 60
        )
        squash = rng.uniform(0.85, 1.2)
        oval = np.cos(turn) * squash + 1j * np.sin(turn) / squash
        return [centre + size * oval * np.exp(1j * rng.uniform(0, 7))]
    angle = rng.normal(-0.9, 0.5) if across is None else rng.normal(across, wobble)
    arm = (radius * rng.uniform(0.9, 1.4) + rng.uniform(1, 2.8)) * np.exp(1j * angle)
    if shape == "tick":
        foot = centre - 0.45 * arm
        return [_line(rng, foot + 0.7 * arm * np.exp(-1.4j), foot), _line(rng, foot, centre + arm)]
    if shape == "zigzag":
        ends = centre + arm * (np.resize([-0.9, 0.9], 5) + 1j * np.linspace(-0.4, 0.4, 5))
        return [_line(rng, a, b) for a, b in pairwise(ends)]
    arms = [arm] if shape == "stroke" else [arm, arm * np.exp(1j * rng.normal(1.5, 0.2))]
    return [_line(rng, centre - a, centre + a * rng.uniform(0.85, 1.25)) for a in arms]


def shaken(rng: Generator, path: np.ndarray, pen: Pen) -> np.ndarray:
    knots = rng.normal(0, pen.tremor * 0.7, (8, 2)) @ [1, 1j]
    return path + np.interp(np.linspace(0, 7, len(path)), np.arange(8), knots)


def draw(rng: Generator, page: np.ndarray, px_per_mm: float, path: np.ndarray, pen: Pen) -> None:
    """Darken an RGB page in place. The pressure varies, and fades as the pen lifts."""
    points = np.column_stack([path.real, path.imag]) * px_per_mm
    reach = pen.width * px_per_mm + 2
    x0, y0 = np.maximum(points.min(0) - reach, 0).astype(int)
    x1, y1 = (points.max(0) + reach).astype(int)
    patch = page[y0:y1, x0:x1]
    if not patch.size:
        return
    fine = 4  # drawn larger, so that thin pens have their true width
    cover = np.zeros((patch.shape[0] * fine, patch.shape[1] * fine), np.uint8)
    points = np.rint((points - (x0, y0)) * fine - 0.5).astype(int)
    pressure = rng.uniform(1 - pen.grain, 1) * np.minimum(1, np.linspace(3, 0.55, len(points)))
    for a, b, force in zip(points, points[1:], pressure, strict=False):
        cv2.line(cover, a, b, 255 * force, max(1, round(pen.width * px_per_mm * fine) - 1))
    alpha = cv2.resize(cover, patch.shape[1::-1], interpolation=cv2.INTER_AREA) / 255
    alpha = np.clip(alpha * rng.normal(1, pen.grain, alpha.shape), 0, 1)
    patch[:] = patch * (1 - alpha[..., None] * (1 - np.array(pen.colour) / 255))
