"""Scoring a hit/miss test, against scipy's permutation test. Every layout is used only once."""

import statistics
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from scipy.stats import permutation_test

import scoring
from benchmarks.timing import Row, median_ms, times_ms
from benchmarks.validation.sheets import LAYOUTS, Patient
from scoring.checks import Flags, Floats

PATIENTS = (
    Patient(0, 0, 0.6),
    Patient(12, -0.35, 0.97),
    Patient(-8, 0, 0.9),
    Patient(12, 0.25, 0.9),
)


def _tests(targets: int) -> Iterator[tuple[Floats, Flags, Floats]]:
    rng = np.random.default_rng(targets)
    for layout in LAYOUTS.values():
        for patient in PATIENTS:
            x = layout(rng, targets)
            hit = patient.hits(x, rng)
            if 1 < hit.sum() < targets - 1:  # scipy needs two of each
                yield x, hit, rng.random(targets)


def _scipy(x: Floats, hit: Flags) -> object:
    """The horizontal p-value alone, vectorised."""
    return permutation_test(
        (x[hit], x[~hit]), lambda hits, _, axis: hits.mean(axis), vectorized=True, n_resamples=9999
    )


def _once_ms(work: Callable[..., object], *arguments: object) -> float:
    return times_ms(partial(work, *arguments), 1)[0]


def rows() -> Iterator[Row]:
    results = [scoring.score_hits(*test) for test in _tests(50)]  # also warms numpy up
    feature = "Hit/miss score, both axes"
    for targets in (35, 60, 108, 256, 2000):
        tests, size = list(_tests(targets)), f"{targets:,} targets"
        ours = [_once_ms(scoring.score_hits, *test) for test in tests]
        goal = 15 if targets <= 256 else 100
        yield Row(feature, "Python", size, statistics.median(ours), "ms", at_most=goal)
        yield Row(feature, "Python", f"{size}, slowest of {len(ours)}", max(ours), "ms", goal)
        if targets <= 256:
            theirs = [_once_ms(_scipy, x, hit) for x, hit, _ in tests]
            ratio = statistics.median(theirs) / statistics.median(ours)
            peer = f"{size}, against scipy's permutation_test"
            yield Row(feature, "Python", peer, ratio, "× as fast", at_least=5)
    comparing = median_ms(partial(scoring.compare, *results[1:3]), 101)
    yield Row("Change between two hit/miss tests", "Python", "50 targets", comparing, "ms", 0.1)
