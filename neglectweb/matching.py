"""From where a patient marked or tapped to responses, for files, entry and tests on screen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import scoring
from neglectweb.layouts import Item, TargetLayout
from neglectweb.responses import GapFigure, HitResponses, Point, Tap

# What was done to a figure. A gap sheet may be given twice, once for each kind, so these add up.
WHOLE, BROKEN = 1, 2


def targets_and_gaps(layout: TargetLayout) -> tuple[list[Item], list[Item]]:
    targets = [item for item in layout.items if item.figure == "whole"]
    return targets, [item for item in layout.items if item.figure != "whole"]


def as_marked(layout: TargetLayout, marks: Sequence[int]) -> HitResponses:
    """`marks` has one entry for each of the layout's items."""
    marked = list(zip(layout.items, marks, strict=True))
    targets = [(item, mark) for item, mark in marked if item.figure == "whole"]
    return HitResponses(
        x=tuple(item.x for item, _ in targets),
        y=tuple(item.y for item, _ in targets),
        hit=tuple(bool(mark & WHOLE) for _, mark in targets),
        size=(layout.width, layout.height),
        marked_broken=tuple(i for i, (_, mark) in enumerate(targets) if mark & BROKEN),
        gaps=tuple(
            GapFigure(
                item.x,
                item.y,
                "left" if item.figure == "left_gap" else "right",
                marked_whole=bool(mark & WHOLE),
                marked_broken=bool(mark & BROKEN),
            )
            for item, mark in marked
            if item.figure != "whole"
        ),
    )


def match_marks(
    layout: TargetLayout,
    marks: Sequence[Point | Tap],
    radius: float,
    *,
    as_broken: Sequence[Point | Tap] = (),
    timed: bool = False,
) -> HitResponses:
    """A mark belongs to the nearest printed thing within the radius, target or not.

    A mark on a demonstration target is left out. One on nothing scored is a false alarm.
    """
    targets, gaps = targets_and_gaps(layout)
    printed = [*targets, *gaps, *layout.demonstration, *layout.distractors]
    scored = range(len(layout.items))
    demonstration = range(len(scored), len(scored) + len(layout.demonstration))

    def nearest(points: Sequence[Point | Tap]) -> list[int]:
        x, y = [item.x for item in printed], [item.y for item in printed]
        return scoring.match_taps(x, y, [p.x for p in points], [p.y for p in points], radius)

    kept = [(m, at) for m, at in zip(marks, nearest(marks), strict=True) if at not in demonstration]
    whole, broken = Counter(at for _, at in kept), set(nearest(as_broken))
    taps = sorted((m for m, _ in kept if isinstance(m, Tap)), key=lambda tap: tap.time_ms)
    done = [WHOLE * (at in whole) + BROKEN * (at in broken) for at in scored]
    return replace(
        as_marked(replace(layout, items=(*targets, *gaps)), done),
        false_alarms=tuple(Point(m.x, m.y) for m, at in kept if at not in scored),
        repeats=tuple(at for at in range(len(targets)) for _ in range(whole[at] - 1)),
        taps=tuple(taps) if timed else None,
        tap_radius=radius if timed else None,
    )
