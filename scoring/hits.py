"""Hit/miss tests: the mean position of hits (Toraldo, Romaniello & Sommaruga 2017)."""

import math
import zlib
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from scoring import checks, severity
from scoring.cautions import Caution, cautions
from scoring.checks import SAME, Flags, Floats, Numbers, ScoringError
from scoring.interval import Estimate
from scoring.permutation import p_values
from scoring.search import Search

Neglect = Literal["left_neglect", "right_neglect", "upper_neglect", "lower_neglect"]
Verdict = Literal[Neglect, "no_bias_shown", "not_scorable"]

LOPSIDED = 0.05  # of the range, between its middle and the mean position of the targets


@dataclass(frozen=True)
class Curve:
    """The fitted hit rate and its 95% band at evenly spaced positions, in the input's units."""

    x: tuple[float, ...]
    rate: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]


@dataclass(frozen=True)
class Axis:
    """The scores along one direction; docs/scoring-hits.md defines each. None is undefined.

    On the vertical axis, "left" stands for smaller y and "right" for larger y.
    """

    verdict: Verdict
    cautions: tuple[Caution, ...]
    mpt: float
    lopsided: bool = False
    mph: float | None = None
    mph_c: float | None = None
    mph_lcr: float | None = None
    coc: float | None = None
    moh: float | None = None
    sd: float | None = None
    z: float | None = None
    p: float | None = None
    p_greater: float | None = None
    p_less: float | None = None
    severity: float | None = None
    severity_low: float | None = None
    severity_high: float | None = None
    mpo: float | None = None
    median_hit: float | None = None
    left_targets: int = 0
    left_hits: int = 0
    right_targets: int = 0
    right_hits: int = 0
    right_minus_left: float | None = None
    left_over_total: float | None = None
    hit_rate: float = 0.0
    curve: Curve | None = None
    # What `compare` needs.
    own_severity: Estimate | None = None
    standard_severity: Estimate | None = None
    best_rate: Estimate | None = None
    layout_key: int = 0


@dataclass(frozen=True, kw_only=True)
class HitsResult:
    kind: Literal["hits"] = "hits"
    targets: int
    hits: int
    horizontal: Axis
    vertical: Axis | None  # None without y, or where all the targets lie in one row
    coc_vertical: float | None = None  # positive upward, whichever way y runs
    allocentric_a: float | None = None
    allocentric_p: float | None = None
    left_gaps_overlooked: int = 0  # figures with a gap on that side that were taken for whole
    right_gaps_overlooked: int = 0
    search: Search | None = None
    alpha: float = 0.05
    false_alarms: int = 0


def score_hits(
    x: Numbers,
    hit: Numbers,
    y: Numbers | None = None,
    *,
    y_up: bool = False,
    alpha: float = 0.05,
    false_alarms: int = 0,
) -> HitsResult:
    """Score one test from each target's position and whether it was found (1) or missed (0).

    x grows to the patient's right, and y downward unless `y_up`, in any units. `alpha` is the
    two-sided level of the verdict. Raises ScoringError for input that cannot be scored.
    """
    found = checks.hit_flags(hit)
    across = checks.positions(x, "x", found.size)
    down = None if y is None else checks.positions(y, "y", found.size)
    checks.level(alpha)
    if false_alarms < 0:
        raise ScoringError("The number of false alarms cannot be negative.")
    horizontal = _axis(across, found, ("left_neglect", "right_neglect"), alpha)
    if false_alarms and horizontal.verdict != "not_scorable":
        horizontal = replace(horizontal, cautions=(*horizontal.cautions, "false_alarms"))
    vertical = coc_vertical = None
    if down is not None and not _one_position(down):
        sides: tuple[Neglect, Neglect] = ("upper_neglect", "lower_neglect")
        vertical = _axis(down, found, sides[::-1] if y_up else sides, alpha)
        if vertical.coc is not None:
            coc_vertical = vertical.coc if y_up else 0.0 - vertical.coc  # never a negative zero
    return HitsResult(
        targets=found.size,
        hits=int(found.sum()),
        horizontal=horizontal,
        vertical=vertical,
        coc_vertical=coc_vertical,
        alpha=float(alpha),
        false_alarms=int(false_alarms),
    )


def _one_position(x: Floats) -> bool:
    return bool(x.max() - x.min() <= 1e-13 * abs(x[0]))


def _axis(x: Floats, hit: Flags, sides: tuple[Neglect, Neglect], alpha: float) -> Axis:
    """`sides` names the neglect of small positions, then that of large ones."""
    order = np.lexsort((hit, x))
    x, hit = x[order], hit[order]
    targets, hits = hit.size, int(hit.sum())
    found, missed = x[hit], x[~hit]
    unscored = Axis(
        verdict="not_scorable",
        cautions=(),
        mpt=_mean(x),
        mph=_mean(found) if hits else None,
        mpo=_mean(missed) if hits < targets else None,
        median_hit=float(found[hits // 2] + found[(hits - 1) // 2]) / 2 if hits else None,
        hit_rate=hits / targets,
    )
    if _one_position(x):
        return replace(unscored, cautions=("one_position",))
    position = _unit(x)
    rank = _unit(_ranks(position))
    lopsided = abs(_mean(position)) > LOPSIDED + SAME
    unscored = replace(_with_halves(unscored, position, hit), lopsided=lopsided)
    if not hits:
        return unscored

    mph_c, mph_lcr = _shift(position, hit)
    moh, moh_lcr = _shift(rank, hit)
    tested, shift, observed = (rank, moh, moh_lcr) if lopsided else (position, mph_c, mph_lcr)
    sd = float(tested.std()) * math.sqrt((targets - hits) / (hits * (targets - 1)))
    p, p_greater, p_less = p_values(tested, hit) if sd else (None, None, None)
    biased = p is not None and p <= alpha * (1 + SAME)
    fit = severity.fit(position, rank, hit, lopsided=lopsided)
    shown = p is not None and p <= 0.05 * (1 + SAME)
    own = severity.interval(fit.severity, observed, biased=shown)
    # A lopsided sheet has a severity by rank and one by position, and the interval is for both.
    low, high = min(own.low, fit.mph_lcr.low, mph_lcr), max(own.high, fit.mph_lcr.high, mph_lcr)
    both = severity.interval(Estimate(observed, low, high), observed, biased=shown)
    return replace(
        unscored,
        verdict=sides[shift < 0] if biased else "no_bias_shown",
        cautions=cautions(rank, hit, biased=biased, lopsided=lopsided),
        mph_c=mph_c,
        mph_lcr=mph_lcr,
        coc=2 * mph_c,
        moh=moh,
        sd=sd,
        z=shift / sd if sd else None,
        p=p,
        p_greater=p_greater,
        p_less=p_less,
        severity=observed,
        severity_low=both.low,
        severity_high=both.high,
        curve=_curve(x[0], x[-1], fit.band),
        own_severity=own,
        standard_severity=fit.standard_severity,
        best_rate=fit.best_rate,
        layout_key=zlib.crc32(np.rint(position * 997).astype("<i2").tobytes()),
    )


def _mean(values: Floats) -> float:
    return float(values.sum()) / values.size


def _unit(rising: Floats) -> Floats:
    """From -0.5 at the first target to 0.5 at the last."""
    return (rising - rising[0]) / (rising[-1] - rising[0]) - 0.5


def _ranks(rising: Floats) -> Floats:
    """Tied targets share the mean of their ranks."""
    return (np.searchsorted(rising, rising - SAME) + np.searchsorted(rising, rising + SAME)) / 2


def _shift(position: Floats, hit: Flags) -> tuple[float, float]:
    """The hits' distance from the targets' mean: over the range, and over that side's reach."""
    centre = _mean(position)
    shift = _mean(position[hit]) - centre
    if abs(shift) < 1e-13:
        return 0.0, 0.0
    return shift, float(severity.anchored(np.asarray(centre + shift), centre))


def _with_halves(axis: Axis, position: Floats, hit: Flags) -> Axis:
    """The classical indices. A target on the midline belongs to neither half."""
    left, right = hit[position < -SAME], hit[position > SAME]
    left_hits, right_hits = int(left.sum()), int(right.sum())
    return replace(
        axis,
        left_targets=left.size,
        left_hits=left_hits,
        right_targets=right.size,
        right_hits=right_hits,
        right_minus_left=right_hits / right.size - left_hits / left.size,
        left_over_total=left_hits / (left_hits + right_hits) if left_hits + right_hits else None,
    )


def _curve(first: float, last: float, band: Floats) -> Curve:
    digits = 3 - math.floor(math.log10(last - first))
    x = first + (severity.STANDARD_SHEET + 0.5) * (last - first)
    rate, low, high = (tuple(row) for row in band.round(3).tolist())
    return Curve(tuple(round(value, digits) for value in x.tolist()), rate, low, high)
