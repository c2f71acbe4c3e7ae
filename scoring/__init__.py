"""Scores for tests of spatial neglect. Needs numpy and scipy only."""

from scoring.allocentric import allocentric_a
from scoring.bisection import BisectionResult, score_bisection
from scoring.cautions import Caution
from scoring.change import Change, MeasureChange
from scoring.checks import MAX_TARGETS, MIN_TARGETS, ScoringError
from scoring.comparison import compare
from scoring.hits import Axis, Curve, HitsResult, score_hits
from scoring.interval import Estimate
from scoring.search import Search, match_taps, score_search, target_spacing

VERSION = "1"  # stored with each result; raise it whenever the same responses would score otherwise

__all__ = [
    "MAX_TARGETS",
    "MIN_TARGETS",
    "VERSION",
    "Axis",
    "BisectionResult",
    "Caution",
    "Change",
    "Curve",
    "Estimate",
    "HitsResult",
    "MeasureChange",
    "ScoringError",
    "Search",
    "allocentric_a",
    "compare",
    "match_taps",
    "score_bisection",
    "score_hits",
    "score_search",
    "target_spacing",
]
