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
# CancellationTools allows 50 px where its targets are 113 px apart.
RADIUS_IN_SPACINGS = 0.44
# Shares of the sheet's longer side: 18 mm and 6 mm on A4.
LARGEST_RADIUS, LARGEST_CROP = 0.06, 0.021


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
    """How near a tap must be. Sparse sheets have large figures, such as Albert's lines."""
    targets, _ = targets_and_gaps(layout)
    spacing = scoring.target_spacing(*_positions(targets).T) or np.inf
    return min(RADIUS_IN_SPACINGS * spacing, LARGEST_RADIUS * max(layout.width, layout.height))


def cancellation_plan(layout: TargetLayout, generated: bool) -> dict[str, Any]:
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
    crop = min(radius, LARGEST_CROP * max(layout.width, layout.height))  # holds one figure
    return {
        "width": layout.width,
        "height": layout.height,
        "box": _field(layout, crop) if generated else [0, 0, layout.width, layout.height],
        "radius": radius,
        "crop": crop,
        "most_taps": MOST_TAPS,
        "parts": [dict(zip(("instruction", "wanted", "unwanted"), p, strict=True)) for p in parts],
    }


def cancellation_responses(layout: TargetLayout, log: Log) -> HitResponses:
    whole, *broken = ([Tap(*touch) for touch in part if touch] for part in log.parts)
    as_broken = broken[0] if broken else ()
    return match_marks(layout, whole, tap_radius(layout), as_broken=as_broken, timed=True)


def _positions(things: Sequence[Item]) -> np.ndarray:
    return np.array([(thing.x, thing.y) for thing in things]).reshape(-1, 2)


def _field(layout: TargetLayout, margin: float) -> list[float]:
    """One of our forms without the codes in its margins, and still centred on its midline."""
    centre = np.array([layout.width, layout.height]) / 2
    reach = np.abs(_positions([*layout.items, *layout.distractors]) - centre).max(axis=0) + margin
    return [*(centre - reach).tolist(), *(2 * reach).tolist()]
