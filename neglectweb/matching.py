"""From where a patient marked or tapped to responses, for files and for tests on screen."""

from collections import Counter
from collections.abc import Sequence

import scoring
from neglectweb.layouts import Item, TargetLayout
from neglectweb.responses import GapFigure, HitResponses, Point, Tap


def targets_and_gaps(layout: TargetLayout) -> tuple[list[Item], list[Item]]:
    targets = [item for item in layout.items if item.figure == "whole"]
    return targets, [item for item in layout.items if item.figure != "whole"]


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
    return HitResponses(
        x=tuple(item.x for item in targets),
        y=tuple(item.y for item in targets),
        hit=tuple(at in whole for at in range(len(targets))),
        size=(layout.width, layout.height),
        gaps=tuple(
            GapFigure(
                gap.x,
                gap.y,
                "left" if gap.figure == "left_gap" else "right",
                marked_whole=at in whole,
                marked_broken=at in broken,
            )
            for at, gap in enumerate(gaps, len(targets))
        ),
        marked_broken=tuple(at for at in range(len(targets)) if at in broken),
        false_alarms=tuple(Point(m.x, m.y) for m, at in kept if at not in scored),
        repeats=tuple(at for at in range(len(targets)) for _ in range(whole[at] - 1)),
        taps=tuple(taps) if timed else None,
        tap_radius=radius if timed else None,
    )
