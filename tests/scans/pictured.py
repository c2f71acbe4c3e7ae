"""Simulated photographs for the tests."""

from dataclasses import replace
from functools import cache

import cv2
import numpy as np

from benchmarks.simulator import sheets
from benchmarks.simulator.camera import Shot
from benchmarks.simulator.lines import bisected_page
from benchmarks.simulator.pens import TUNING_PENS
from neglectweb.printing.forms import Form

cv2.setNumThreads(1)

PENS = {pen.name: pen for pen in TUNING_PENS}
BISECTION = Form("bisection", 7)
blank_sheet = cache(sheets.blank_sheet)


def left_neglect(sheet):
    return np.array([item.x > 0.4 * sheet.layout.width for item in sheet.layout.items])


def marked(sheet, shape="stroke", pen="blue ballpoint", false_alarms=0):
    rng = np.random.default_rng(1)
    return sheets.marked_page(rng, sheet, left_neglect(sheet), PENS[pen], shape, false_alarms)


def taken(page, **shot):
    return sheets.photograph_page(np.random.default_rng(2), page, replace(Shot(), **shot))


def line_page(page, *marks, form=BISECTION, pen="pencil", shape="stroke"):
    return bisected_page(np.random.default_rng(page), form, page, marks, PENS[pen], shape)


def scanned(page):
    """A flat, straight scan, which is much quicker to simulate than a photograph."""
    return cv2.imencode(".jpg", cv2.cvtColor(page, cv2.COLOR_RGB2BGR))[1].tobytes()
