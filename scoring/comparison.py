"""Compare two tests of one patient, from their stored results alone."""

from dataclasses import replace

from scoring.bisection import BisectionResult
from scoring.bisection_change import compare_bisection
from scoring.change import Change, judge
from scoring.hits import HitsResult
from scoring.interval import Estimate

SIDES = {"left_neglect": 1, "right_neglect": -1}


def compare(before: HitsResult | BisectionResult, after: HitsResult | BisectionResult) -> Change:
    """Whether left or right neglect has changed by more than sampling noise explains."""
    if isinstance(before, HitsResult) and isinstance(after, HitsResult):
        return _compare_hits(before, after)
    if isinstance(before, BisectionResult) and isinstance(after, BisectionResult):
        return compare_bisection(before, after)
    return Change("not_comparable", reason="different_kinds")


def _compare_hits(earlier: HitsResult, later: HitsResult) -> Change:
    before, after = earlier.horizontal, later.horizontal
    same_layout = before.layout_key == after.layout_key
    first, second = _severity(earlier, same_layout), _severity(later, same_layout)
    if first is None or second is None or before.best_rate is None or after.best_rate is None:
        return Change("not_comparable", reason="not_scorable")
    attention = (after.best_rate - before.best_rate).sign
    return replace(
        judge(first, second, SIDES.get(before.verdict, 0), SIDES.get(after.verdict, 0)),
        general_attention="better" if attention > 0 else "worse" if attention < 0 else None,
        same_layout=same_layout,
    )


def _severity(result: HitsResult, same_layout: bool) -> Estimate | None:
    """One curve has different severities on different sheets, so those meet on a standard one.

    The margin is the same on both sides, since the skew of two intervals would count against each
    other. It grows with few hits, as Student's t does, because the spread too is then uncertain.
    """
    axis = result.horizontal
    fitted = axis.own_severity if same_layout else axis.standard_severity
    if fitted is None:
        return None
    margin = (fitted.high - fitted.low) / 2 * (1 + 1.2 / (result.hits + 2))
    return Estimate(fitted.value, fitted.value - margin, fitted.value + margin)
