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
BANDS = ("#eaf2f5", "#f6f1e6")
BAND_EDGE = {"width": 1, "color": "#b4c4cc"}  # in black and white, the tints look alike
GRID = "#d8e1e5"  # darker than usual, to show on the bands
JOINING_LINE = {"color": "#9db2bc", "width": 1.5}
CROWD = 40  # marks in a panel
TITLE_ROOM, MOST_TITLE_SHARE = 36, 0.24  # above each panel: in pixels, and of a low panel
TITLE = {"xref": "paper", "yanchor": "bottom", "yshift": 2, "font": {"color": INK}}
WARD_STRIP = {"yref": "paper", "ysizemode": "pixel", "yanchor": 1, "y1": 22, "line": {"width": 0}}
WARD = {"yanchor": "middle", "xshift": 2, "yshift": 11, "borderpad": 1}
BESIDE = {"xref": "paper", "xshift": 3, "align": "left"}
UPRIGHT = {"textangle": -90, "yanchor": "middle", "font": {"size": 11, "color": MUTED}}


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
    drawing = _Drawing(panels, onset, panel_height)
    drawing.add_bands(bands)
    for place, panel in enumerate(panels):
        drawing.add_panel(place, panel)
    rows = [
        (_day(m), panel.title, m.sheet, number(m.value), interval(m.low, m.high), m.words)
        for panel in panels
        for m in panel.marks
    ]
    columns = ("Date", "Measure", "Sheet", "Value", "95% interval", "Finding")
    height = panel_height * len(panels) + 100
    return Chart(title, caption, drawing.figure(), columns, rows, height=height, wide=True)


class _Drawing:
    def __init__(self, panels: Sequence[Panel], onset: date | None, panel_height: int) -> None:
        times = [mark.time for panel in panels for mark in panel.marks]
        room = max((max(times) - min(times)) * 0.07, timedelta(days=1))
        self.start, self.end = min(times) - room, max(times) + room
        self.onset, self.panels, self.panel_height = onset, len(panels), panel_height
        self.sheets: list[str] = []
        self.traces: list[Json] = []
        self.shapes: list[Json] = []
        self.notes: list[Json] = []
        self.axes: dict[str, Json] = {}

    def at(self, time: datetime) -> float | str:
        if self.onset is None:
            return time.isoformat(timespec="seconds")
        return round((time - datetime.combine(self.onset, datetime.min.time())) / timedelta(1), 3)

    def add_bands(self, bands: Sequence[Band]) -> None:
        shown = (band for band in bands if band.end > self.start and band.start < self.end)
        for i, (ward, first, last) in enumerate(shown):
            first, last = max(first, self.start), min(last, self.end)
            style = {"fillcolor": BANDS[i % 2], "line": BAND_EDGE, "layer": "below"}
            # A piece for each panel leaves clear the gaps between them, where the titles are.
            pieces = [self._upright(first, last, _inside(n)) | style for n in range(self.panels)]
            self.shapes += [pieces[0] | WARD_STRIP, *pieces]
            letters = int(75 * (last - first) / (self.end - self.start))
            if letters > 3:
                name = ward if len(ward) <= letters else f"{ward[: letters - 1]}…"
                # On a narrow screen a name runs on under the next, whose ground hides the rest.
                note = _note(text(name), self.at(first), 1, "paper", bgcolor=BANDS[i % 2], **WARD)
                self.notes.append(note)

    def add_panel(self, place: int, panel: Panel) -> None:
        y, inside = _y_axis(place), _inside(place)
        top = 1 - (place + min(TITLE_ROOM / self.panel_height, MOST_TITLE_SHARE)) / self.panels
        domain = [1 - (place + 1) / self.panels, top]
        self.axes[y.replace("y", "yaxis")] = axis(domain=domain, gridcolor=GRID, **_scale(panel))
        self.notes.append(_note(f"<b>{panel.title}</b>", 0, 1, inside, **TITLE))
        if panel.reach:
            # Each stands on its own side of the zero line, however low the panel is.
            self.notes.append(
                _note("Left<br>neglect", 1, 0, y, yanchor="bottom", yshift=4, **BESIDE)
            )
            self.notes.append(
                _note("Right<br>neglect", 1, 0, y, yanchor="top", yshift=-4, **BESIDE)
            )
        # The line joins the most extreme mark of each sitting, and breaks where there is none.
        leads = [
            max(sitting, key=lambda m: -1 if m.value is None else abs(m.value))
            for _, sitting in groupby(panel.marks, lambda m: m.time)
        ]
        path = [self.at(m.time) for m in leads], [m.value for m in leads]
        self.traces.append(scatter(*path, mode="lines", line=JOINING_LINE, yaxis=y))
        scored = [mark for mark in panel.marks if mark.value is not None]
        for sheet in dict.fromkeys(mark.sheet for mark in scored):
            new = sheet not in self.sheets
            self.sheets += [sheet] * new
            marks = [mark for mark in scored if mark.sheet == sheet]
            trace = _marks(marks, [self.at(m.time) for m in marks], self.sheets.index(sheet))
            self.traces.append(trace | {"yaxis": y, "showlegend": new})
        self._add_gaps(panel, inside)

    def _add_gaps(self, panel: Panel, inside: str) -> None:
        gaps = [mark for mark in panel.marks if mark.value is None]
        dotted = {"type": "line", "line": {"color": MUTED, "dash": "dot", "width": 1}}
        self.shapes += [self._upright(gap.time, gap.time, inside) | dotted for gap in gaps]
        letters = self.panel_height // 8 + 2
        # Labels must cover neither each other nor a crowd of marks; the table has them all.
        room, labelled = (self.end - self.start) / 10, datetime.max  # noqa: DTZ901
        for gap in reversed(gaps[-1:] if len(panel.marks) >= CROWD else gaps):
            if labelled - gap.time < room:
                continue
            labelled = gap.time
            lines = (
                textwrap.shorten(s, letters, placeholder="…") for s in gap.words.split(": ", 1)
            )
            words = "<br>".join(map(text, lines))
            self.notes.append(_note(words, self.at(gap.time), 0.5, inside, **UPRIGHT))

    def _upright(self, first: datetime, last: datetime, yref: str) -> Json:
        return {"x0": self.at(first), "x1": self.at(last), "yref": yref, "y0": 0, "y1": 1}

    def figure(self) -> Json:
        along = axis(
            "Days since the stroke" if self.onset else "",
            range=[self.at(self.start), self.at(self.end)],
            anchor=_y_axis(self.panels - 1),
            showgrid=False,
        )
        if self.onset is None:
            along |= {"type": "date", "tickformat": "%-d %b\n%Y"}
        if self.end - self.start < timedelta(days=5):
            along["dtick"] = 1 if self.onset else 86_400_000  # a tick a day, and not every hour
        drawn = figure(self.traces, xaxis=along, shapes=self.shapes, annotations=self.notes)
        drawn["layout"] |= self.axes
        drawn["layout"]["margin"] |= {"t": 24, "r": 52}
        drawn["layout"]["legend"] |= {"yref": "container", "y": 0}
        return drawn


def _y_axis(place: int) -> str:
    return f"y{place + 1}" if place else "y"


def _inside(place: int) -> str:
    return f"{_y_axis(place)} domain"


def _day(mark: Mark) -> str:
    return f"{mark.time.day} {mark.time:%B %Y}"


def _scale(panel: Panel) -> Json:
    if not panel.reach:
        top = max(mark.value or 0 for mark in panel.marks) or 1
        return {"range": [-0.2 * top, 1.2 * top], "nticks": 3}  # a mark at 0 must show whole
    values = [
        v for mark in panel.marks for v in (mark.value, mark.low, mark.high) if v is not None
    ] or [0]
    mostly_right = -min(values) > max(*values, 0.2 * panel.reach)  # noise does not turn the axis
    below, above = (1, 0.3) if mostly_right else (0.3, 1)
    margin = 0.1 * panel.reach
    ends = [
        min(-below * panel.reach, min(values) - margin),
        max(above * panel.reach, max(values) + margin),
    ]
    return {"range": ends, "nticks": 6, "zeroline": True, "zerolinecolor": MUTED}


def _marks(marks: list[Mark], x: list[float | str], n: int) -> Json:
    colour = COLOURS[n % len(COLOURS)]
    return scatter(
        x,
        [mark.value for mark in marks],
        text(textwrap.shorten(marks[0].sheet, 40, placeholder="…")),
        marker={
            "symbol": SYMBOLS[n % len(SYMBOLS)],
            "color": colour,
            "size": 12 if len(marks) < CROWD else 7,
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
        hovertext=[f"{_day(m)}<br>{text(m.words)}" for m in marks],
        customdata=[mark.link for mark in marks],
        meta="links",
    )


def _note(words: str, x: float | str, y: float, yref: str, **options: object) -> Json:
    place = {"x": x, "y": y, "yref": yref, "xanchor": "left"}
    return {
        "text": words,
        "showarrow": False,
        "font": {"color": MUTED},
        **place,
        **options,
    }
