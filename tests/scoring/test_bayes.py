from dataclasses import astuple

import numpy as np
import pytest
from scipy import integrate, stats

from benchmarks.validation.bisectors import BISECTORS, other_protocols, protocol
from benchmarks.validation.slow_bayes import PARAMETERS, slow_fit
from scoring.bayes import fit_bayes
from scoring.bayes_posterior import draw_posterior, log_likelihood

LEFT, RIGHT = protocol()
MIDDLE = (LEFT + RIGHT) / 2
PROTOCOLS = other_protocols(seed=7)
DEGENERATE = {
    "perfect": MIDDLE,
    "always 2 mm out": MIDDLE + 2,
    "20 mm from the right end": RIGHT - 20,
    "20 mm from the left end": LEFT + 20,
    "on the right end": RIGHT,
    "on either end": np.where(np.arange(32) % 3, LEFT, RIGHT),
    "at the page centre": np.zeros(32),
}


@pytest.mark.parametrize("name", PROTOCOLS)
def test_other_protocols_match_brute_force(name):
    fit = fit_bayes(*PROTOCOLS[name])
    for parameter, slow in slow_fit(*PROTOCOLS[name], around=fit, cells=18).items():
        fast = getattr(fit, parameter)
        assert (fast.mean, fast.sd) == pytest.approx((slow.mean, slow.sd), abs=0.06 * slow.sd)
        assert (fast.low, fast.high) == pytest.approx((slow.low, slow.high), abs=0.25 * slow.sd)


@pytest.mark.parametrize("shape", [1.5, 4, 16, 400])
@pytest.mark.parametrize("blur", [0.01, 0.5, 20])
@pytest.mark.parametrize("guess", [0.6, 1.4])
def test_the_closed_form_convolution_matches_integration(shape, blur, guess):
    length = np.linspace(0, 12, 20_001)
    density = stats.gamma.pdf(length, shape, scale=1 / shape)
    density *= stats.norm.pdf(guess, length, np.sqrt(blur / shape))
    (found,) = log_likelihood(
        np.array([[guess]]), np.ones(1), np.ones((1, 1)), np.array([blur]), np.array([shape])
    )
    assert found == pytest.approx(np.log(integrate.trapezoid(density, length)), abs=0.03 / shape)


def test_sigma_centre_matches_integration():
    mark = BISECTORS["Severe left neglect"].marks(LEFT, RIGHT, np.random.default_rng(0))
    sigma = np.linspace(5, 150, 20_000)
    mass = stats.norm.pdf(mark[:, None], 0, sigma).prod(axis=0)
    mass /= mass.sum()
    mean = mass @ sigma
    expected = mean, np.sqrt(mass @ (sigma - mean) ** 2)
    expected += tuple(np.interp((0.025, 0.975), mass.cumsum(), sigma))
    assert astuple(fit_bayes(LEFT, RIGHT, mark).sigma_centre_mm) == pytest.approx(
        expected, abs=0.01
    )


def test_alpha_and_beta_give_back_the_whole_lines_mean_and_variance():
    fit = fit_bayes(LEFT, RIGHT, MIDDLE + np.random.default_rng(0).normal(0, 1, 32))
    mean, var = stats.gamma.stats(fit.alpha, scale=1 / fit.beta)
    assert (mean, var) == pytest.approx((fit.length_mean_mm.mean, fit.length_var_mm2.mean))
    assert fit.length_mean_mm.low < 120 < fit.length_mean_mm.high


@pytest.mark.parametrize("name", DEGENERATE)
def test_marks_without_scatter_have_a_proper_posterior(name):
    mark = DEGENERATE[name]
    fit = fit_bayes(LEFT, RIGHT, mark)
    for parameter in PARAMETERS:
        posterior = getattr(fit, parameter)
        assert 0 < posterior.low < posterior.mean < posterior.high < 1e5
    assert draw_posterior(mark - LEFT, RIGHT - mark).effective_points > 200


def test_a_fixed_distance_from_the_right_end_is_a_fixed_idea_of_length():
    fit = fit_bayes(LEFT, RIGHT, RIGHT - 20)
    assert fit.length_mean_mm.mean == pytest.approx(40, abs=0.05)
    assert fit.sigma_right_mm.high < 0.1 < 50 < fit.sigma_left_mm.low


def test_the_points_cover_the_posterior_on_any_lines():
    """Few effective points would mean that the grid had missed part of the posterior."""
    rng = np.random.default_rng(3)
    for _ in range(150):
        trials = rng.choice([8, 16, 32, 80, 200])
        length = rng.uniform(rng.uniform(20, 150), 200, trials)
        aim = length / 2 + rng.uniform(-0.4, 0.4) * (length - rng.random() * length.mean())
        left_part = np.clip(rng.normal(aim, rng.choice([0.2, 2, 8])), 1, length - 1)
        assert draw_posterior(left_part, length - left_part).effective_points > 100


def test_a_narrow_peak_from_marks_on_the_ends_of_short_lines_is_found():
    length = np.tile([10.0, 20, 80, 280], 20)
    for pull in np.linspace(0.1, 0.45, 15):
        aim = length / 2 + pull * (length - 80)
        left_part = np.clip(np.random.default_rng(0).normal(aim, 1), 0, length)
        assert draw_posterior(left_part, length - left_part).effective_points > 100
