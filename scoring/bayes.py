"""The Bayesian observer of Gong, Zhao, McIntosh & Lucas (2023), summarised for one person."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import gammaincinv

from scoring.bayes_posterior import FINEST_MM, draw_posterior
from scoring.checks import Floats


@dataclass(frozen=True)
class Posterior:
    """A posterior mean and SD, with the central 95% interval."""

    mean: float
    sd: float
    low: float
    high: float


@dataclass(frozen=True)
class BayesFit:
    """Length is that of the whole line. `alpha` and `beta` are the shape and rate (per mm) of the
    gamma distribution whose mean and variance are the two posterior means of length."""

    sigma_left_mm: Posterior
    sigma_right_mm: Posterior
    sigma_centre_mm: Posterior
    length_mean_mm: Posterior
    length_var_mm2: Posterior
    sigma_difference_mm: Posterior  # left minus right: positive in left neglect
    alpha: float
    beta: float


def fit_bayes(left: Floats, right: Floats, mark: Floats) -> BayesFit:
    draws = draw_posterior(mark - left, right - mark)
    weight = draws.weight
    length_mean = _summarise(2 * draws.half_mean, weight)
    length_var = _summarise(4 * draws.half_var, weight)
    return BayesFit(
        sigma_left_mm=_summarise(draws.sigma_left, weight),
        sigma_right_mm=_summarise(draws.sigma_right, weight),
        sigma_centre_mm=_sigma_centre(mark),
        length_mean_mm=length_mean,
        length_var_mm2=length_var,
        sigma_difference_mm=_summarise(draws.sigma_left - draws.sigma_right, weight),
        alpha=length_mean.mean**2 / length_var.mean,
        beta=length_mean.mean / length_var.mean,
    )


def _summarise(values: Floats, weight: Floats) -> Posterior:
    mean = float(weight @ values)
    order = np.argsort(values)
    below = np.cumsum(weight[order]) - weight[order] / 2
    low, high = np.interp((0.025, 0.975), below, values[order]).tolist()
    return Posterior(mean, math.sqrt(weight @ (values - mean) ** 2), low, high)


def _sigma_centre(mark: Floats) -> Posterior:
    """It depends on the marks alone, and its square has an inverse gamma posterior."""
    shape = (len(mark) - 1) / 2
    scale = float(np.sum(mark**2 + FINEST_MM**2)) / 2
    mean = math.sqrt(scale) * math.exp(math.lgamma(shape - 0.5) - math.lgamma(shape))
    low, high = np.sqrt(scale / gammaincinv(shape, (0.975, 0.025))).tolist()
    return Posterior(mean, math.sqrt(scale / (shape - 1) - mean**2), low, high)
