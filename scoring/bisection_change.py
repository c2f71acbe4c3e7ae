"""Whether a patient's line bisection has changed, from two stored results."""

from dataclasses import replace

from scoring.bayes import Posterior
from scoring.bisection import BisectionResult
from scoring.change import Change, MeasureChange, judge
from scoring.interval import Estimate

_MOST_UNLIKE = 1.5  # the ratio of mean line lengths: weights need not hold on other lengths


def compare_bisection(before: BisectionResult, after: BisectionResult) -> Change:
    """The verdict rests on EWB. The other measures depend on which lines were shown, so they are
    compared only between tests of the same lines."""
    if "not_scorable" in (before.verdict, after.verdict):
        return Change("not_comparable", reason="not_scorable")
    shorter, longer = sorted((before.line_length_mm, after.line_length_mm))
    if longer > _MOST_UNLIKE * shorter:
        return Change("not_comparable", reason="different_lines")
    same_lines = before.layout_key == after.layout_key
    first, second = _estimates(before), _estimates(after)
    measures = tuple(
        _measure_change(name, second[name] - first[name])
        for name in first
        if name in second and (same_lines or name == "ewb")
    )
    if "ewb" not in first or "ewb" not in second:
        return Change("not_comparable", reason="no_ewb", same_layout=same_lines, measures=measures)

    # Healthy people lean slightly left, so neglect is measured from their mean where it is known.
    healthy = before.controls.mean if before.controls and after.controls else 0.0
    origin = Estimate(healthy, healthy, healthy)
    sides = _side(before, first["ewb"]), _side(after, second["ewb"])
    change = judge(first["ewb"] - origin, second["ewb"] - origin, *sides)
    # Very scattered marks can fall outside the controls' range on either side by chance.
    switched = change.side_switch and (second["ewb"] - first["ewb"]).sign != 0
    return replace(change, side_switch=switched, same_layout=same_lines, measures=measures)


def _side(result: BisectionResult, ewb: Estimate) -> int:
    """1 for left neglect and -1 for right. Without norms, a bias must be clear of zero."""
    return result.controls.side(ewb.value) if result.controls else ewb.sign


def _estimates(result: BisectionResult) -> dict[str, Estimate]:
    intervals = {
        "ewb": (result.ewb, result.ewb_low, result.ewb_high),
        "dbe_mm": (result.dbe_mm, result.dbe_low_mm, result.dbe_high_mm),
    }
    if result.bayes:
        intervals |= {
            name: (field.mean, field.low, field.high)
            for name, field in vars(result.bayes).items()
            if isinstance(field, Posterior)
        }
    return {
        name: Estimate(value, low, high)
        for name, (value, low, high) in intervals.items()
        if value is not None and low is not None and high is not None
    }


def _measure_change(name: str, shift: Estimate) -> MeasureChange:
    return MeasureChange(name, shift.value, shift.low, shift.high, changed=shift.sign != 0)
