"""Charts of one hit/miss test."""

from collections.abc import Sequence

import numpy as np

from neglectweb.charts.base import (
    BLUE,
    BLUE_BAND,
    GRID,
    INK,
    MUTED,
    ORANGE,
    Chart,
    Json,
    axis,
    figure,
    fitted,
    scatter,
    sides,
)
from neglectweb.responses import HitResponses
from scoring import HitsResult

MOST_STRIPS = 10


def charts(responses: HitResponses, result: HitsResult) -> list[Chart]:
    return [hit_rate(responses, result), sheet_map(responses, result)]


def hit_rate(responses: HitResponses, result: HitsResult) -> Chart:
    across, strips = result.horizontal, _strips(responses)
    traces = []
    if curve := across.curve:
        traces += fitted(curve.x, curve, "Fitted curve", BLUE_BAND, color=BLUE)
    traces.append(
        scatter(
            [x for x, _, _ in strips],
            [found / targets for _, found, targets in strips],
            "Found",
            marker={"color": INK, "size": 9},
            hovertext=[f"{found} of {targets} found" for _, found, targets in strips],
        )
    )
    caption = "Dots are the share found in each strip"
    caption += "; the shading is the curve's 95% band." if curve else "."
    centre = "Targets' mean" if across.lopsided else "Centre"
    traces.append(_upright(across.mpt, centre, MUTED, "dot"))
    if across.mph is not None:
        traces.append(_upright(across.mph, "MPH", ORANGE, "solid"))
        caption += (
            " The targets crowd to one side, so the verdict uses their order and not this MPH."
            if across.lopsided
            else " Neglect pushes the mean position of hits (MPH) away from the centre."
        )
    return Chart(
        "Hit rate by position",
        caption,
        rates_figure(traces),
        ("Strip, from the left", "Mean position", "Found", "Targets"),
        [(i, f"{x:.4g}", found, targets) for i, (x, found, targets) in enumerate(strips, 1)],
        height=360,
    )


def rates_figure(traces: Sequence[Json]) -> Json:
    return figure(
        traces,
        xaxis=axis(showticklabels=False, showgrid=False),
        yaxis=axis(range=[-0.05, 1.05], tickformat=".0%", dtick=0.25),
        annotations=sides(),
        margin={"l": 8, "r": 8, "t": 8, "b": 28},
    )


def _strips(responses: HitResponses) -> list[tuple[float, int, int]]:
    """The mean position, hits and targets of each column, or of equally wide strips."""
    x, hit = np.array(responses.x), np.array(responses.hit)
    columns, strip = np.unique(x, return_inverse=True)
    if len(columns) > 16:
        strips = min(MOST_STRIPS, len(x) // 5)
        strip = np.minimum(((x - x.min()) / np.ptp(x) * strips).astype(int), strips - 1)
    inside = (strip == i for i in np.unique(strip))
    return [(float(x[i].mean()), int(hit[i].sum()), int(i.sum())) for i in inside]


def _upright(x: float, name: str, colour: str, dash: str) -> Json:
    return scatter([x, x], [-0.05, 1.05], name, mode="lines", line={"color": colour, "dash": dash})


def sheet_map(responses: HitResponses, result: HitsResult) -> Chart:
    x, y = responses.x, responses.y or _stacked(responses.x)
    size = 11 if len(x) <= 130 else 7 if len(x) <= 500 else 4
    targets = list(zip(x, y, responses.hit, strict=True))
    overlooked = [gap for gap in responses.gaps if gap.marked_whole]
    layers = (
        ("Found", "circle", BLUE, [(x, y) for x, y, hit in targets if hit]),
        ("Missed", "x-thin", ORANGE, [(x, y) for x, y, hit in targets if not hit]),
        ("Marked again", "circle-open", INK, [(x[i], y[i]) for i in set(responses.repeats)]),
        ("False alarm", "diamond-open", MUTED, [(p.x, p.y) for p in responses.false_alarms]),
        *(
            (
                f"{side.title()} gap overlooked",
                f"triangle-{side}-open",
                INK,
                [(gap.x, gap.y) for gap in overlooked if gap.side == side],
            )
            for side in ("left", "right")
        ),
    )
    traces = [
        scatter(
            [x for x, _ in points],
            [y for _, y in points],
            name,
            marker={
                "symbol": symbol,
                "color": colour,
                "size": size * (1.8 if name == "Marked again" else 1),
                "line": {"color": colour, "width": 0 if name == "Found" else 2},
            },
        )
        for name, symbol, colour, points in layers
        if points
    ]
    frame: Json = {"showticklabels": False, "showgrid": False, "constrain": "domain"}
    frame |= {"showline": True, "mirror": True, "linecolor": GRID, "linewidth": 2}
    spread = responses.y is not None and result.vertical is not None and min(x) < max(x)
    # True to scale, unless x and y are plainly in different units.
    to_scale = spread and 0.2 < (max(y) - min(y)) / (max(x) - min(x)) < 2
    return Chart(
        "Map of hits and omissions",
        "The sheet as it lay in front of the patient."
        if responses.y
        else "Only left-to-right positions were given; repeats of a position are stacked.",
        figure(
            traces,
            xaxis=axis(**frame),
            yaxis=axis(
                autorange=True if responses.y_up else "reversed",
                **frame | ({"scaleanchor": "x"} if to_scale else {}),
            ),
            annotations=sides(),
            margin={"l": 8, "r": 8, "t": 8, "b": 28},
            showlegend=True,
        ),
        ("Mark", "x", "y"),
        [
            (name, f"{x:g}", f"{y:g}" if responses.y else "")
            for name, _, _, points in layers
            for x, y in sorted(points)
        ],
        height=360,
    )


def _stacked(positions: Sequence[float]) -> tuple[float, ...]:
    seen: dict[float, int] = {}
    rows = []
    for x in positions:
        seen[x] = seen.get(x, 0) + 1
        rows.append(seen[x])
    return tuple(rows)
