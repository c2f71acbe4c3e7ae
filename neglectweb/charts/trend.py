"""A patient's scores over time, in aligned panels on bands that show each ward stay."""

import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import groupby
from typing import NamedTuple

from neglectweb.charts.base import (
    BLUE,
    INK,
    MUTED,
    ORANGE,
    Chart,
    Json,
    axis,
    figure,
    scatter,
    text,
)
from neglectweb.findings.words import interval, number

SYMBOLS = ("circle", "square", "diamond", "triangle-up", "star", "cross", "hexagon", "bowtie")
COLOURS = (BLUE, ORANGE, "#5b3f94", "#1c6b45", INK)
BANDS = ("rgba(11, 92, 122, 0.07)", "rgba(122, 86, 0, 0.08)")
BAND_EDGE = {"width": 1, "color": "#9db2bc"}  # in black and white, the tints look alike


class Mark(NamedTuple):
    """Times are local, without a zone. A mark without a value is a gap, with its reason."""

    time: datetime
    sheet: str
    link: str
    words: str
    value: float | None = None
    low: float | None = None
    high: float | None = None


@dataclass(frozen=True)
class Panel:
    title: str
    marks: list[Mark]
    reach: float = 0  # for a measure of side: the least that the axis shows, so noise looks small


class Band(NamedTuple):
    ward: str
    start: datetime
    end: datetime


def trend(
    title: str,
    caption: str,
    panels: Sequence[Panel],
    bands: Sequence[Band],
    onset: date | None = None,
    panel_height: int = 200,
) -> Chart:
    """With `onset`, the axis counts days since then."""

    def at(time: datetime) -> float | str:
        if onset is None:
            return time.isoformat(timespec="seconds")
        return round((time - datetime.combine(onset, datetime.min.time())) / timedelta(1), 3)

    times = [mark.time for panel in panels for mark in panel.marks]
    room = max((max(times) - min(times)) * 0.07, timedelta(days=1))
    start, end = min(times) - room, max(times) + room
    sheets = list(dict.fromkeys(m.sheet for p in panels for m in p.marks if m.value is not None))
    height = panel_height * len(panels)
    traces, shapes, notes, layout, listed = [], [], [], {}, set()

    for i, (ward, first, last) in enumerate(b for b in bands if b.end > start and b.start < end):
        first, last = max(first, start), min(last, end)
        place = {"x0": at(first), "x1": at(last), "yref": "paper", "y0": 0, "y1": 1}
        shapes.append({"fillcolor": BANDS[i % 2], "line": BAND_EDGE, "layer": "below", **place})
        if (letters := int(75 * (last - first) / (end - start))) > 3:
            name = ward if len(ward) <= letters else f"{ward[: letters - 1]}…"
            notes.append(_note(text(name), at(first), 1, "paper", yanchor="bottom"))

    for i, panel in enumerate(panels):
        y = f"y{i + 1}" if i else "y"
        domain = [1 - (i + 1) / len(panels), 1 - i / len(panels) - 26 / height]
        layout[y.replace("y", "yaxis")] = axis(domain=domain, nticks=6, **_scale(panel))
        corner = {"xref": "paper", "font": {"color": INK}, "bgcolor": "rgba(255, 255, 255, 0.8)"}
        notes.append(
            _note(f"<b>{panel.title}</b>", 0, domain[1], "paper", yanchor="bottom", **corner)
        )
        if panel.reach:
            for side, height_, anchor in (("Left", 1, "top"), ("Right", 0, "bottom")):
                beside = {"xref": "paper", "xshift": 3, "yanchor": anchor, "align": "left"}
                notes.append(_note(f"{side}<br>neglect", 1, height_, f"{y} domain", **beside))
        # The line joins the most extreme mark of each sitting, and breaks where there is none.
        leads = [
            max(sitting, key=lambda m: -1 if m.value is None else abs(m.value))
            for _, sitting in groupby(panel.marks, lambda m: m.time)
        ]
        path = [at(m.time) for m in leads], [m.value for m in leads]
        traces.append(
            scatter(*path, mode="lines", line={"color": "#9db2bc", "width": 1.5}, yaxis=y)
        )
        for n, sheet in enumerate(sheets):
            if marks := [m for m in panel.marks if m.sheet == sheet and m.value is not None]:
                trace = _marks(marks, [at(m.time) for m in marks], n)
                traces.append(trace | {"yaxis": y, "showlegend": sheet not in listed})
                listed.add(sheet)
        gaps = [mark for mark in panel.marks if mark.value is None]
        for gap in gaps:
            place = {
                "x0": at(gap.time),
                "x1": at(gap.time),
                "yref": f"{y} domain",
                "y0": 0,
                "y1": 1,
            }
            shapes.append(
                {"type": "line", "line": {"color": MUTED, "dash": "dot", "width": 1}, **place}
            )
        for gap in gaps[-3:]:  # more labels would cover the marks; the table has them all
            lines = (
                textwrap.shorten(part, panel_height // 8 + 2, placeholder="…")
                for part in gap.words.split(": ", 1)
            )
            words = "<br>".join(map(text, lines))
            upright = {"textangle": -90, "yanchor": "middle", "font": {"size": 11, "color": MUTED}}
            notes.append(_note(words, at(gap.time), 0.5, f"{y} domain", **upright))

    along = axis("Days since the stroke" if onset else "", range=[at(start), at(end)], anchor=y)
    if onset is None:
        along |= {"type": "date", "tickformat": "%-d %b\n%Y", "nticks": 8}
        if end - start < timedelta(days=8):
            along["dtick"] = 86_400_000
    drawn = figure(
        traces, xaxis=along | {"showgrid": False}, shapes=shapes, annotations=notes, **layout
    )
    drawn["layout"]["margin"] |= {"t": 24, "r": 52}
    drawn["layout"]["legend"] |= {"yref": "container", "y": 0}
    rows = [
        (
            f"{m.time.day} {m.time:%B %Y}",
            p.title,
            m.sheet,
            number(m.value),
            interval(m.low, m.high),
            m.words,
        )
        for p in panels
        for m in p.marks
    ]
    columns = ("Date", "Measure", "Sheet", "Value", "95% interval", "Finding")
    return Chart(title, caption, drawn, columns, rows, height=height + 100, wide=True)


def _scale(panel: Panel) -> Json:
    if not panel.reach:
        return {"rangemode": "tozero"}
    values = [v for mark in panel.marks for v in mark[-3:] if v is not None] or [0]
    mostly_right = -min(values) > max(values)
    below, above = (1, 0.3) if mostly_right else (0.3, 1)
    margin = 0.1 * panel.reach
    ends = [
        min(-below * panel.reach, min(values) - margin),
        max(above * panel.reach, max(values) + margin),
    ]
    return {"range": ends, "zeroline": True, "zerolinecolor": MUTED}


def _marks(marks: list[Mark], x: list[float | str], n: int) -> Json:
    colour = COLOURS[n % len(COLOURS)]
    return scatter(
        x,
        [mark.value for mark in marks],
        text(textwrap.shorten(marks[0].sheet, 40, placeholder="…")),
        marker={
            "symbol": SYMBOLS[n % len(SYMBOLS)],
            "color": colour,
            "size": 12 if len(marks) < 40 else 7,
        },
        error_y={
            "array": [
                round(m.high - (m.value or 0), 4) if m.high is not None else 0 for m in marks
            ],
            "arrayminus": [
                round((m.value or 0) - m.low, 4) if m.low is not None else 0 for m in marks
            ],
            "color": colour,
            "thickness": 1.5,
            "width": 0,
        },
        hovertext=[f"{m.time.day} {m.time:%B %Y}<br>{text(m.words)}" for m in marks],
        customdata=[mark.link for mark in marks],
        meta="links",
    )


def _note(words: str, x: float | str, y: float, yref: str, **options: object) -> Json:
    place = {"x": x, "y": y, "yref": yref, "xanchor": "left"}
    return {
        "text": words,
        "showarrow": False,
        "font": {"size": 12, "color": MUTED},
        **place,
        **options,
    }
