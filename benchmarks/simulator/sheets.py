"""Blank sheets, and simulated patients who mark them."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image

from benchmarks.simulator.camera import Shot, photograph
from benchmarks.simulator.pens import Pen, draw, paths, shaken
from neglectweb.commands.read_scan import open_sheet
from neglectweb.layouts import Item, TargetLayout
from neglectweb.printing import render
from neglectweb.printing.forms import Form

PUBLISHED = ("letter", "alberts", "Ota_Circle")
OURS = ("letters", "shapes", "gaps")


@dataclass(frozen=True)
class Sheet:
    picture: Image.Image
    layout: TargetLayout


def blank_sheet(name: str, seed: int, data: Path | None = None) -> Sheet:
    if name == "dense":
        return _dense(np.random.default_rng(seed))
    if data and name in PUBLISHED:
        return Sheet(*open_sheet(data / "cancel" / f"{name}.ini"))
    form = Form(name, seed, "letter" if seed % 3 == 0 else "a4")
    assert isinstance(form.layout, TargetLayout)
    return Sheet(render.picture(form), form.layout)


def _dense(rng: Generator) -> Sheet:
    """315 solid black figures, 35 of them targets, as close as on the Bells test."""
    page = np.full((2100, 2970), 255, np.uint8)
    centres = np.empty((0, 2))
    while len(centres) < 315:
        point = rng.uniform((170, 170), (2800, 1930))
        if (np.linalg.norm(centres - point, axis=1) > 95).all():
            centres = np.vstack([centres, point])
    outlines = [np.resize([42, 24], 10), *rng.uniform(18, 44, (13, 9))]
    for index, centre in enumerate(centres):
        radii = outlines[0 if index < 35 else rng.integers(1, 14)]
        z = radii * np.exp(2j * np.pi * np.arange(len(radii)) / len(radii))
        corners = np.rint(centre + np.column_stack([z.imag, -z.real])).astype(np.int32)
        cv2.fillPoly(page, [corners], 0, cv2.LINE_AA)
    items = tuple(Item(x, y) for x, y in centres[:35].tolist())
    return Sheet(Image.fromarray(page), TargetLayout(2970, 2100, items))


def responses(rng: Generator, layout: TargetLayout) -> np.ndarray:
    """Left or right neglect or none; now and then, every item marked or none at all."""
    x = np.array([item.x for item in layout.items]) / layout.width
    if rng.random() < 0.12:
        return np.full(len(x), rng.random() < 0.65)
    curve = 1 / (1 + np.exp(-12 * (rng.choice([x, 1 - x]) - rng.uniform(-0.3, 0.7))))
    return rng.random(len(x)) < rng.uniform(0.75, 1) * curve


def printed(rng: Generator, picture: Image.Image, px_per_mm: float) -> np.ndarray:
    """The picture on paper, 297 mm wide, with toner that is not quite black and spreads."""
    size = round(297 * px_per_mm), round(297 * px_per_mm * picture.height / picture.width)
    grey = cv2.resize(np.asarray(picture.convert("L")), size, interpolation=cv2.INTER_AREA)
    black, spread = rng.uniform(10, 60), rng.uniform(0.8, 1.5)
    tones = black + (250 - black) * (np.arange(256) / 255) ** spread
    return cv2.cvtColor(cv2.LUT(grey, tones.astype(np.uint8)), cv2.COLOR_GRAY2RGB)


def marked_page(
    rng: Generator,
    sheet: Sheet,
    marked: np.ndarray,
    pen: Pen,
    shape: str,
    false_alarms: int = 0,
    px_per_mm: float = 8,
) -> np.ndarray:
    """On a gap sheet, `shape` goes on whole figures and a cross on the others."""
    page = printed(rng, sheet.picture, px_per_mm)
    count, labels, stats, centres = cv2.connectedComponentsWithStats(
        (page[..., 0] < 170).astype(np.uint8)
    )
    figures = np.flatnonzero(stats[:count, 4] > 0.6 * px_per_mm**2)[1:]
    centres = stats[:, :2] + stats[:, 2:4] / 2
    scale = page.shape[1] / sheet.layout.width
    places = np.array([(item.x, item.y) for item in sheet.layout.items]) * scale
    own = figures[np.linalg.norm(places[:, None] - centres[figures], axis=2).argmin(1)]
    jobs = [
        (figure, shape if item.figure == "whole" else "cross")
        for figure, item, wanted in zip(own, sheet.layout.items, marked, strict=True)
        if wanted
    ]
    inside = ((centres > places.min(0)) & (centres < places.max(0))).all(1)
    others = [f for f in figures if inside[f] and f not in own]
    jobs += [(figure, shape) for figure in rng.permutation(others)[:false_alarms]]
    for figure, mark in jobs:
        x, y, width, height = stats[figure, :4]
        points = np.argwhere(labels[y : y + height, x : x + width] == figure)[:, ::-1]
        _, sides, angle = cv2.minAreaRect(points.astype(np.float32))
        centre, radius = complex(*centres[figure]) / px_per_mm, max(sides) / 2 / px_per_mm
        across = None
        if radius > 8:  # one of Albert's lines: crossed somewhere near its middle
            along = np.radians(angle + (0 if sides[0] > sides[1] else 90))
            centre += rng.uniform(-0.45, 0.45) * radius * np.exp(1j * along)
            radius, across = rng.uniform(2, 7), along + np.pi / 2
        for path in paths(rng, mark, centre, radius, across):
            draw(rng, page, px_per_mm, shaken(rng, path, pen), pen)
    return page


def photograph_page(rng: Generator, page: np.ndarray, shot: Shot) -> bytes:
    """Half of the pages were printed with margins, scaled to fit."""
    margin = round(page.shape[1] * rng.uniform(0.01, 0.05)) * int(rng.integers(2))
    page = np.pad(page, ((margin, margin), (margin, margin), (0, 0)), constant_values=250)
    return photograph(rng, page, page.shape[1] / 297, shot)
