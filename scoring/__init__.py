"""Scores for tests of spatial neglect. Needs numpy and scipy only."""
