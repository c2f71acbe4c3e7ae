"""Charts of one line bisection test."""

import math

import numpy as np

from neglectweb.charts.base import (
    BLUE,
    BLUE_BAND,
    GREY_BAND,
    INK,
    MUTED,
    ORANGE,
    Chart,
    Json,
    axis,
    figure,
    scatter,
    sides,
)
from neglectweb.findings.words import interval, number
from neglectweb.responses import BisectionResponses
from scoring import BisectionResult
from scoring.bayes import BayesFit
from scoring.norms import CONTROL_RANGES, ControlComparison


def charts(responses: BisectionResponses, result: BisectionResult) -> list[Chart]:
    drawn = [marked_lines(responses, result)]
    if result.controls:
        drawn.append(against_controls(result, result.controls))
    if result.bayes:
        drawn.append(uncertainty(result.bayes, normed=result.controls is not None))
        drawn.append(expected_length(responses, result.bayes))
    return drawn


def marked_lines(responses: BisectionResponses, _: BisectionResult) -> Chart:
    """Equal lines are drawn once, with all their marks, so that the pattern shows."""
    trials = list(zip(responses.left, responses.right, responses.mark, strict=True))
    lines = sorted({trial[:2] for trial in trials}, key=lambda line: (line[1] - line[0], line))
    row = {line: i for i, line in enumerate(lines)}
    marks = [(mark, row[left, right], (left + right) / 2) for left, right, mark in trials]
    made = [(mark, y, mark - middle) for mark, y, middle in marks if mark is not None]
    size = 22 if len(lines) <= 8 else 10 if len(lines) <= 40 else 4
    traces = [
        scatter(
            [x for line in lines for x in (*line, None)],
            [y for line in lines for y in (row[line], row[line], None)],
            mode="lines",
            line={"color": INK, "width": 2 if len(lines) <= 40 else 0.5},
        ),
        scatter(
            [mark for mark, _, _ in made],
            [y for _, y, _ in made],
            "Patient's mark",
            marker={"symbol": "line-ns", "size": size, "line": {"color": ORANGE, "width": 2}},
            hovertext=[
                f"{abs(e):.1f} mm {'right' if e > 0 else 'left'} of the middle" for *_, e in made
            ],
        ),
        scatter(
            [(left + right) / 2 for left, right in lines],
            range(len(lines)),
            "True middle",
            marker={"symbol": "diamond", "size": size / 2, "color": BLUE},
        ),
    ]
    return Chart(
        "The lines and their marks",
        "Each line is drawn once, where it lay on the page, with every mark made on it.",
        figure(
            traces,
            xaxis=axis(ticksuffix=" mm"),
            yaxis=axis(visible=False, range=[len(lines) - 0.4, -0.6]),
            annotations=sides(shift=-28),
            margin={"l": 8, "r": 8, "t": 8, "b": 52},
        ),
        ("Line", "Left end (mm)", "Right end (mm)", "Mark (mm)"),
        [
            (i, number(left, 1), number(right, 1), "Skipped" if mark is None else number(mark, 1))
            for i, (left, right, mark) in enumerate(trials, 1)
        ],
    )


def _healthy(low: float, high: float, y: float, named: bool = True) -> Json:
    return scatter(
        [low, high, high, low],
        [y - 0.3, y - 0.3, y + 0.3, y + 0.3],
        "Healthy range" if named else "",
        mode="none",
        fill="toself",
        fillcolor=GREY_BAND.replace("0.13", "0.25"),
    )


def _patient(value: float, low: float | None, high: float | None, y: float, named: bool) -> Json:
    trace = scatter([value], [y], "This patient" if named else "", hovertext=[number(value)])
    trace["marker"] = {"color": ORANGE, "size": 12}
    if low is not None and high is not None:
        trace["error_x"] = {"array": [high - value], "arrayminus": [value - low], "color": ORANGE}
    return trace


def against_controls(result: BisectionResult, controls: ControlComparison) -> Chart:
    measures = (
        ("Weighting bias (EWB)", result.ewb, result.ewb_low, result.ewb_high, controls),
        ("Weighting sum (EWS)", result.ews, None, None, CONTROL_RANGES["ews"]),
        ("Mean error (DBE), mm", result.dbe_mm, None, None, CONTROL_RANGES["dbe_mm"]),
    )
    traces, layout, titles = [], {}, []
    for i, (name, value, low, high, normal) in enumerate(measures):
        n, top = str(i + 1) if i else "", 0.92 - i * 0.38
        pair = (
            _healthy(normal.low, normal.high, 0, not i),
            _patient(value or 0, low, high, 0, not i),
        )
        traces += [trace | {"xaxis": f"x{n}", "yaxis": f"y{n}"} for trace in pair]
        shown = [v for v in (normal.low, normal.high, value, low, high) if v is not None]
        room = (normal.high - normal.low) / 3  # so that both ends of the healthy range show
        layout[f"xaxis{n}"] = axis(anchor=f"y{n}", range=[min(shown) - room, max(shown) + room])
        layout[f"yaxis{n}"] = axis(visible=False, range=[-0.5, 0.5], domain=[top - 0.14, top])
        where = {"xref": "paper", "yref": "paper", "x": 0, "y": top, "yanchor": "bottom"}
        titles.append({"text": name, "showarrow": False, "xanchor": "left", **where})
    return Chart(
        "Against healthy people",
        "The range expected from 30 controls. The verdict comes from the weighting bias.",
        figure(traces, annotations=titles, **layout),
        ("Measure", "This patient", "Healthy range"),
        [(name, number(value), interval(n.low, n.high)) for name, value, _, _, n in measures],
        height=360,
    )


def uncertainty(fit: BayesFit, *, normed: bool) -> Chart:
    ends = (("Left end", "sigma_left_mm"), ("Right end", "sigma_right_mm"))
    traces, rows = [], []
    for y, (name, field) in enumerate(ends):
        value, normal = getattr(fit, field), CONTROL_RANGES[field]
        if normed:
            traces.append(_healthy(normal.low, normal.high, y, not y))
        traces.append(_patient(value.mean, value.low, value.high, y, not y))
        rows.append((name, number(value.mean, 1), interval(value.low, value.high, 1)))
    return Chart(
        "Left and right uncertainty",
        "How vaguely each end of a line is located, with its 95% interval. In neglect, one end is "
        "much vaguer than the other.",
        figure(
            traces,
            xaxis=axis(ticksuffix=" mm", rangemode="tozero"),
            yaxis=axis(
                tickvals=[0, 1],
                ticktext=[name for name, _ in ends],
                range=[1.6, -0.6],
                showgrid=False,
            ),
            showlegend=True,
        ),
        ("End", "Uncertainty (mm)", "95% interval"),
        rows,
        height=240,
    )


def expected_length(responses: BisectionResponses, fit: BayesFit) -> Chart:
    shown = sorted({r - left for left, r in zip(responses.left, responses.right, strict=True)})
    mean, sd = fit.length_mean_mm.mean, math.sqrt(fit.length_var_mm2.mean)
    end = 1.1 * max(shown[-1], min(mean + 3 * sd, 2 * shown[-1]))
    # Points gather at the peak as well, since a rigid expectation is only a millimetre wide.
    x = np.union1d(np.linspace(end / 60, end, 60), np.linspace(mean - 4 * sd, mean + 4 * sd, 81))
    x = x[(x > 0) & (x <= end)]
    log_density = (fit.alpha - 1) * np.log(x) - fit.beta * x
    density = np.exp(log_density - log_density.max())
    traces = [
        scatter(
            x.round(2).tolist(),
            density.round(3).tolist(),
            "Expected by the patient",
            mode="lines",
            fill="tozeroy",
            fillcolor=BLUE_BAND,
            line={"color": BLUE},
        ),
        scatter(
            shown,
            [0] * len(shown),
            "Lengths shown",
            marker={"symbol": "triangle-up", "size": 13, "color": MUTED},
            cliponaxis=False,
        ),
    ]
    return Chart(
        "Expected line length",
        "A narrow peak means that the patient marks at a fixed distance from one end, whatever the "
        "line's real length.",
        figure(
            traces,
            xaxis=axis(ticksuffix=" mm", range=[0, end]),
            yaxis=axis(visible=False, range=[-0.04, 1.05]),
        ),
        ("Length", "Mean (mm)", "SD (mm)"),
        [
            ("Expected", number(mean, 1), number(sd, 1)),
            *(("Shown", number(length, 1), "") for length in shown[:10]),
        ],
        height=240,
    )
