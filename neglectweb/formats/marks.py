"""Tables that hold only where the patient marked or tapped, matched to the sheet's targets."""

from collections import Counter

import scoring
from neglectweb.formats.errors import QuestionError
from neglectweb.formats.groups import Group
from neglectweb.formats.headings import MM_IN
from neglectweb.formats.records import FoundTest
from neglectweb.formats.tables import Table
from neglectweb.layouts import TargetLayout
from neglectweb.responses import GapFigure, HitResponses, Point, Tap

TAP_RADIUS = 50.0  # pixels, as in CancellationTools
MARK_RADIUS = 0.025  # of the sheet's longer side: about 7 mm on A4


def read_marks(table: Table, group: Group) -> FoundTest:
    layout = table.options.targets
    if "y" not in table:
        raise table.ask_for_columns("no column holds the hits")
    if layout is None:
        cause = "the file has positions but no hits, so it needs the targets of its sheet"
        raise QuestionError("targets", cause, sample=table.ask_for_columns("").sample)
    timed = "elapsed" in table
    points = _points(table, group, layout)
    taps = _taps(table, group, points) if timed else None
    table.problems.check()

    targets = [item for item in layout.items if item.figure == "whole"]
    gaps = [item for item in layout.items if item.figure != "whole"]
    # A mark belongs to the nearest printed thing, target or not.
    printed = [*targets, *gaps, *layout.demonstration, *layout.distractors]
    radius = TAP_RADIUS if timed else MARK_RADIUS * max(layout.width, layout.height)
    nearest = scoring.match_taps(
        [item.x for item in printed],
        [item.y for item in printed],
        [point.x for point in points],
        [point.y for point in points],
        radius,
    )
    counts = Counter(map(int, nearest))
    if counts[-1] > len(points) / 2:
        table.problems.add(
            None,
            f"{counts[-1]} of the {len(points)} marks lie on no target; check that this is the "
            "right sheet, that both have the same units and corner, and which way y runs",
        )
    unscored = len(printed) - len(layout.distractors)
    strays = [at for at, index in enumerate(nearest) if not 0 <= index < unscored]
    responses = HitResponses(
        x=tuple(item.x for item in targets),
        y=tuple(item.y for item in targets),
        hit=tuple(index in counts for index in range(len(targets))),
        size=table.options.size,
        gaps=tuple(
            GapFigure(
                gap.x, gap.y, "left" if gap.figure == "left_gap" else "right", at in counts, False
            )
            for at, gap in enumerate(gaps, len(targets))
        ),
        false_alarms=tuple(points[at] for at in strays),
        repeats=tuple(at for at in range(len(targets)) for _ in range(counts[at] - 1)),
        taps=taps,
        tap_radius=radius if timed else None,
    )
    rows = ", ".join(str(group.rows[at][0]) for at in strays[:20]) + ", ..." * (len(strays) > 20)
    note = f"{len(strays)} of the {len(points)} marks matched no target (row {rows})."
    medium = group.details.get("medium") or ("screen" if timed else None)
    return FoundTest(
        responses,
        row=group.rows[0][0] if group.rows else None,
        y_assumed=table.options.y_up is None and not timed,
        notes=(note,) if strays else (),
        **group.details | {"medium": medium},
    )


def _points(table: Table, group: Group, layout: TargetLayout) -> list[Point]:
    unit = table.by_role["x"].unit
    scale = MM_IN[unit] * layout.px_per_mm if unit in MM_IN and layout.px_per_mm else 1.0
    points = [Point(scale * table.number(r, "x"), scale * table.number(r, "y")) for r in group.rows]
    return [Point(p.x, layout.height - p.y) for p in points] if table.options.y_up else points


def _taps(table: Table, group: Group, points: list[Point]) -> tuple[Tap, ...]:
    scale = 1000 if table.by_role["elapsed"].unit == "s" else 1
    times = [scale * table.number(row, "elapsed") for row in group.rows]
    taps = (Tap(time, point.x, point.y) for time, point in zip(times, points, strict=True))
    return tuple(sorted(taps, key=lambda tap: tap.time_ms))
