"""The posterior of the two end uncertainties and the expected line length, without a sampler.

A mark cuts its line into a left and a right part, each a noisy view of one gamma-distributed
half-length. The posterior is simple in these four coordinates:

    angle, noise   sigma_left = noise x sin(angle), sigma_right = noise x cos(angle)
    mean, spread   the half-length's mean, and its SD as a share of that mean

All that is awkward (skew, edges, two peaks) lies in angle and spread, so they get a grid that
closes in on the posterior. Given those two, log noise and log mean are nearly normal with known
centres. Fixed quasi-random points are laid out accordingly and weighted by the true density.
"""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import gammaln

from scoring.checks import Floats

# The priors are flat on the sigmas and on the length's mean and variance, within these bounds.
FINEST_MM = 0.01  # no scatter counts as finer, or flawless marks would have no posterior
LEAST_PART = 0.005  # of its line: a half-length of 0 would have an infinite density
LEAST_SHAPE = 0.5
LONGEST_MEAN = 2.0  # times the longest line

_GRIDS = (24, 90)  # cells along each side; the second is for a peak that the first missed
_ENOUGH_POINTS = 100
_NEGLIGIBLE = 12.0  # log density below the peak
_MOST_ZOOMS = 16
_BLOCK = 8192  # numbers in one array operation: few enough to stay in the processor's cache
_DOMAIN = np.array([[0, np.pi / 2], [0, 1]])


def _lattice(size: int = 1024, generator: int = 469) -> Floats:
    """A Korobov lattice in the unit cube. Folding the last three axes leaves the set unchanged
    when the first is reversed, so that mirrored marks get exactly the mirrored fit."""
    points = np.outer(generator ** np.arange(4), np.arange(size) + 0.5) / size % 1
    points[1:] = 1 - np.abs(2 * points[1:] - 1)
    return points


_POINTS = _lattice()
# Logistic deviates stand in for normal ones: their longer tails keep the weights bounded.
_DEVIATES = 0.62 * np.log(_POINTS[2:] / (1 - _POINTS[2:]))
_LOG_DEVIATE_DENSITY = np.log(_POINTS[2:] * (1 - _POINTS[2:])).sum(axis=0)


@dataclass(frozen=True)
class Draws:
    """Points of the posterior, with their unnormalised log weights."""

    sigma_left: Floats
    sigma_right: Floats
    half_mean: Floats
    half_var: Floats
    log_weight: Floats

    @property
    def weight(self) -> Floats:
        weight = np.exp(self.log_weight - self.log_weight.max())
        return weight / weight.sum()

    @property
    def effective_points(self) -> float:
        return float(1 / np.sum(self.weight**2))


def draw_posterior(left_part: Floats, right_part: Floats) -> Draws:
    model = _Model(left_part, right_part)
    for cells in _GRIDS:
        sweep, reach, log_grid_density = _spread_over(*_close_in(model, cells))
        draws = model.place(sweep, reach, _DEVIATES)
        log_weight = draws.log_weight - log_grid_density - _LOG_DEVIATE_DENSITY
        draws = replace(draws, log_weight=log_weight)
        if draws.effective_points >= _ENOUGH_POINTS:
            break
    return draws


def log_likelihood(
    parts: Floats, counts: Floats, on_parts: Floats, blur: Floats, shape: Floats
) -> Floats:
    """For each point, the log density of the trials' guesses, `parts @ on_parts`, as gamma
    variables of mean 1 plus normal noise. `blur` is the noise's variance over the gamma's.

    Each convolution is Laplace's method in log length, where the peak solves a quadratic. Its
    second-order term is scaled by Stirling's remainder, to be exact for no blur and for pure blur.
    """
    fall, width_term, second_order = np.zeros((3, len(shape)))
    step = _BLOCK // len(shape)
    for start in range(0, len(counts), step):
        guess, count = parts[start : start + step] @ on_parts, counts[start : start + step]
        gap = guess - blur
        offset = (2 * guess - 2) / (2 - gap + np.sqrt(gap * gap + 4 * blur))
        peak = 1 + offset
        squared = peak * peak
        width = squared + blur
        share = squared / width
        fall += count @ (np.log(peak) - offset - blur / 2 * offset * offset / squared)
        width_term += count @ np.log(width)
        second_order += count @ (share * share * (9 - 10 * share))
    # The remainder's formula cancels badly for large shapes, where it falls as 1 / shape.
    small = np.minimum(shape, 100)
    remainder = gammaln(small) - (small - 0.5) * np.log(small) + small - np.log(2 * np.pi) / 2
    return (
        shape * fall
        + (counts.sum() * np.log(shape / (2 * np.pi)) - width_term) / 2
        + remainder * small / shape * second_order
    )


class _Model:
    def __init__(self, left_part: Floats, right_part: Floats) -> None:
        least = LEAST_PART * (left_part + right_part)
        left_part, right_part = np.maximum(left_part, least), np.maximum(right_part, least)
        distinct, counts = np.unique(left_part + 1j * right_part, return_counts=True)
        self.parts = np.c_[distinct.real, distinct.imag]
        self.counts = counts.astype(float)
        self.trials = len(left_part)
        self.mismatch = np.sum((left_part - right_part) ** 2 + FINEST_MM**2)
        self.means = left_part.mean(), right_part.mean()
        self.covariance = np.cov(left_part, right_part, bias=True)
        self.largest_mean = LONGEST_MEAN * np.max(left_part + right_part) / 2

    def place(self, sweep: Floats, reach: Floats, deviates: Floats) -> Draws:
        """Points and their log density, from the coordinates in which the grid is even.

        `sweep` is the angle, stretched at both ends, where one sigma is near 0 and peaks are
        narrow. `reach` is the spread as a share of the widest that matters at that angle.
        `deviates` are the distances of log noise and log mean from their centres.
        """
        n = self.trials
        angle, stretch = np.pi / 2 * np.sin(sweep) ** 2, np.sin(2 * sweep)
        # The best guess at a trial's half-length weights each part by the other's variance.
        on_left, on_right = np.cos(angle) ** 2, np.sin(angle) ** 2
        overlap = on_left * on_right  # that guess has the variance overlap x noise^2
        average = on_left * self.means[0] + on_right * self.means[1]
        (left_var, both), (_, right_var) = self.covariance
        scatter = on_left**2 * left_var + 2 * overlap * both + on_right**2 * right_var
        scatter += FINEST_MM**2
        apparent = np.sqrt(scatter + overlap * self.mismatch / n) / average
        widest = np.minimum((3 + 64 / n) * apparent, LEAST_SHAPE**-0.5)
        spread = reach * widest

        # Centres and widths come from a normal half-length; the weights make up the difference.
        half_var = (spread * average) ** 2
        noise_var = self.mismatch / (n - 2)
        for _ in range(4):
            share = overlap * noise_var / (half_var + overlap * noise_var)
            noise_var = (self.mismatch + n * scatter * share**2 / overlap) / (n - 2 + n * share)
        noise_width = (2 * (n - 3 + n * share**2)) ** -0.5
        # Flat priors on the mean and variance use up three trials, and favour longer means.
        mean_var = (half_var + overlap * noise_var) / n / (1 - 3 * spread**2 / n) ** 2
        mean_centre = np.sqrt(average**2 + 5 * mean_var)
        mean_width = np.sqrt(mean_var) / mean_centre

        noise = np.sqrt(noise_var) * np.exp(noise_width * deviates[0])
        mean = np.minimum(mean_centre, self.largest_mean) * np.exp(mean_width * deviates[1])
        guess_var, half_var = overlap * noise**2, (spread * mean) ** 2
        on_parts = np.array([on_left, on_right]) / mean
        log_density = (
            np.log(
                noise**2 * noise_width * mean**3 * mean_width * spread * widest * stretch
            )  # the priors
            - n * FINEST_MM**2 / (2 * (half_var + guess_var))
            - n * np.log(noise * mean)
            - self.mismatch / (2 * noise**2)
            + log_likelihood(self.parts, self.counts, on_parts, guess_var / half_var, spread**-2)
        )
        log_density[mean > self.largest_mean] = -np.inf
        return Draws(noise * np.sin(angle), noise * np.cos(angle), mean, half_var, log_density)


def _close_in(model: _Model, cells: int) -> tuple[Floats, Floats]:
    """A box of sweep and reach that just holds the posterior, and the mass of its cells."""
    box, centres = _DOMAIN, (np.arange(cells) + 0.5) / cells
    for _ in range(_MOST_ZOOMS):
        start, size = box[:, :1], np.diff(box)
        sweeps, reaches = start + size * centres
        grid = model.place(np.repeat(sweeps, cells), np.tile(reaches, cells), np.zeros((2, 1)))
        log_mass = grid.log_weight.reshape(cells, cells) - grid.log_weight.max()
        kept = np.argwhere(log_mass > -_NEGLIGIBLE)
        first, last = kept.min(axis=0), kept.max(axis=0)
        # Keep a cell's margin; where the posterior reaches the edge, look well beyond it.
        low = np.where(first > 0, first - 1, -cells / 3)
        high = np.where(last < cells - 1, last + 2, cells * 4 / 3)
        wanted = np.clip(start + size * np.c_[low, high] / cells, _DOMAIN[:, :1], _DOMAIN[:, 1:])
        spills = (wanted[:, 0] < box[:, 0] - 1e-12) | (wanted[:, 1] > box[:, 1] + 1e-12)
        if not spills.any() and (np.diff(wanted) > 0.5 * size).all():
            break
        box = wanted
    return np.c_[start, start + size], np.exp(log_mass)


def _spread_over(box: Floats, mass: Floats) -> tuple[Floats, Floats, Floats]:
    """The lattice's sweeps and reaches, as dense as each cell's mass, and the log density."""
    # Flattening sends more points into the tails, where the intervals end.
    mass = mass**0.75 + 1e-4
    cells = len(mass)
    edges = np.arange(cells + 1.0)
    by_row = mass.sum(axis=1)
    row = np.interp(_POINTS[0], np.r_[0, np.cumsum(by_row)] / by_row.sum(), edges)
    # With each row's mass scaled to 1, one running total inverts every row's distribution.
    running = np.r_[0, np.cumsum(mass / by_row[:, None])]
    cell = np.interp(np.floor(row) + _POINTS[1], running, np.arange(running.size))
    sweep, reach = box[:, :1] + np.diff(box) * np.array([row, cell % cells]) / cells
    return sweep, reach, np.log(mass.ravel()[cell.astype(int)])
