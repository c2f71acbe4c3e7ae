"""Two tests on one chart."""

from collections.abc import Sequence

from neglectweb.charts.base import BLUE, BLUE_BAND, ORANGE, ORANGE_BAND, Chart, fitted, text
from neglectweb.charts.hits import rates_figure
from scoring import Curve


def curves(names: Sequence[str], pair: Sequence[Curve]) -> Chart:
    """Each sheet is stretched to the same width, from its first target to its last."""
    traces = []
    styles = ((ORANGE, ORANGE_BAND, "dash"), (BLUE, BLUE_BAND, "solid"))
    across = [i / (len(pair[0].x) - 1) for i in range(len(pair[0].x))]
    for name, curve, (colour, shade, dash) in zip(names, pair, styles, strict=True):
        traces += fitted(across, curve, text(name), shade, color=colour, dash=dash)
    return Chart(
        "Hit rate by position",
        "The fitted curves with their 95% bands. A curve that only rises or sinks as a whole is a "
        "change in general attention; one that shifts sideways is a change in neglect.",
        rates_figure(traces),
        ("Across the sheet, from the left", *names),
        [
            [f"{share:.0%}" for share in row]
            for row in zip(across, *(c.rate for c in pair), strict=True)
        ],
        wide=True,
    )
