import numpy as np
import plotly.graph_objects as go

from neglectweb.charts.search import charts
from neglectweb.layouts import Item, TargetLayout
from neglectweb.matching import match_marks
from neglectweb.responses import Tap

LAYOUT = TargetLayout(90, 60, tuple(Item(x, y) for x in range(5, 90, 10) for y in range(5, 60, 10)))


def test_the_charts_show_a_search_of_the_top_right_there():
    places = [(85, 5), (75, 5), (65, 5), (65, 15), (75, 15), (85, 15), (85, 5)]
    taps = [Tap(1000 * order, x + 1, y) for order, (x, y) in enumerate(places)]
    path, marks, omissions = charts(match_marks(LAYOUT, taps, 4, timed=True))

    [line] = go.Figure(path.figure).select_traces({"meta": "path"})
    assert list(zip(line.x, line.y, strict=True)) == places
    assert path.rows[-1] == (7, "6.0", "85", "5", 1)
    assert marks.rows[0] == ("Top", "0 of 6", "0 of 6", "6 of 6")
    for chart, top_right in ((marks, 1), (omissions, 0)):
        figure = go.Figure(chart.figure)
        heat = np.array(figure.data[0].z)
        assert (heat[0, -1], heat[-1, 0]) == (top_right, 1 - top_right)
        assert figure.layout.yaxis.range[1] == figure.data[0].y[0]  # the first row is drawn on top
