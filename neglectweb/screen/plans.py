"""What the browser is told to show, and what its log means. Neither needs the database."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError

import scoring
from neglectweb.layouts import Item, LineLayout, TargetLayout
from neglectweb.matching import match_marks, targets_and_gaps
from neglectweb.responses import BisectionResponses, HitResponses, Tap
from neglectweb.screen.models import MOST_TAPS, Log

LINE_MARGIN_MM = 5
RADIUS_SHARE = 50 / 1920  # of the sheet's longer side, as in CancellationTools


def width_needed_mm(layout: LineLayout) -> float:
    reach = max(max(abs(line.left), abs(line.right)) for line in layout.lines)
    return 2 * (reach + LINE_MARGIN_MM)


def bisection_plan(layout: LineLayout) -> dict[str, Any]:
    return {
        "lines": [(line.left, line.right) for line in layout.lines],
        "width": width_needed_mm(layout),
        "most_taps": len(layout.lines),
        "parts": [{"instruction": "Touch the middle of each line."}],
    }


def bisection_responses(layout: LineLayout, log: Log) -> BisectionResponses:
    """Lines that were never reached count as skipped."""
    marks = [touch[1] if touch else None for touch in log.parts[0]]
    if len(marks) > len(layout.lines):
        raise ValidationError("There are more marks than lines.")
    return BisectionResponses(
        left=tuple(line.left for line in layout.lines),
        right=tuple(line.right for line in layout.lines),
        mark=(*marks, *[None] * (len(layout.lines) - len(marks))),
    )


def tap_radius(layout: TargetLayout) -> float:
    """How near a tap must be. It stops short of the unlisted figures between close targets."""
    targets, _ = targets_and_gaps(layout)
    radius = RADIUS_SHARE * max(layout.width, layout.height)
    return min(radius, (scoring.target_spacing(*_positions(targets).T) or np.inf) / 2)


def cancellation_plan(layout: TargetLayout) -> dict[str, Any]:
    targets, gaps = targets_and_gaps(layout)
    whole = _positions((layout.demonstration or targets)[:1]).tolist()
    if gaps:
        broken = _positions(list({gap.figure: gap for gap in gaps}.values())).tolist()
        parts = [
            ("Touch every whole figure, like this one.", whole, broken),
            ("Now touch every figure that has a gap, like these.", broken, whole),
        ]
    else:
        others = _positions(layout.distractors[:2]).tolist()
        parts = [("Touch every figure like this one.", whole, others)]
    radius = tap_radius(layout)
    return {
        "width": layout.width,
        "height": layout.height,
        "box": _box(layout, margin=1.5 * radius),
        "radius": radius,
        "crop": 0.8 * radius,
        "most_taps": MOST_TAPS,
        "parts": [dict(zip(("instruction", "wanted", "unwanted"), p, strict=True)) for p in parts],
    }


def cancellation_responses(layout: TargetLayout, log: Log) -> HitResponses:
    whole, *broken = ([Tap(*touch) for touch in part if touch] for part in log.parts)
    as_broken = broken[0] if broken else ()
    return match_marks(layout, whole, tap_radius(layout), as_broken=as_broken, timed=True)


def _positions(things: Sequence[Item]) -> np.ndarray:
    return np.array([(thing.x, thing.y) for thing in things]).reshape(-1, 2)


def _box(layout: TargetLayout, margin: float) -> list[float]:
    """The part of the picture to show: without its margins, where every figure on it is listed.

    It keeps the picture's centre, so that the sheet's midline is the screen's.
    """
    centre = reach = np.array([layout.width, layout.height]) / 2
    if layout.distractors or targets_and_gaps(layout)[1]:
        figures = _positions([*layout.items, *layout.distractors, *layout.demonstration])
        reach = np.minimum(centre, np.abs(figures - centre).max(axis=0) + margin)
    return [*(centre - reach).tolist(), *(2 * reach).tolist()]
