"""How severe the neglect is, and how sure that figure is."""

from dataclasses import dataclass

import numpy as np

from scoring import curve
from scoring.checks import Flags, Floats
from scoring.interval import Estimate

CURVE_POINTS = 25
STANDARD_SHEET = np.linspace(-0.5, 0.5, CURVE_POINTS)


@dataclass(frozen=True)
class Fit:
    severity: Estimate
    standard_severity: Estimate
    best_rate: Estimate
    band: Floats  # rows: low, middle and high rate at each point of STANDARD_SHEET


def anchored(mean: Floats, centre: float) -> Floats:
    """A mean position rescaled: 0 at `centre`, and still -0.5 and 0.5 at the outermost targets."""
    return np.interp(mean, (-0.5, centre, 0.5), (-0.5, 0.0, 0.5))


def fit(position: Floats, rank: Floats, hit: Flags, severity: float, even: Floats) -> Fit:
    """`even` holds STANDARD_SHEET on the scale of `position`, which runs from -0.5 to 0.5."""
    at, targets, hits = curve.pool(position, rank, hit)
    posterior = curve.fit(at, targets, hits)
    expected = posterior.rates(at) * targets[:, None]
    own = anchored(at @ expected / expected.sum(axis=0), position.mean())
    rates = posterior.rates(even)
    standard = STANDARD_SHEET @ rates / rates.sum(axis=0)
    spread = _quantiles(np.vstack([own, standard, posterior.best_rate, rates]))
    low, _, high = spread[:, 0].tolist()
    return Fit(
        Estimate(severity, min(low, severity), max(high, severity)),
        Estimate(*spread[[1, 0, 2], 1].tolist()),
        Estimate(*spread[[1, 0, 2], 2].tolist()),
        spread[:, 3:],
    )


def _quantiles(draws: Floats) -> Floats:
    return np.sort(draws)[:, [4, 100, 195]].T
