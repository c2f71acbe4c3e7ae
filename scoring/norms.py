"""Thirty healthy people's line bisection, and how one patient compares with them.

The summaries are computed from the controls of McIntosh, Ietswaart & Milner (2017), as published
with Gong et al. (2023). They were about 71 years old, and bisected these lines on paper.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtr, stdtrit

from scoring.checks import Floats

NORMS = "McIntosh 2017"
CONTROL_COUNT = 30
_LINES = np.array([(-80, 40), (-80, 80), (-40, 40), (-40, 80)])
_REPEATS = 8
_TOLERANCE_MM = 1.0  # line ends are often measured with a ruler
# Crawford and Howell: a new person also differs from the sample by the error of its mean.
_WIDENING = math.sqrt(1 + 1 / CONTROL_COUNT)


@dataclass(frozen=True)
class ControlRange:
    """The controls' mean and SD, and the range expected to hold 95% of healthy people."""

    mean: float
    sd: float
    low: float
    high: float

    def side(self, value: float) -> int:
        """1 above the range, -1 below it and 0 within it."""
        return int(value > self.high) - int(value < self.low)


@dataclass(frozen=True)
class ControlComparison(ControlRange):
    """Crawford and Howell's two-sided test of one EWB. The range is that of the chosen level."""

    t: float
    p: float


def _limits(mean: float, sd: float, alpha: float = 0.05) -> tuple[float, float]:
    reach = float(stdtrit(CONTROL_COUNT - 1, 1 - alpha / 2)) * sd * _WIDENING
    return mean - reach, mean + reach


def _normal(mean: float, sd: float) -> ControlRange:
    return ControlRange(mean, sd, *_limits(mean, sd))


def _skewed(mean: float, sd: float, *, log_mean: float, log_sd: float) -> ControlRange:
    """The sigmas are positive and skewed, so their range is found on a log scale."""
    return ControlRange(mean, sd, *map(math.exp, _limits(log_mean, log_sd)))


CONTROL_RANGES = {
    "ewb": _normal(-0.0296875, 0.048487),
    "ews": _normal(0.98875, 0.045141),
    "dbe_mm": _normal(-0.53854, 1.84436),
    "sigma_left_mm": _skewed(2.58, 1.34, log_mean=0.846, log_sd=0.445),
    "sigma_right_mm": _skewed(4.08, 2.40, log_mean=1.273, log_sd=0.504),
    "sigma_difference_mm": _normal(-1.50, 2.74),
}


def is_normed_protocol(left: Floats, right: Floats) -> bool:
    """Whether these are the controls' 32 lines, in any order."""
    near = np.abs(np.c_[left, right][:, None] - _LINES).max(axis=2) <= _TOLERANCE_MM
    return bool(near.any(axis=1).all() and (near.sum(axis=0) == _REPEATS).all())


def compare_with_controls(ewb: float, alpha: float) -> ControlComparison:
    mean, sd = CONTROL_RANGES["ewb"].mean, CONTROL_RANGES["ewb"].sd
    t = (ewb - mean) / (sd * _WIDENING)
    p = 2 * float(stdtr(CONTROL_COUNT - 1, -abs(t)))
    return ControlComparison(mean, sd, *_limits(mean, sd, alpha), t=t, p=p)
