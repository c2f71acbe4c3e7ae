"""The kinds of test. All that the site knows of a kind is one entry here."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import scoring
from neglectweb.charts import bisection as bisection_charts
from neglectweb.charts import hits as hits_charts
from neglectweb.charts.base import Chart
from neglectweb.findings import bisection, hits
from neglectweb.findings.words import Finding, Group
from neglectweb.responses import BisectionResponses, HitResponses


class Summary(NamedTuple):
    """Positive severity is a shift to the patient's right, so neglect of the left."""

    verdict: str
    severity: float | None
    severity_low: float | None
    severity_high: float | None


@dataclass(frozen=True)
class Kind:
    name: str
    responses: type
    result: type
    full_scale: float  # the severity of someone who ignores one side altogether
    summary: Callable[[Any], Summary]
    describe: Callable[[Any], Finding]
    statistics: Callable[[Any], list[Group]]
    picture: Callable[[Any, Any], Chart]  # the sheet as the patient saw and marked it
    charts: Callable[[Any, Any], list[Chart]]


def _hits_summary(result: scoring.HitsResult) -> Summary:
    axis = result.horizontal
    verdict: str = axis.verdict
    if not hits.side(axis) and (within := hits.side_within_objects(result)):
        verdict = f"{within}_within_objects"
    return Summary(verdict, axis.severity, axis.severity_low, axis.severity_high)


KINDS = {
    "hits": Kind(
        "hits",
        HitResponses,
        scoring.HitsResult,
        0.5,
        _hits_summary,
        hits.describe,
        hits.statistics,
        hits_charts.sheet_map,
        hits_charts.charts,
    ),
    "bisection": Kind(
        "bisection",
        BisectionResponses,
        scoring.BisectionResult,
        1.0,
        lambda result: Summary(result.verdict, result.ewb, result.ewb_low, result.ewb_high),
        bisection.describe,
        bisection.statistics,
        bisection_charts.marked_lines,
        bisection_charts.charts,
    ),
}
