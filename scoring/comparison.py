"""Compare two tests of one patient, from their stored results alone."""

from dataclasses import replace

from scoring.bisection import BisectionResult
from scoring.bisection_change import compare_bisection
from scoring.change import Change, judge
from scoring.hits import Axis, HitsResult
from scoring.interval import Estimate

SIDES = {"left_neglect": 1, "right_neglect": -1}


def compare(before: HitsResult | BisectionResult, after: HitsResult | BisectionResult) -> Change:
    """Whether left or right neglect has changed by more than sampling noise explains."""
    if isinstance(before, HitsResult) and isinstance(after, HitsResult):
        return _compare_axes(before.horizontal, after.horizontal)
    if isinstance(before, BisectionResult) and isinstance(after, BisectionResult):
        return compare_bisection(before, after)
    return Change("not_comparable", reason="different_kinds")


def _compare_axes(before: Axis, after: Axis) -> Change:
    same_layout = before.layout_key == after.layout_key
    first, second = _severity(before, same_layout), _severity(after, same_layout)
    if first is None or second is None or before.best_rate is None or after.best_rate is None:
        return Change("not_comparable", reason="not_scorable")
    attention = (after.best_rate - before.best_rate).sign
    return replace(
        judge(first, second, SIDES.get(before.verdict, 0), SIDES.get(after.verdict, 0)),
        general_attention="better" if attention > 0 else "worse" if attention < 0 else None,
        same_layout=same_layout,
    )


def _severity(axis: Axis, same_layout: bool) -> Estimate | None:
    """One curve has different severities on different sheets, so those meet on a standard one."""
    if axis.severity is None or axis.severity_low is None or axis.severity_high is None:
        return None
    if same_layout:
        return Estimate(axis.severity, axis.severity_low, axis.severity_high)
    return axis.standard_severity
