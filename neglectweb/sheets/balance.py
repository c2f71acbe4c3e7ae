"""What a layout holds, and what about it would weaken a test, in words."""

from collections import Counter

import scoring
from neglectweb.findings.words import count
from neglectweb.layouts import LineLayout, TargetLayout
from neglectweb.matching import targets_and_gaps


def contents(layout: TargetLayout | LineLayout) -> str:
    """Such as "20 targets, 40 figures with a gap"."""
    if isinstance(layout, LineLayout):
        return count(len(layout.lines), "line")
    targets, gaps = targets_and_gaps(layout)
    parts = [count(len(targets), "target")]
    if (places := len(set(targets))) < len(targets):
        parts[0] += f" at {count(places, 'position')}"
    if gaps:
        parts.append(f"{count(len(gaps), 'figure')} with a gap")
    if layout.demonstration:
        parts.append(f"{len(layout.demonstration)} for demonstration")
    return ", ".join(parts)


def fault(layout: TargetLayout) -> str | None:
    """Why no test on this layout could be scored."""
    across = [item.x for item in targets_and_gaps(layout)[0]]
    if not scoring.MIN_TARGETS <= len(across) <= scoring.MAX_TARGETS:
        return (
            f"A sheet needs {scoring.MIN_TARGETS} to {scoring.MAX_TARGETS:,} targets, "
            f"and this one has {len(across):,}."
        )
    if len(set(across)) == 1:
        return "The targets are all in one column, so left and right cannot be compared."
    return None


def warnings(layout: TargetLayout | LineLayout) -> list[str]:
    if isinstance(layout, LineLayout):
        middles = [(line.left + line.right) / 2 for line in layout.lines]
        left, right = [line.left for line in layout.lines], [line.right for line in layout.lines]
        if scoring.score_bisection(left, right, middles).ewb is not None:
            return []
        return [
            "These lines give the bisection error, but no endpoint weights and no verdict: "
            "for those, the left and right ends must vary independently."
        ]
    if reason := fault(layout):
        return [reason]
    x, y = zip(*((item.x, item.y) for item in targets_and_gaps(layout)[0]), strict=True)
    result = scoring.score_hits(x, [False] * len(x), y)
    found = [
        f"Lopsided: the targets crowd to the {sides[axis.mpt > (min(values) + max(values)) / 2]}. "
        "Check for any that are missing or misplaced. If the sheet really is like this, its "
        "tests are scored on the targets’ ranks."
        for axis, values, sides in (
            (result.horizontal, x, ("patient’s left", "patient’s right")),
            (result.vertical, y, ("far edge", "near edge")),
        )
        if axis and axis.lopsided
    ]
    figures = Counter(item.figure for item in layout.items)
    if figures["left_gap"] != figures["right_gap"]:
        found.append(
            f"There are {figures['left_gap']} gaps on the left of a figure and "
            f"{figures['right_gap']} on the right. Unequal numbers bias the score for neglect "
            "within objects."
        )
    return found
