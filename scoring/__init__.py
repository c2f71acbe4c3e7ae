"""Scores for tests of spatial neglect. Needs numpy and scipy only."""

from scoring.allocentric import allocentric_a, allocentric_p, whole_only_p
from scoring.bayes import BayesFit, Posterior
from scoring.bisection import BisectionResult, score_bisection
from scoring.cautions import Caution
from scoring.change import Change, MeasureChange
from scoring.checks import MAX_TARGETS, MIN_TARGETS, ScoringError
from scoring.comparison import compare
from scoring.hits import Axis, Curve, HitsResult, score_hits
from scoring.interval import Estimate
from scoring.norms import CONTROL_RANGES, ControlComparison, ControlRange
from scoring.search import Search, match_taps, score_search, target_spacing

VERSION = "1"  # stored with each result; raise it whenever the same responses would score otherwise

__all__ = [
    "CONTROL_RANGES",
    "MAX_TARGETS",
    "MIN_TARGETS",
    "VERSION",
    "Axis",
    "BayesFit",
    "BisectionResult",
    "Caution",
    "Change",
    "ControlComparison",
    "ControlRange",
    "Curve",
    "Estimate",
    "HitsResult",
    "MeasureChange",
    "Posterior",
    "ScoringError",
    "Search",
    "allocentric_a",
    "allocentric_p",
    "compare",
    "match_taps",
    "score_bisection",
    "score_hits",
    "score_search",
    "target_spacing",
    "whole_only_p",
]
