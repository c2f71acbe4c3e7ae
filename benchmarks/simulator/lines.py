"""Simulated pages of a bisection form."""

import numpy as np
from numpy.random import Generator

from benchmarks.simulator.pens import Pen, draw, paths, shaken
from benchmarks.simulator.sheets import printed
from neglectweb.printing import render
from neglectweb.printing.forms import Form

PX_PER_MM = 8


def bisected_page(
    rng: Generator, form: Form, page: int, marks: list[float], pen: Pen, shape: str = "stroke"
) -> np.ndarray:
    """Each mark, a stroke or a cross, meets the line so many mm from its left end."""
    paper = printed(rng, render.picture(form, page), PX_PER_MM)
    height, width = paper.shape[:2]
    true_px_per_mm = width / form.page_mm[0]
    for mark in marks:
        across = complex(width, height) / 2 / true_px_per_mm + form.lines[page - 1].left + mark
        slants = [np.pi / 2] if shape == "stroke" else [np.pi / 3.5, np.pi - np.pi / 3.5]
        for slant in slants:
            path = paths(rng, "stroke", 0, rng.uniform(1.5, 5), slant, wobble=0.2)[0]
            path = shaken(rng, path, pen)
            order = np.argsort(path.imag)
            path -= np.interp(0, path.imag[order], path.real[order])
            draw(rng, paper, true_px_per_mm, path + across, pen)
    return paper
