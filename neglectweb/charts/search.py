"""Charts of how a sheet was searched."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from neglectweb.charts.base import (
    BLUE,
    GRID,
    INK,
    MUTED,
    ORANGE,
    PAPER,
    Chart,
    Json,
    axis,
    figure,
    scatter,
    sides,
)
from neglectweb.responses import HitResponses

Points = NDArray[np.float64]

CELLS = 40  # along each side of a heat map
BLUR = 1 / 16  # the SD of the smoothing, as a share of the longer side
CROWDED = 200  # marks, above which the path is drawn thin


def charts(responses: HitResponses) -> list[Chart]:
    """The path, where there is a mark, and the heat maps of marks and of omissions."""
    targets = np.column_stack([responses.x, responses.y or ()])
    margin = 0.05 * np.ptp(targets, axis=0).max()
    frame = np.array([targets.min(axis=0) - margin, targets.max(axis=0) + margin])
    visits = responses.tap_targets()
    found = np.isin(np.arange(len(targets)), visits)
    maps = [
        _heat_map("marks", "found", targets, found, frame, BLUE),
        _heat_map("omissions", "missed", targets, ~found, frame, ORANGE),
    ]
    return [_path(responses, visits, targets, found, frame), *maps] if found.any() else maps


def _path(
    responses: HitResponses, visits: list[int], targets: Points, found: NDArray, frame: Points
) -> Chart:
    taps = sorted(zip(responses.taps or (), visits, strict=True), key=lambda pair: pair[0].time_ms)
    seconds = [tap.time_ms / 1000 for tap, target in taps if target >= 0]
    order = [target for _, target in taps if target >= 0]
    x, y = targets[order].T.tolist()
    strays = [tap for tap, target in taps if target < 0]
    others = [
        _dots(targets[~found], "Missed", "x-thin", ORANGE, 9),
        _dots(np.array([(tap.x, tap.y) for tap in strays]), "Stray tap", "diamond-open", MUTED, 8),
    ]
    first_visit = {target: number for number, target in reversed(list(enumerate(order, 1)))}
    return Chart(
        "Search path",
        "The targets in the order in which they were marked. An organised search runs along rows "
        "or columns, and seldom crosses itself.",
        _on_sheet(
            [
                *(trace for trace in others if trace["x"]),
                _dots(targets[found], "", "circle", BLUE, 7),
                # The replay redraws these two, in this order.
                scatter(
                    x,
                    y,
                    "Path",
                    mode="lines",
                    line={"color": BLUE, "width": 1.5 if len(x) <= CROWDED else 0.3},
                    meta="path",
                    customdata=seconds,
                ),
                _dots(targets[order[-1:]], "Latest mark", "square-open", INK, 16),
                _dots(targets[order[:1]], "First mark", "circle-open", INK, 18),
            ],
            frame,
        ),
        ("Mark", "Seconds", "x", "y", "Revisit of mark"),
        [
            (n, f"{time:.1f}", f"{across:g}", f"{down:g}", first if first < n else "")
            for n, (time, across, down, first) in enumerate(
                zip(seconds, x, y, map(first_visit.__getitem__, order), strict=True), 1
            )
        ],
        height=480,
        wide=True,
    )


def _heat_map(
    name: str, verb: str, targets: Points, chosen: NDArray, frame: Points, colour: str
) -> Chart:
    """Each cell is the share of the targets near it, so crowded parts do not look hotter."""
    cells = np.linspace(frame[0], frame[1], CELLS)
    blur = BLUR * np.ptp(frame, axis=0).max()
    across, down = np.exp(-0.5 * ((cells.T[:, :, None] - targets.T[:, None, :]) / blur) ** 2)
    # Far from any target the share is unknown, and the floor fades it to white.
    share = (down * chosen) @ across.T / np.maximum(down @ across.T, 0.02)
    heat = {
        "type": "heatmap",
        "x": cells[:, 0].tolist(),
        "y": cells[:, 1].tolist(),
        "z": share.round(2).tolist(),
        "zmin": 0,
        "zmax": 1,
        "zsmooth": "best",
        "colorscale": [[0, PAPER], [1, colour]],
        "colorbar": {"thickness": 10, "outlinewidth": 0, "tickformat": ".0%", "dtick": 0.5},
        "hoverinfo": "skip",
    }
    dots = scatter(
        *targets[chosen].T.tolist(),
        marker={"color": INK, "size": 6, "line": {"color": PAPER, "width": 1}},
    )
    column, row = (3 * (targets - frame[0]) / np.ptp(frame, axis=0)).astype(int).T

    def counted(r: int, c: int) -> str:
        there = chosen[(row == r) & (column == c)]
        return f"{there.sum()} of {len(there)}"

    return Chart(
        f"Heat map of {name}",
        f"The darker the colour, the greater the share of nearby targets that were {verb}."
        if chosen.any()
        else f"No target was {verb}.",
        _on_sheet([heat, dots], frame),
        (f"Targets {verb}", "Left", "Centre", "Right"),
        [
            (part, *(counted(r, c) for c in range(3)))
            for r, part in enumerate(("Top", "Middle", "Bottom"))
        ],
    )


def _dots(points: Points, name: str, symbol: str, colour: str, size: int) -> Json:
    marker = {"symbol": symbol, "color": colour, "size": size}
    outline = {"line": {"color": colour, "width": 0 if symbol == "circle" else 2}}
    x, y = points.reshape(-1, 2).T.tolist()
    return scatter(x, y, name, marker=marker | outline)


def _on_sheet(traces: Sequence[Json], frame: Points) -> Json:
    (left, top), (right, bottom) = frame.tolist()
    edge: Json = {"showticklabels": False, "showgrid": False, "ticks": "", "constrain": "domain"}
    edge |= {"showline": True, "mirror": True, "linecolor": GRID, "linewidth": 2}
    return figure(
        traces,
        xaxis=axis(range=[left, right], **edge),
        yaxis=axis(range=[bottom, top], scaleanchor="x", **edge),
        annotations=sides(),
        margin={"l": 8, "r": 8, "t": 8, "b": 28},
    )
