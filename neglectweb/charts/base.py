"""What all charts share. Figures are Plotly's plain JSON: its Python objects cost 20 ms a page."""

import html
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from scoring import Curve

INK, MUTED, GRID, PAPER = "#17262e", "#52636d", "#e3e9ec", "#ffffff"
BLUE, BLUE_BAND = "#0b5c7a", "rgba(11, 92, 122, 0.14)"
ORANGE, ORANGE_BAND = "#b4460e", "rgba(180, 70, 14, 0.14)"
GREY_BAND = "rgba(82, 99, 109, 0.13)"
FONT = "-apple-system, BlinkMacSystemFont, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif"

Json = dict[str, Any]


@dataclass(frozen=True)
class Chart:
    """A figure with the table that says the same; `charts/chart.html` draws it."""

    title: str
    caption: str
    figure: Json
    columns: Sequence[str]
    rows: Sequence[Sequence[object]]
    height: int = 320
    wide: bool = False


def text(words: object) -> str:
    """Users' words for a label or hover text, which Plotly would otherwise read as HTML."""
    return html.escape(str(words), quote=False).replace("%{", "%&#123;")


def axis(title: str = "", **options: Any) -> Json:
    return {
        "title": {"text": title, "font": {"size": 13, "color": MUTED}, "standoff": 8},
        "gridcolor": GRID,
        "zeroline": False,
        "fixedrange": True,  # so that a finger scrolls the page and does not zoom the chart
        "automargin": True,
        "ticklabelstandoff": 6,
        **options,
    }


def figure(traces: Sequence[Json], **layout: Any) -> Json:
    return {
        "data": list(traces),
        "layout": {
            "font": {"family": FONT, "size": 13, "color": INK},
            "margin": {"l": 8, "r": 8, "t": 8, "b": 8},
            "paper_bgcolor": PAPER,
            "plot_bgcolor": PAPER,
            "dragmode": False,
            "hovermode": "closest",
            "legend": {
                "orientation": "h",
                "x": 0,
                "y": 1.02,
                "yanchor": "bottom",
                "traceorder": "normal",  # a filled band would reverse it
                "itemclick": False,
                "itemdoubleclick": False,
            },
            **layout,
        },
    }


def scatter(x: Sequence[Any], y: Sequence[Any], name: str = "", **options: Any) -> Json:
    """Markers unless `mode` says otherwise; in the legend only when it has a name."""
    return {
        "type": "scatter",
        "mode": "markers",
        "x": list(x),
        "y": list(y),
        "name": name,
        "showlegend": bool(name),
        "hoverinfo": "text" if "hovertext" in options else "skip",
        **options,
    }


def fitted(x: Sequence[float], curve: Curve, name: str, shade: str, **line: str) -> list[Json]:
    """A curve in its 95% band. It is stored as a few points, which a spline joins."""
    edge = {"mode": "lines", "line": {"shape": "spline", "width": 0}}
    return [
        scatter(x, curve.low, "", **edge),
        scatter(x, curve.high, "", fill="tonexty", fillcolor=shade, **edge),
        scatter(x, curve.rate, name, mode="lines", line={"shape": "spline", **line}),
    ]


def sides(shift: int = -4) -> list[Json]:
    """Names the patient's left and right under a chart: a side is never left to a sign."""
    return [
        {
            "text": words,
            "x": x,
            "y": 0,
            "xref": "x domain",
            "yref": "y domain",
            "xanchor": anchor,
            "yanchor": "top",
            "yshift": shift,
            "showarrow": False,
            "font": {"color": MUTED},
        }
        for words, x, anchor in (("Patient's left", 0, "left"), ("Patient's right", 1, "right"))
    ]


def shrunk(chart: Chart, height: int) -> Chart:
    """The same chart for a crowded printed page: smaller marks and smaller type."""
    traces = [
        trace | {"marker": marker | {"size": marker["size"] * 0.65}}
        if (marker := trace.get("marker"))
        else trace
        for trace in chart.figure["data"]
    ]
    layout = chart.figure["layout"]
    layout = layout | {"font": layout["font"] | {"size": 11}}
    return replace(chart, figure={"data": traces, "layout": layout}, height=height)
