"""One simulated photograph from a seed, with the truth about it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.simulator import sheets
from benchmarks.simulator.camera import Shot, random_shot
from benchmarks.simulator.lines import bisected_page
from benchmarks.simulator.pens import Pen
from neglectweb.printing.forms import Form

SHEETS = (*sheets.OURS, *sheets.PUBLISHED, "dense")


@dataclass(frozen=True)
class Trial:
    name: str
    sheet: sheets.Sheet
    pen: Pen
    shape: str
    shot: Shot
    marked: np.ndarray
    false_alarms: int
    page: np.ndarray
    photo: bytes


def cancellation_trial(
    seed: int, pens: tuple[Pen, ...], shapes: tuple[str, ...], data: Path
) -> Trial:
    rng = np.random.default_rng(seed)
    name = SHEETS[seed % len(SHEETS)]
    sheet = sheets.blank_sheet(name, seed, data)
    pen, shot = pens[rng.integers(len(pens))], random_shot(rng)
    shape = "ring" if name == "dense" and rng.random() < 0.6 else str(rng.choice(shapes))
    marked = sheets.responses(rng, sheet.layout)
    false_alarms = int(rng.integers(5))
    page = sheets.marked_page(rng, sheet, marked, pen, shape, false_alarms)
    photo = sheets.photograph_page(rng, page, shot)
    return Trial(name, sheet, pen, shape, shot, marked, false_alarms, page, photo)


def bisection_trial(seed: int, pens: tuple[Pen, ...]) -> tuple[bytes, float]:
    """A photograph, and where its mark is in mm from the line's left end."""
    rng = np.random.default_rng(seed)
    form, page = Form("bisection", seed, str(rng.choice(["a4", "letter"]))), seed % 32 + 1
    line = form.lines[page - 1]
    mark = rng.uniform(0.08, 0.92) * (line.right - line.left)
    shape = "cross" if rng.random() < 0.2 else "stroke"
    paper = bisected_page(rng, form, page, [mark], pens[rng.integers(len(pens))], shape)
    return sheets.photograph_page(rng, paper, random_shot(rng)), mark
