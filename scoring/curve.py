"""The posterior of the hit-rate curve (Toraldo et al. 2017, Figure 1).

The hit rate is a logistic function of position, scaled to reach `best_rate` at the better edge.
The posterior is summed on a grid that closes in on the likely curves, so nothing is random.
Positions run from -0.5 to 0.5, and a positive slope rises towards 0.5.
"""

from dataclasses import dataclass

import numpy as np

from scoring.checks import Flags, Floats

GRID = (32, 20, 10)  # slopes, locations, best rates
STEEPEST = 60.0  # per display width: from 5% to 95% within a tenth of it
SLOPE_SCALE = 2.0  # the grid is even in the slope below this, and in its logarithm above
LOCATIONS = (-0.7, 0.55)  # of the half-way point, with the neglected edge at -0.5
SHIFTS = np.arange(0.025, 0.5, 0.05)  # of the mean position: the prior is even over these bands
SPARSEST = 5.0  # curves added to each of them, so that no stray curve gets a whole band's weight
BANDS = 19.87  # not a round number, so that no band's edge falls on a regular sheet's column
DRAWS = 200
NEGLIGIBLE = 1e-4
COARSE = 0.4  # the grid closes in while one of its planes holds this share of the posterior
MOST_PASSES = 3
GOLDEN = 0.6180339887


@dataclass(frozen=True)
class Counts:
    """The mean position, targets and hits of each narrow band of the display."""

    position: Floats  # on the scale of the test: by rank, where the sheet is lopsided
    true_position: Floats
    targets: Floats
    hits: Floats


@dataclass(frozen=True)
class Posterior:
    """`weight` has a row for each shape, a pair of slope and location, and a column a rate."""

    slope: Floats
    location: Floats
    hits: Floats  # expected in each band, up to the best rate: a column for each shape
    rate_edges: Floats  # between the columns
    weight: Floats

    def shapes(self, at: Floats) -> Floats:
        """The hit rate over the best rate: a row for each position, a column for each shape."""
        return _shapes(self.slope, self.location, at)

    def best_rate(self, quantiles: Floats) -> Floats:
        below = np.concatenate(([0], self.weight.sum(axis=0).cumsum()))
        return np.interp(quantiles, below, self.rate_edges)

    def draws(self) -> tuple[np.ndarray, Floats]:
        """Equally likely curves: the index of each one's shape, and its best rate."""
        count = np.arange(DRAWS)
        shape = self.weight.sum(axis=1).cumsum().searchsorted((count + 0.5) / DRAWS)
        weight = self.weight[shape]
        aim = (0.5 + count * GOLDEN) % 1 * weight.sum(axis=1)
        columns = np.clip((aim[:, None] - weight.cumsum(axis=1)) / weight + 1, 0, 1)
        return shape, self.rate_edges[0] + columns @ np.diff(self.rate_edges)


def pool(position: Floats, rank: Floats, tested: Floats, hit: Flags) -> Counts:
    """Bands are narrow both in position and in rank, so a crowded stretch gets more of them."""
    band = (np.rint(position * BANDS) + np.rint(rank * BANDS)).astype(np.intp)
    band -= band[0]
    targets = np.bincount(band).astype(np.float64)
    used = targets > 0
    centre, true_centre = (np.bincount(band, x)[used] / targets[used] for x in (tested, position))
    return Counts(
        centre, true_centre, targets[used], np.bincount(band, hit)[used].astype(np.float64)
    )


def fit(counts: Counts) -> Posterior:
    box, crowding = [(0.0, 1.0)] * 3, None
    for _ in range(MOST_PASSES):
        edges = [
            low + np.arange(cells + 1) * ((high - low) / cells)
            for (low, high), cells in zip(box, GRID, strict=True)
        ]
        posterior, crowding = _on_grid(counts, crowding, *edges)
        shapes = posterior.weight.sum(axis=1).reshape(GRID[:2])
        margins = shapes.sum(axis=1), shapes.sum(axis=0), posterior.weight.sum(axis=0)
        # Mass against a parameter's limit is expected, and no sign of a coarse grid.
        if max(margin[1:-1].max() for margin in margins) < COARSE and margins[2].max() < 0.8:
            break
        box = [_likely_span(edge, margin) for edge, margin in zip(edges, margins, strict=True)]
    return posterior


def _shapes(slope: Floats, location: Floats, at: Floats) -> Floats:
    steepness = np.abs(slope)
    at_best_edge = 1 + np.exp(steepness * (location - 0.5))
    return at_best_edge / (1 + np.exp(steepness * location - slope * at[:, None]))


def _on_grid(
    counts: Counts, crowding: Floats | None, slopes: Floats, locations: Floats, rates: Floats
) -> tuple[Posterior, Floats]:
    """The last three are the cells' edges, each on a scale from 0 to 1.

    `crowding` is how many curves of the first, widest grid lie in each band of SHIFTS. Dividing by
    it leaves the prior even in severity on any sheet, even one of two columns.
    """
    tilt = slopes[1:] + slopes[:-1] - 1
    slope = (SLOPE_SCALE * np.sinh(tilt * np.arcsinh(STEEPEST / SLOPE_SCALE))).repeat(GRID[1])
    # Each slope has its locations staggered, so that the severities do not fall in steps.
    stagger = abs(tilt) / (slopes[1] - slopes[0]) / 2 * GOLDEN % 1
    along = (locations[:-1] + stagger[:, None] * (locations[1] - locations[0])).ravel()
    location = LOCATIONS[0] + along * (LOCATIONS[1] - LOCATIONS[0])
    rate = np.sin((rates[1:] + rates[:-1]) * np.pi / 4) ** 2  # Jeffreys' prior for a proportion

    shapes = _shapes(slope, location, counts.position)
    hits = counts.targets[:, None] * shapes
    mean = counts.position @ hits / hits.sum(axis=0)
    shift = abs(mean - counts.targets @ counts.position / counts.targets.sum())
    if crowding is None:
        band = SHIFTS[1:].searchsorted(shift + SHIFTS[0])
        crowding = np.bincount(band, minlength=SHIFTS.size).astype(np.float64) + SPARSEST
    log = _log_likelihood(counts, shapes, rate) - np.log(np.interp(shift, SHIFTS, crowding))
    weight = np.exp(np.maximum(log - log.max(), -60)).T
    rate_edges = np.sin(rates * np.pi / 2) ** 2
    return Posterior(slope, location, hits, rate_edges, weight / weight.sum()), crowding


def _log_likelihood(counts: Counts, shapes: Floats, rate: Floats) -> Floats:
    """A row for each best rate and a column for each shape."""
    missed = counts.targets > counts.hits
    omissions = (counts.targets - counts.hits)[missed].astype(np.float32)
    # Single precision halves the time of the one large array.
    chance = rate.astype(np.float32)[:, None, None] * shapes[missed].astype(np.float32)
    np.log(np.subtract(1 + 1e-7, chance, out=chance), out=chance)
    of_hits = counts.hits @ np.log(shapes) + counts.hits.sum() * np.log(rate)[:, None]
    return of_hits + omissions @ chance


def _likely_span(edges: Floats, margin: Floats) -> tuple[float, float]:
    likely = np.flatnonzero(margin > NEGLIGIBLE * margin.max())
    half = (edges[1] - edges[0]) / 2
    return max(edges[likely[0]] - half, 0), min(edges[likely[-1] + 1] + half, 1)
