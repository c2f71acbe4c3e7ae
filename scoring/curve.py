"""The hit-rate curve (Toraldo et al. 2017, Figure 1) and what its posterior says.

The hit rate is a logistic function of position, scaled to reach `best_rate` at the better edge.
The posterior is summed on a grid that closes in on the likely curves, so nothing is random.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.checks import Flags, Floats

GRID = (28, 24, 10)  # slopes, locations, best rates
STEEPEST = 60.0  # per display width: from 5% to 95% within a tenth of it
SLOPE_SCALE = 2.0  # the prior is even in the slope below this, and in its logarithm above
LOCATIONS = (-0.7, 0.55)  # of the half-way point, from the neglected edge at -0.5
BANDS = 20  # targets are pooled within this many equal widths and as many equal counts
DRAWS = 200
NEGLIGIBLE = 1e-4
MOST_PASSES = 4


@dataclass(frozen=True)
class Posterior:
    """Equally likely curves, on positions from -0.5 to 0.5. A positive slope rises rightwards."""

    slope: Floats
    location: Floats
    best_rate: Floats

    def rates(self, at: Floats) -> Floats:
        """One row for each position and one column for each curve."""
        return self.best_rate * _shape(self.slope, self.location, at[:, None])


def _shape(slope: Floats, location: Floats, at: Floats) -> Floats:
    steepness = np.abs(slope)
    at_best_edge = 1 + np.exp(steepness * (location - 0.5))
    return at_best_edge / (1 + np.exp(steepness * location - slope * at))


def pool(position: Floats, rank: Floats, hit: Flags) -> tuple[Floats, Floats, Floats]:
    """Mean position, targets and hits of each narrow band. Both scales run from -0.5 to 0.5."""
    # The odd factor keeps the edges of the bands off the round numbers where targets lie.
    scale = BANDS * 0.99371
    band = (np.rint(position * scale) + np.rint(rank * scale)).astype(np.intp) + BANDS
    targets = np.bincount(band).astype(np.float64)
    used = targets > 0
    centre = np.bincount(band, position)[used] / targets[used]
    return centre, targets[used], np.bincount(band, hit)[used].astype(np.float64)


def fit(position: Floats, targets: Floats, hits: Floats) -> Posterior:
    """The posterior, given the counts at each position."""
    box = [(0.0, 1.0)] * 3
    for _ in range(MOST_PASSES):
        edges = [np.linspace(*ends, cells + 1) for ends, cells in zip(box, GRID, strict=True)]
        middles = [(edge[1:] + edge[:-1]) / 2 for edge in edges]
        weight = _likelihood(*_parameters(*middles), position, targets, hits)
        shapes = weight.sum(axis=2)
        margins = shapes.sum(axis=1), shapes.sum(axis=0), weight.sum(axis=(0, 1))
        if max(margin.max() for margin in margins) < 0.35 * shapes.sum():
            break
        box = [_likely_span(edge, margin) for edge, margin in zip(edges, margins, strict=True)]
    return _draw(weight, edges)


def _parameters(slope: Floats, location: Floats, rate: Floats) -> tuple[Floats, Floats, Floats]:
    """The curve's parameters from their quantiles under the prior."""
    return (
        SLOPE_SCALE * np.sinh((2 * slope - 1) * np.arcsinh(STEEPEST / SLOPE_SCALE)),
        LOCATIONS[0] + location * (LOCATIONS[1] - LOCATIONS[0]),
        np.sin(rate * np.pi / 2) ** 2,  # Jeffreys' prior for a proportion
    )


def _likelihood(
    slope: Floats, location: Floats, rate: Floats, position: Floats, targets: Floats, hits: Floats
) -> NDArray[np.float32]:
    shape = _shape(slope[:, None], location, position[:, None, None]).reshape(position.size, -1)
    missed = targets > hits
    # Single precision halves the time of the one large array.
    chance = rate.astype(np.float32)[:, None] * shape[missed].astype(np.float32)[:, None, :]
    np.log(np.subtract(1 + 1e-7, chance, out=chance), out=chance)
    omissions = (targets - hits)[missed].astype(np.float32)
    log = (omissions @ chance.reshape(-1, rate.size * shape.shape[1])).reshape(rate.size, -1)
    log = log + hits @ np.log(shape) + hits.sum() * np.log(rate)[:, None]
    return np.exp(np.maximum(log - log.max(), -60), dtype=np.float32).T.reshape(GRID)


def _likely_span(edges: Floats, margin: NDArray[np.float32]) -> tuple[float, float]:
    likely = np.flatnonzero(margin > NEGLIGIBLE * margin.max())
    half = (edges[1] - edges[0]) / 2
    return max(edges[likely[0]] - half, 0), min(edges[likely[-1] + 1] + half, 1)


def _draw(weight: NDArray[np.float32], edges: list[Floats]) -> Posterior:
    total = np.cumsum(weight, dtype=np.float64)
    cells = np.searchsorted(total, (np.arange(DRAWS) + 0.5) * total[-1] / DRAWS)
    within = (0.5 + np.arange(DRAWS) * np.array([[0.8191725], [0.6710436], [0.5497005]])) % 1
    quantiles = (
        edge[cell] + offset * (edge[1] - edge[0])
        for edge, cell, offset in zip(edges, np.unravel_index(cells, GRID), within, strict=True)
    )
    return Posterior(*_parameters(*quantiles))
