"""Scores for tests of spatial neglect. Needs numpy and scipy only."""

from scoring.search import Search, match_taps, score_search, target_spacing

__all__ = ["Search", "match_taps", "score_search", "target_spacing"]
