"""A phone held over a page on a desk, or a flat-bed scanner."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator


@dataclass(frozen=True)
class Shot:
    megapixels: float = 2.0
    turns: int = 0  # quarter turns
    flatbed: bool = False
    tilt: float = 10.0  # degrees
    curl: float = 2.0  # mm by which the page lifts
    blur: float = 0.1  # Gaussian SD in mm on the page
    shake: float = 0.0  # mm of motion blur
    shadow: float = 0.2  # share of the light that it takes
    noise: float = 3.0  # SD in grey levels
    quality: int = 85  # of the JPEG
    fill: float = 0.88  # how much of the frame the page spans
    aim: float = 0.0  # how far to one side of the page the camera points, in frames


def random_shot(rng: Generator) -> Shot:
    return Shot(
        megapixels=float(rng.choice([2, 3, 4, 5, 8, 12], p=[0.25, 0.3, 0.2, 0.15, 0.05, 0.05])),
        turns=int(rng.integers(4)),
        flatbed=rng.random() < 0.12,
        tilt=rng.uniform(0, 28),
        curl=rng.uniform(0, 8),
        blur=rng.uniform(0.05, 0.25),
        shake=rng.uniform(0.2, 0.8) * (rng.random() < 0.25),
        shadow=rng.uniform(0, 0.55),
        noise=rng.uniform(1, 6),
        quality=int(rng.integers(60, 95)),
        fill=rng.uniform(0.72, 0.97),
    )


def photograph(rng: Generator, page: np.ndarray, px_per_mm: float, shot: Shot) -> bytes:
    """A JPEG of an RGB page."""
    width = round((shot.megapixels * 1e6 * 4 / 3) ** 0.5)
    size = (width, width * 3 // 4)
    page_mm = np.array(page.shape[1::-1]) / px_per_mm
    where, photo_px_per_mm = _view(rng, page_mm, size, shot)
    page = cv2.GaussianBlur(page, (0, 0), np.hypot(shot.blur, 0.35 / photo_px_per_mm) * px_per_mm)
    photo = _desk(rng, size)
    source = cv2.resize((where * px_per_mm - 0.5).astype(np.float32), size)
    cv2.remap(page, source, None, cv2.INTER_LINEAR, photo, cv2.BORDER_TRANSPARENT)
    if shot.shake and not shot.flatbed:
        streak = np.zeros((21, 21), np.float32)
        step = shot.shake * photo_px_per_mm * np.exp(1j * rng.uniform(0, 7))
        for point in np.linspace(-0.5, 0.5, 40) * step:
            streak[10 + round(point.imag), 10 + round(point.real)] += 1 / 40
        photo = cv2.filter2D(photo, -1, streak)
    if shot.flatbed:
        photo = cv2.convertScaleAbs(photo, alpha=rng.uniform(0.95, 1.06))
    else:
        photo = cv2.multiply(photo, _light(rng, size, shot.shadow), scale=1 / 255)
    grain = rng.standard_normal(size[::-1], np.float32) * shot.noise
    photo = cv2.add(photo, cv2.merge([grain.astype(np.int8)] * 3), dtype=cv2.CV_8U)
    if rng.random() < 0.4:  # phones sharpen
        photo = cv2.addWeighted(photo, 1.6, cv2.GaussianBlur(photo, (0, 0), 1.5), -0.6, 0)
    photo = cv2.cvtColor(np.rot90(photo, shot.turns), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", photo, [cv2.IMWRITE_JPEG_QUALITY, shot.quality])[1].tobytes()


def _view(
    rng: Generator, page_mm: np.ndarray, size: tuple[int, int], shot: Shot
) -> tuple[np.ndarray, float]:
    """For a coarse grid of the photograph, the point of the page in mm that it shows."""
    tilt, curl, spin = (0.0, 0.0, 0.015) if shot.flatbed else (shot.tilt, shot.curl, 0.1)
    heading, distance = rng.uniform(0, 7), rng.uniform(300, 450)
    axis = np.radians(tilt) * np.array([np.cos(heading), np.sin(heading), 0])
    turn = cv2.Rodrigues(axis)[0] @ cv2.Rodrigues(np.array([0, 0, rng.normal(0, spin)]))[0]
    corners = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]]) * page_mm / 2
    seen = corners @ turn[:, :2].T + (0, 0, distance - curl)
    seen = seen[:, :2] / seen[:, 2:]
    focal = (0.99 if shot.flatbed else shot.fill) * (size / np.ptp(seen, axis=0)).min()
    grid = (np.dstack(np.meshgrid(np.arange(240), np.arange(180))) + 0.5) / (240, 180) - 0.5
    rays = (grid + np.array([shot.aim, 0])) * size / focal + (seen.max(0) + seen.min(0)) / 2
    rays = np.dstack([rays, np.ones((180, 240))]) @ turn
    eye = -distance * turn[2]

    # The paper bends about one axis, without stretching.
    bent = int(rng.integers(2))
    along = np.linspace(-2, 2, 801) * page_mm[bent]
    t = np.clip(2 * along / page_mm[bent], -1.1, 1.1)
    lift = [t**2, 1 - t**2, np.maximum(t, 0) ** 3, (1 + np.sin(2.5 * t + rng.uniform(0, 7))) / 2][
        rng.integers(4)
    ] * curl
    flat = np.cumsum(np.sqrt(np.gradient(along) ** 2 - np.gradient(lift) ** 2))
    flat -= flat[400]
    height = np.zeros((180, 240))
    for _ in range(5):
        point = eye[:2] + rays[..., :2] * ((-height - eye[2]) / rays[..., 2])[..., None]
        height = np.interp(point[..., bent], flat, lift)
    point[..., bent] = np.interp(point[..., bent], flat, along)
    return point + page_mm / 2, float(focal / distance)


def _desk(rng: Generator, size: tuple[int, int]) -> np.ndarray:
    """Wood, laminate or a white table, with odds and ends and other paperwork on it."""
    colour = [(150, 105, 65), (60, 60, 66), (236, 236, 232), (120, 150, 170)][rng.integers(4)]
    grain = cv2.resize(rng.normal(1, rng.uniform(0, 0.12), (150, 12)), (800, 600))
    desk = np.clip(grain[..., None] * colour, 0, 255).astype(np.uint8)
    for _ in range(rng.integers(12)):
        start = rng.integers(0, (800, 600))
        end = start + rng.integers(-150, 150, 2)
        cv2.line(
            desk,
            start.tolist(),
            end.tolist(),
            rng.integers(0, 255, 3).tolist(),
            int(rng.integers(2, 50)),
        )
    desk = cv2.resize(desk, size)
    for _ in range(rng.integers(25)):
        words = "".join(rng.choice(list("ABEHKORSTaeinorst  "), 24))
        where = (rng.integers(0, size) - (size[0] // 10, 0)).tolist()
        cv2.putText(desk, words, where, cv2.FONT_HERSHEY_SIMPLEX, size[0] / 2000, (30, 30, 30), 2)
    return desk


def _light(rng: Generator, size: tuple[int, int], shadow: float) -> np.ndarray:
    """Uneven, tinted light, and the shadow of the phone and the arm that holds it."""
    shade: np.ndarray = np.zeros((300, 400), np.float32)
    centre = rng.integers(0, (400, 300))
    outline = cv2.boxPoints((centre.tolist(), rng.uniform(50, 220, 2).tolist(), rng.uniform(0, 90)))
    cv2.fillConvexPoly(shade, outline.astype(np.int32), 1)
    cv2.line(shade, centre.tolist(), (int(rng.integers(400)), 330), 1, int(rng.integers(15, 60)))
    shade = cv2.GaussianBlur(shade, (0, 0), rng.uniform(1, 14))
    uneven = cv2.resize(rng.uniform(0.75, 1, (3, 3)), (400, 300), interpolation=cv2.INTER_CUBIC)
    light = (uneven * (1 - shadow * shade))[..., None] * rng.uniform(0.86, 1, 3)
    return cv2.resize(np.clip(light * 255, 0, 255).astype(np.uint8), size)
