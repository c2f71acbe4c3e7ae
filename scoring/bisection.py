"""Line bisection: the errors, the endpoint weights, the Bayesian model and the verdict."""

import math
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from scipy.special import stdtrit

from scoring.bayes import BayesFit, fit_bayes
from scoring.checks import Floats, ScoringError, level
from scoring.endpoint_weights import ROUNDING_VAR, ends_vary_independently, fit_weights
from scoring.norms import (
    CONTROL_RANGES,
    NORMS,
    ControlComparison,
    compare_with_controls,
    is_normed_protocol,
)

MOST_TRIALS = 500
FEWEST_FOR_WEIGHTS = 4
FEWEST_FOR_BAYES = 8
MOST_SKIPPED_FOR_NORMS = 2
_FEW_TRIALS = 16
_FARTHEST_MM = 10_000
_SHORTEST_MM = 0.1
_LEAST_LENGTH_VARIATION = 0.02  # SD over mean; less is the error of measuring equal lines

BisectionVerdict = Literal[
    "left_neglect", "right_neglect", "no_bias_shown", "no_norms", "not_scorable"
]
BisectionWithheld = Literal[
    "no_marks",  # everything: no line was marked
    "too_few_for_weights",  # the weights, EWB, EWS: under 4 marked lines
    "ends_not_independent",  # the weights, EWB, EWS: only centred lines, say, or only one length
    "too_few_for_interval",  # EWB's interval: a weight rests on a single line
    "too_few_for_bayes",  # the Bayesian fit: under 8 marked lines
    "one_line_length",  # the Bayesian fit: one length cannot tell left from right uncertainty
    "other_protocol",  # the norms: these are not the controls' 32 lines
    "not_on_paper",  # the norms: the controls worked on paper
    "too_many_skipped",  # the norms: over 2 of the 32 lines have no mark
]
BisectionCaution = Literal[
    "lines_skipped",  # some lines have no mark, which may itself be neglect
    "few_trials",  # under 16 marked lines, so every measure is rough
    "near_limit",  # EWB's interval holds a limit of the controls' range: a retest may differ
    "low_ews",  # EWS is below the controls' range: the marks follow the line's ends too little
    "dbe_disagrees",  # DBE is outside the controls' range on a side that the verdict does not name
]


@dataclass(frozen=True, kw_only=True)
class BisectionResult:
    """Rightward is positive, so left neglect has a positive EWB. None means undefined."""

    kind: Literal["bisection"] = "bisection"
    trials: int  # marked lines
    skipped: int
    verdict: BisectionVerdict
    line_length_mm: float  # the mean of all lines shown
    layout_key: int  # equal for tests of the same lines, however often each is shown
    dbe_mm: float | None = None
    dbe_low_mm: float | None = None
    dbe_high_mm: float | None = None
    percent_deviation: float | None = None
    left_weight: float | None = None
    right_weight: float | None = None
    ewb: float | None = None
    ewb_se: float | None = None
    ewb_low: float | None = None
    ewb_high: float | None = None
    ews: float | None = None
    norms: str | None = None
    controls: ControlComparison | None = None
    bayes: BayesFit | None = None
    withheld: tuple[BisectionWithheld, ...] = ()
    cautions: tuple[BisectionCaution, ...] = ()


def score_bisection(
    left: Iterable[float],
    right: Iterable[float],
    mark: Iterable[float | None],
    *,
    alpha: float = 0.05,
    on_paper: bool = True,
) -> BisectionResult:
    """Score line ends and marks, in mm from the page centre. A skipped line's mark is None or NaN.

    `alpha` is the two-sided level of the verdict. Bad input raises `ScoringError`.
    """
    level(alpha)
    shown = _checked(left, right, mark)
    marked = shown[:, ~np.isnan(shown[2])]
    result = BisectionResult(
        trials=marked.shape[1],
        skipped=shown.shape[1] - marked.shape[1],
        verdict="no_norms",
        line_length_mm=float(np.mean(shown[1] - shown[0])),
        layout_key=_layout_key(shown[0], shown[1]),
    )
    if not result.trials:
        return replace(result, verdict="not_scorable", withheld=("no_marks",))
    for add in (_with_errors, _with_weights, _with_bayes):
        result = add(result, *marked)
    result = _with_verdict(result, shown[0], shown[1], alpha, on_paper)
    return replace(result, cautions=_cautions(result))


def _checked(*given: Iterable[float | None]) -> Floats:
    """Rows of left ends, right ends and marks, sorted so that their order cannot matter."""
    try:
        columns = [list(column) for column in given]
    except TypeError:
        raise ScoringError("The ends and the marks must each be a list of numbers.") from None
    if len({len(column) for column in columns}) > 1:
        raise ScoringError("Each line needs a left end, a right end and a mark.")
    if not 1 <= len(columns[0]) <= MOST_TRIALS:
        raise ScoringError(f"A test has 1 to {MOST_TRIALS} lines, not {len(columns[0]):,}.")
    trials = []
    for number, trial in enumerate(zip(*columns, strict=True), start=1):
        try:
            trials.append(_checked_trial(*trial))
        except (TypeError, ValueError, OverflowError) as error:
            cause = error if isinstance(error, ScoringError) else "a position is not a number"
            raise ScoringError(f"Trial {number}: {cause}.") from None
    table = np.array(trials).T
    return table[:, np.lexsort(table)]


def _checked_trial(
    left: float | None, right: float | None, mark: float | None
) -> tuple[float, float, float]:
    if left is None or right is None:
        raise ScoringError("an end of the line is missing")
    left, right = float(left), float(right)
    if not (abs(left) <= _FARTHEST_MM and abs(right) <= _FARTHEST_MM):
        raise ScoringError(f"each end must be a number within {_FARTHEST_MM:,} mm of the centre")
    if right - left < _SHORTEST_MM:
        raise ScoringError(f"the left end ({left:g}) is not left of the right end ({right:g})")
    mark = math.nan if mark is None else float(mark)
    if mark < left or mark > right:
        raise ScoringError(f"the mark ({mark:g}) is off its line, from {left:g} to {right:g}")
    return left, right, mark


def _layout_key(left: Floats, right: Floats) -> int:
    lines = sorted(set(zip(map(round, left.tolist()), map(round, right.tolist()), strict=True)))
    return zlib.crc32(repr(lines).encode())


def _withhold(result: BisectionResult, reason: BisectionWithheld) -> BisectionResult:
    return replace(result, withheld=(*result.withheld, reason))


def _with_errors(
    result: BisectionResult, left: Floats, right: Floats, mark: Floats
) -> BisectionResult:
    error = mark - (left + right) / 2
    dbe, percent = float(error.mean()), float(np.mean(200 * error / (right - left)))
    result = replace(result, dbe_mm=dbe, percent_deviation=percent)
    if result.trials == 1:
        return result
    se = math.sqrt(max(error.var(ddof=1), ROUNDING_VAR) / result.trials)
    reach = float(stdtrit(result.trials - 1, 0.975)) * se
    return replace(result, dbe_low_mm=dbe - reach, dbe_high_mm=dbe + reach)


def _with_weights(
    result: BisectionResult, left: Floats, right: Floats, mark: Floats
) -> BisectionResult:
    if result.trials < FEWEST_FOR_WEIGHTS:
        return _withhold(result, "too_few_for_weights")
    if not ends_vary_independently(left, right):
        return _withhold(result, "ends_not_independent")
    fit = fit_weights(left, right, mark)
    ewb, ews = fit.right - fit.left, fit.right + fit.left
    result = replace(result, left_weight=fit.left, right_weight=fit.right, ewb=ewb, ews=ews)
    if fit.se is None:
        return _withhold(result, "too_few_for_interval")
    reach = float(stdtrit(fit.df, 0.975)) * fit.se
    return replace(result, ewb_se=fit.se, ewb_low=ewb - reach, ewb_high=ewb + reach)


def _with_bayes(
    result: BisectionResult, left: Floats, right: Floats, mark: Floats
) -> BisectionResult:
    if result.trials < FEWEST_FOR_BAYES:
        return _withhold(result, "too_few_for_bayes")
    if np.std(right - left) < _LEAST_LENGTH_VARIATION * np.mean(right - left):
        return _withhold(result, "one_line_length")
    return replace(result, bayes=fit_bayes(left, right, mark))


def _with_verdict(
    result: BisectionResult, left: Floats, right: Floats, alpha: float, on_paper: bool
) -> BisectionResult:
    if not is_normed_protocol(left, right):
        return _withhold(result, "other_protocol")
    if not on_paper:
        return _withhold(result, "not_on_paper")
    if result.skipped > MOST_SKIPPED_FOR_NORMS or result.ewb is None:
        return _withhold(result, "too_many_skipped")
    controls = compare_with_controls(result.ewb, alpha)
    verdicts: dict[int, BisectionVerdict] = {
        1: "left_neglect",
        -1: "right_neglect",
        0: "no_bias_shown",
    }
    verdict = verdicts[controls.side(result.ewb)]
    return replace(result, norms=NORMS, controls=controls, verdict=verdict)


def _cautions(result: BisectionResult) -> tuple[BisectionCaution, ...]:
    applies: dict[BisectionCaution, bool] = {
        "lines_skipped": result.skipped > 0,
        "few_trials": result.trials < _FEW_TRIALS,
    }
    match result:
        case BisectionResult(
            controls=ControlComparison() as controls,
            ewb=float(ewb),
            ewb_low=float(low),
            ewb_high=float(high),
            ews=float(ews),
            dbe_mm=float(dbe),
        ):
            applies |= {
                "near_limit": controls.side(low) != controls.side(high),
                "low_ews": CONTROL_RANGES["ews"].side(ews) < 0,
                "dbe_disagrees": CONTROL_RANGES["dbe_mm"].side(dbe) not in (0, controls.side(ewb)),
            }
    return tuple(code for code, applied in applies.items() if applied)
