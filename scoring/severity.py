"""What the fitted curve says: how sure the severity is, and what it would be on another sheet."""

from dataclasses import dataclass

import numpy as np

from scoring import curve
from scoring.checks import Flags, Floats
from scoring.interval import Estimate

STANDARD_SHEET = np.linspace(-0.5, 0.5, 25)  # also where the curve is drawn
QUANTILES = np.array([0.5, 0.025, 0.975])  # in the order of an Estimate
# The central 95% of the posterior holds the truth only 92% of the time for some patients.
SEVERITY_QUANTILES = np.array([0.5, 0.018, 0.982])
DIGITS = 5


@dataclass(frozen=True)
class Fit:
    severity: Estimate
    standard_severity: Estimate
    best_rate: Estimate
    band: Floats  # rows: the median, low and high hit rate at each point of STANDARD_SHEET


def anchored(mean: Floats, centre: float) -> Floats:
    """A mean position rescaled: 0 at `centre`, and still -0.5 and 0.5 at the outermost targets."""
    return np.interp(mean, (-0.5, centre, 0.5), (-0.5, 0.0, 0.5))


def fit(position: Floats, rank: Floats, hit: Flags, standard_sheet: Floats) -> Fit:
    """`position` runs from -0.5 to 0.5, and `standard_sheet` is STANDARD_SHEET on its scale."""
    posterior = curve.fit(curve.pool(position, rank, hit))
    weight = posterior.weight.sum(axis=1)
    shapes = posterior.shapes(standard_sheet)
    here = anchored(posterior.mean_position, float(position.sum()) / position.size)
    standard = STANDARD_SHEET @ shapes / shapes.sum(axis=0)
    shape, best_rate = posterior.draws()
    band = np.sort(shapes[:, shape] * best_rate)[
        :, (QUANTILES * (curve.DRAWS - 1)).round().astype(int)
    ]
    return Fit(
        severity=_estimate(_quantiles(here, weight)),
        standard_severity=_estimate(_quantiles(standard, weight)),
        best_rate=_estimate(posterior.best_rate(QUANTILES)),
        band=band.T,
    )


def interval(fitted: Estimate, observed: float, *, biased: bool) -> tuple[float, float]:
    """The fitted interval, made to hold what was observed and to agree with the test at 5%.

    The test is exact, so on whether the severity could be zero it has the last word.
    """
    low, high = min(fitted.low, observed), max(fitted.high, observed)
    if not biased:
        return min(low, 0.0), max(high, 0.0)
    return (max(low, 0.0), high) if observed > 0 else (low, min(high, 0.0))


def _quantiles(values: Floats, weight: Floats) -> Floats:
    order = values.argsort()
    weight = weight[order]
    return np.interp(SEVERITY_QUANTILES, weight.cumsum() - weight / 2, values[order])


def _estimate(quantiles: Floats) -> Estimate:
    return Estimate(*quantiles.round(DIGITS).tolist())
