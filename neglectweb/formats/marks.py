"""Tables that hold only where the patient marked or tapped, matched to the sheet's targets."""

from collections.abc import Sequence
from dataclasses import replace

from neglectweb.formats.errors import QuestionError, listed
from neglectweb.formats.groups import Group
from neglectweb.formats.headings import MM_IN
from neglectweb.formats.records import FoundTest
from neglectweb.formats.tables import Table
from neglectweb.layouts import TargetLayout
from neglectweb.matching import match_marks
from neglectweb.responses import Point, Tap

TAP_RADIUS = 50.0  # pixels, as in CancellationTools
FEW_TAPS = 10  # so many strays may be all that a patient managed, rather than the wrong sheet
MARK_RADIUS = 0.025  # of the sheet's longer side: about 7 mm on A4


def read_marks(table: Table, group: Group) -> FoundTest:
    layout = table.options.targets
    if "y" not in table:
        raise table.ask_for_columns("no column holds the hits")
    if layout is None:
        cause = "the file has positions but no hits, so it needs the targets of its sheet"
        sample = table.ask_for_columns(cause).sample
        raise QuestionError("targets", cause, sample=sample, shape=table.shape)
    timed = "elapsed" in table
    places = _points(table, group, layout)
    points: Sequence[Point | Tap] = _taps(table, group, places) if timed else places
    table.problems.check()

    radius = TAP_RADIUS if timed else MARK_RADIUS * max(layout.width, layout.height)
    responses = match_marks(layout, points, radius, timed=timed)
    responses = replace(responses, size=table.options.size)
    unmatched = set(responses.false_alarms)
    strays = [at for at, point in enumerate(points) if Point(point.x, point.y) in unmatched]
    if len(strays) > max(len(points) / 2, FEW_TAPS if timed else 0):
        table.problems.add(
            None,
            f"{len(strays)} of the {len(points)} marks lie on no target; check that this is the "
            "right sheet, that both have the same units and corner, and which way y runs",
        )
    rows = listed([group.rows[at][0] for at in strays])
    note = f"{len(strays)} of the {len(points)} marks matched no target (row {rows})."
    details = dict(group.details)
    details["medium"] = details.get("medium") or ("screen" if timed else None)
    return FoundTest(
        responses,
        row=group.rows[0][0] if group.rows else None,
        y_assumed=table.options.y_up is None and not timed,
        notes=(note,) if strays else (),
        **details,
    )


def _points(table: Table, group: Group, layout: TargetLayout) -> list[Point]:
    unit = table.by_role["x"].unit
    scale = MM_IN[unit] * layout.px_per_mm if unit in MM_IN and layout.px_per_mm else 1.0
    points = [Point(scale * table.number(r, "x"), scale * table.number(r, "y")) for r in group.rows]
    return [Point(p.x, layout.height - p.y) for p in points] if table.options.y_up else points


def _taps(table: Table, group: Group, points: list[Point]) -> list[Tap]:
    scale = 1000 if table.by_role["elapsed"].unit == "s" else 1
    times = [scale * table.number(row, "elapsed") for row in group.rows]
    return [Tap(time, point.x, point.y) for time, point in zip(times, points, strict=True)]
