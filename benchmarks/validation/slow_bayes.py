"""The bisection posterior by brute force, sharing no mathematics with the fast fit.

The model's densities are multiplied as they are written, on an even grid of the four parameters
and of each trial's unobserved length. Only the grid's extent is taken from the fast fit.
"""

import numpy as np
from scipy import stats

from scoring import BayesFit, Posterior
from scoring.bayes_posterior import LEAST_SHAPE, LONGEST_MEAN
from scoring.checks import Floats

PARAMETERS = ("sigma_left_mm", "sigma_right_mm", "length_mean_mm", "length_var_mm2")


def slow_fit(
    left: Floats, right: Floats, mark: Floats, around: BayesFit, cells: int = 24
) -> dict[str, Posterior]:
    edges = [_edges(getattr(around, name), cells) for name in PARAMETERS]
    sigma_left, sigma_right, mean, var = centres = [(e[1:] + e[:-1]) / 2 for e in edges]
    longest = np.max(right - left)
    step = np.clip(2 * min(sigma_left[0], sigma_right[0]), longest / 2000, longest / 300)
    length_edges = np.arange(0, 2 * longest + 8 * min(sigma_left[-1], sigma_right[-1]), step)
    half = (length_edges[1:] + length_edges[:-1]) / 4
    mean, var = (axis.reshape(-1, 1) for axis in np.meshgrid(mean, var, indexing="ij"))
    length_mass = np.diff(stats.gamma.cdf(length_edges, mean**2 / var, scale=var / mean))
    allowed = (mean**2 / var >= LEAST_SHAPE) & (mean <= LONGEST_MEAN * longest)

    log_density = np.tile(np.where(allowed.T, 0.0, -np.inf), (cells**2, 1))
    length_mass[length_mass < 1e-100] = 0  # arithmetic on denormal numbers is very slow
    for left_end, right_end, at in zip(left, right, mark, strict=True):
        sees_left = stats.norm.pdf(left_end, at - half, sigma_left[:, None])
        sees_right = stats.norm.pdf(right_end, at + half, sigma_right[:, None])
        sees = (sees_left[:, None] * sees_right).reshape(cells**2, -1)
        sees[sees < 1e-100] = 0
        used = sees.any(axis=0)
        log_density += np.log(sees[:, used] @ length_mass[:, used].T + 1e-300)
    mass = np.exp(log_density - log_density.max()).reshape((cells,) * 4)
    mass /= mass.sum()
    return {
        name: _summary(edges[axis], centres[axis], np.einsum(mass, range(4), [axis]))
        for axis, name in enumerate(PARAMETERS)
    }


def _edges(posterior: Posterior, cells: int) -> Floats:
    low = max(0, posterior.mean - 2.5 * (posterior.mean - posterior.low))
    return np.linspace(low, posterior.mean + 3.5 * (posterior.high - posterior.mean), cells + 1)


def _summary(edges: Floats, centres: Floats, mass: Floats) -> Posterior:
    mean = float(mass @ centres)
    low, high = np.interp((0.025, 0.975), np.r_[0, np.cumsum(mass)], edges).tolist()
    return Posterior(mean, float(np.sqrt(mass @ (centres - mean) ** 2)), low, high)
