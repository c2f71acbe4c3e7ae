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
    mph_lcr: Estimate  # the same, unless the sheet is lopsided
    standard_severity: Estimate
    best_rate: Estimate
    band: Floats  # rows: the median, low and high hit rate at each point of STANDARD_SHEET


def anchored(mean: Floats, centre: float) -> Floats:
    """A mean position rescaled: 0 at `centre`, and still -0.5 and 0.5 at the outermost targets."""
    return np.interp(mean, (-0.5, centre, 0.5), (-0.5, 0.0, 0.5))


def fit(position: Floats, rank: Floats, hit: Flags, *, lopsided: bool) -> Fit:
    """`position` and `rank` run from -0.5 to 0.5."""
    tested = rank if lopsided else position
    counts = curve.pool(position, rank, tested, hit)
    posterior = curve.fit(counts)
    weight = posterior.weight.sum(axis=1)

    def on_this_sheet(x: Floats) -> Estimate:
        mean = x @ posterior.hits / posterior.hits.sum(axis=0)
        return _estimate(_quantiles(anchored(mean, float(x @ counts.targets) / hit.size), weight))

    severity = on_this_sheet(counts.position)
    shapes = posterior.shapes(np.interp(STANDARD_SHEET, position, tested))
    standard = STANDARD_SHEET @ shapes / shapes.sum(axis=0)
    shape, best_rate = posterior.draws()
    band = np.sort(shapes[:, shape] * best_rate)[
        :, (QUANTILES * (curve.DRAWS - 1)).round().astype(int)
    ]
    return Fit(
        severity=severity,
        mph_lcr=on_this_sheet(counts.true_position) if lopsided else severity,
        standard_severity=_estimate(_quantiles(standard, weight)),
        best_rate=_estimate(posterior.best_rate(QUANTILES)),
        band=band.T,
    )


def interval(fitted: Estimate, observed: float, *, biased: bool) -> Estimate:
    """The fitted interval, made to hold what was observed and to agree with the test at 5%.

    The test is exact, so on whether the severity could be zero it has the last word.
    """
    low, high = min(fitted.low, observed), max(fitted.high, observed)
    if not biased:
        return Estimate(observed, min(low, 0.0), max(high, 0.0))
    if observed > 0:
        return Estimate(observed, max(low, 0.0), high)
    return Estimate(observed, low, min(high, 0.0))


def _quantiles(values: Floats, weight: Floats) -> Floats:
    order = values.argsort()
    weight = weight[order]
    return np.interp(SEVERITY_QUANTILES, weight.cumsum() - weight / 2, values[order])


def _estimate(quantiles: Floats) -> Estimate:
    return Estimate(*quantiles.round(DIGITS).tolist())
