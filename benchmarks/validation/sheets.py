"""Simulated sheets and patients for the hit/miss tests, and slow, plain counts to check against."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

from scoring.checks import Flags, Floats
from scoring.permutation import p_values


def _columns(rng: Generator, targets: int, centres: Floats, jitter: float) -> Floats:
    return centres[np.arange(targets) % centres.size] + rng.normal(0, jitter, targets)


def _even_columns(rng: Generator, targets: int, jitter: float) -> Floats:
    return _columns(rng, targets, np.linspace(0, 1, rng.integers(2, 11)), jitter)


def _uneven_columns(rng: Generator, targets: int, jitter: float) -> Floats:
    return _columns(rng, targets, rng.random(rng.integers(3, 11)), jitter)


LAYOUTS: dict[str, Callable[[Generator, int], Floats]] = {
    "scattered": lambda rng, n: rng.random(n),
    "evenly spaced": lambda rng, n: np.linspace(0, 1, n),
    "columns": lambda rng, n: _even_columns(rng, n, 0),
    "near-columns": lambda rng, n: _even_columns(rng, n, 10 ** rng.uniform(-4, -1.7)),
    "uneven columns": lambda rng, n: _uneven_columns(rng, n, 0),
    "clusters": lambda rng, n: _uneven_columns(rng, n, 10 ** rng.uniform(-3.5, -1.3)),
    "outliers": lambda rng, n: np.r_[0, 1, rng.normal(0.5, 10 ** rng.uniform(-2.5, -1), n - 2)],
    "crowded to one side": lambda rng, n: rng.random(n) ** 3,
}


def unit(x: Floats) -> Floats:
    """From -0.5 at the leftmost target to 0.5 at the rightmost."""
    return (x - x.min()) / np.ptp(x) - 0.5


@dataclass(frozen=True)
class Patient:
    """The curve of the paper's Figure 1. A positive slope is left neglect."""

    slope: float
    location: float
    ceiling: float

    def rate(self, x: Floats) -> Floats:
        if not self.slope:
            return np.full(x.size, self.ceiling)
        return self.ceiling / (1 + np.exp(-self.slope * (unit(x) - self.location)))

    def hits(self, x: Floats, rng: Generator) -> Flags:
        return rng.random(x.size) < self.rate(x)


def count_sums(pixels: np.ndarray, size: int) -> Floats:
    """The share of all subsets of `size` with each sum of whole-number positions from 0 up."""
    table = np.zeros((size + 1, int(np.sort(pixels)[-size:].sum()) + 1))
    table[0, 0] = 1
    for pixel in pixels:
        table[1:, pixel:] += table[:-1, : table.shape[1] - pixel].copy()
    return table[size] / table[size].sum()


def exact_p(pixels: np.ndarray, hit: Flags, shares: Floats) -> tuple[float, float, float]:
    """Two-sided, greater and less, from `count_sums` for the fewer of hits and omissions."""
    chosen = hit if 2 * hit.sum() <= hit.size else ~hit
    centre = int(chosen.sum()) * int(pixels.sum())
    lean = (np.arange(shares.size) * hit.size - centre) * (1 if chosen is hit else -1)
    seen = lean[pixels[chosen].sum()]
    tails = abs(lean) >= abs(seen), lean >= seen, lean <= seen
    two_sided, greater, less = (float(shares[tail].sum()) for tail in tails)
    return two_sided, greater, less


def share_beyond(pixels: np.ndarray, hits: int, shares: Floats, limit: float) -> float:
    """The share of all subsets whose mph_c is further than `limit` from 0, from `count_sums`."""
    mph_c = (np.arange(shares.size) / hits - pixels.mean()) / np.ptp(pixels)
    return float(shares[abs(mph_c) > limit].sum())


def real_sheet(data: Path, name: str) -> np.ndarray:
    """The targets of the "letter" or "albert" sheet in pixels, from left to right."""
    x = np.loadtxt(data / "hits" / f"{name}-right.csv", delimiter=",", skiprows=1, usecols=0)
    return np.sort(x - x.min()).astype(int)


def p_pairs(layout: str, targets: int, size: int, rng: Generator) -> Floats:
    """Our three p-values and the counted ones, as two rows, for each of six patterns of hits.

    The layout is rounded to 1,000 pixels so that it can be counted, and scored in other units.
    """
    pixels = np.sort(np.rint((unit(LAYOUTS[layout](rng, targets)) + 0.5) * 1000)).astype(int)
    shares, pairs = count_sums(pixels, size), []
    for lean in (0, 0.3, -0.6, 1, -2, 10):
        order = np.argsort(lean * pixels / pixels.std() + rng.logistic(size=targets))
        hit = np.isin(np.arange(targets), order[:size], invert=bool(rng.integers(2)))
        pairs.append((p_values(pixels * 0.37 - 50, hit), exact_p(pixels, hit, shares)))
    return np.array(pairs).transpose(1, 0, 2)
