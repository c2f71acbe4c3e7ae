"""The upper tail of a subset's sum, by Fourier inversion of its exact generating function.

Drawing `size` targets at random is the same as tossing a coin for each target and keeping the
runs with `size` heads. The coins are first tilted so that the bound is a typical sum, which keeps
the relative error small however far out the tail is. Columns of targets make the distribution
lumpy, so thousands of frequencies are screened cheaply and those that matter are summed exactly.
"""

import math
from dataclasses import dataclass

import numpy as np

from scoring.checks import SAME, Floats
from scoring.counting import columns, log_choose

LEAST_TILT = 1.5  # in SDs of the sum; nearer the mean, the series would need a far longer period
NEGLIGIBLE = 1e-4  # a frequency's share of the tail
LUMPY = 0.25  # an amplitude that calls for higher frequencies still
SCREENS = (48, 128, 224)  # the square roots of the numbers of frequencies screened
NODES = np.arange(-6, 7)  # of the integral that keeps the runs with `size` heads
BLOCK = 2**16  # numbers in one array: these stay in the processor's cache


@dataclass(frozen=True)
class Coins:
    """Each target's chance of heads, whose log odds rise with position at the rate `tilt`."""

    position: Floats  # from the coins' centre
    size: int
    bound: float  # on the same scale
    chance: Floats
    variance: Floats
    tilt: float
    sd: float  # of the sum, given `size` heads
    log_weight: float  # turns a probability at the bound back into a number of subsets

    @property
    def subsets(self) -> float:
        """Roughly how many subsets reach the bound."""
        density = 2 * math.pi * math.sqrt(self.variance.sum()) * (self.tilt * self.sd + 1)
        return math.exp(min(self.log_weight, 99)) / density


def tilted(position: Floats, size: int, bound: float) -> Coins:
    """`position` is sorted, and some subset of `size` reaches `bound`."""
    targets, centre = position.size, float(position.sum()) / position.size
    x, bound = position - centre, bound - size * centre
    variance = float(x @ x) * size * (targets - size) / targets**2
    # The largest sum itself would need an endless tilt, so aim a little short of it.
    gaps, largest = abs(x - x[-size]), float(x[-size:].sum())
    aim = max(bound, min(LEAST_TILT * math.sqrt(variance), largest / 2))
    aim = min(aim, largest - min(float(gaps[gaps > SAME].min()), largest) / 2)

    def cost(odds: float, tilt: float) -> float:
        """Convex, and least where the coins average `size` heads and a sum of `aim`."""
        return float(np.logaddexp(0, odds + tilt * x).sum()) - odds * size - tilt * aim

    odds, tilt = math.log(size / (targets - size)), 0.0
    least = cost(odds, tilt)
    while True:  # Newton's method; the inversion is right for any tilt that is near
        chance = (1 + np.tanh((odds + tilt * x) / 2)) / 2
        spread = chance * (1 - chance) + 1e-18
        heads_variance = float(spread.sum())
        middle = float(spread @ x) / heads_variance
        from_middle = x - middle
        variance = float(spread @ from_middle**2)
        lack_heads = size - float(chance.sum())
        lack_sum = aim - size * middle - float(chance @ from_middle)
        gain = lack_heads**2 / heads_variance + lack_sum**2 / variance
        if gain < 0.02 and tilt > 0:
            break
        step_tilt = lack_sum / variance
        step_odds = lack_heads / heads_variance - step_tilt * middle
        for share in (0.5**halvings for halvings in range(40)):
            trial = cost(odds + share * step_odds, tilt + share * step_tilt)
            if trial < least - share * gain / 4:
                break
        else:
            break  # only rounding error is left to gain
        odds, tilt, least = odds + share * step_odds, tilt + share * step_tilt, trial
    return Coins(
        position=from_middle,
        size=size,
        bound=bound - size * middle,
        chance=chance,
        variance=spread,
        tilt=tilt,
        sd=math.sqrt(variance),
        log_weight=least + tilt * (aim - bound),
    )


def tail(coins: Coins, on_grid: bool) -> tuple[float, float]:
    """The probability of a sum above the bound plus half that of one on it, and the latter.

    `on_grid` says that the positions and the bound are whole numbers.
    """
    period = max(9 * coins.sd, 10 / coins.tilt) + 2 * _reach(coins)
    if on_grid:
        period = 2 * math.ceil(period / 2) + 1  # odd, so that no frequency is its own mirror image
    omega, turn, screened = _frequencies(coins, period, period // 2 if on_grid else math.inf)
    terms = _transform(coins, omega, turn)
    terms[0] /= 2
    rate = coins.tilt + 1j * omega
    kernel = 0.5 / np.tanh(rate / 2) if on_grid else 1 / rate
    scale = 2 / period * math.exp(coins.log_weight - log_choose(coins.position.size, coins.size))
    # Only a probability massed on the bound itself survives at the highest frequencies.
    highest = 2 * math.pi / period * screened
    tied = terms if on_grid else terms[omega > highest / 2] * (2 * math.pi / highest)
    return scale * float((terms @ kernel).real), scale * float(tied.sum().real)


def _reach(coins: Coins) -> float:
    """How far one coin can move the sum: an outlier does so by many SDs."""
    return float(abs(coins.position[coins.variance > 1e-5 * coins.variance.sum()]).max())


def _pooled(position: Floats, weight: Floats, width: float) -> tuple[Floats, Floats, np.ndarray]:
    """Mean position, total weight and number of the targets in each cell of that width."""
    starts, height = columns(np.floor(position / width), 0.0)
    total = np.add.reduceat(weight, starts)
    return np.add.reduceat(weight * position, starts) / (total + 1e-300), total, height


def _frequencies(coins: Coins, period: float, most: float) -> tuple[Floats, Floats, int]:
    """The frequencies that matter, the targets' mean phase at each, and the number screened."""
    heads_variance = float(coins.variance.sum())
    share = coins.variance / heads_variance
    step = 2 * math.pi / period
    for screen in SCREENS:
        side = int(min(screen, math.sqrt(most) + 1))
        position, weight, _ = _pooled(coins.position, share, 1 / (step * side**2))
        # Frequency (side a + b) is a product of two factors, so one matrix product screens all.
        omega = step * np.array([[side], [1]]) * np.arange(side)
        coarse, fine = _unit_circle(omega[..., None] * position)
        mean_wave = ((coarse * weight.astype(np.float32)) @ fine.T).ravel()
        mean_wave = mean_wave[: int(min(most + 1, side**2))]
        coherence = abs(mean_wave) ** 2 + float(share @ share) / 2
        log_amplitude = np.log(coherence) * (heads_variance / 2)
        if side**2 > most or log_amplitude[side**2 // 2 :].max() < math.log(LUMPY):
            break
    damping = np.log1p(np.arange(mean_wave.size, dtype=np.float32) * (step / coins.tilt))
    needed = (log_amplitude - damping > math.log(NEGLIGIBLE)) | (
        log_amplitude > math.log(LUMPY / 5)
    )
    kept = np.flatnonzero(needed)
    return (
        kept.astype(np.float64) * step,
        np.angle(mean_wave[kept]).astype(np.float64),
        mean_wave.size,
    )


def _transform(coins: Coins, omega: Floats, turn: Floats) -> np.ndarray:
    """E[exp(i omega (sum - bound)); `size` heads] at each frequency."""
    heads_sd = math.sqrt(coins.variance.sum())
    # Targets too close for these frequencies to tell apart are taken together.
    width = 0.25 / ((omega[-1] + coins.tilt / heads_sd) * heads_sd)
    position, heads, height = _pooled(coins.position, coins.chance, width)
    chance = (heads / height).astype(np.float32)[:, None, None]
    # The integrand peaks where the phases line up, and its width is one over the heads' SD.
    points = max(NODES.size, math.ceil(5.5 * heads_sd))
    nodes = NODES * (2 * math.pi / points)
    at_nodes = chance * _unit_circle(nodes)[:, None]
    bits = [height >> bit & 1 > 0 for bit in reversed(range(int(height.max()).bit_length()))]
    product = np.ones((NODES.size, omega.size), np.complex64)
    rows = max(32, BLOCK // at_nodes.size)
    for block in (slice(at, at + rows) for at in range(0, omega.size, rows)):
        factors = at_nodes * _unit_circle(position[:, None, None] * omega[block] - turn[block])
        factors += 1 - chance
        for bit in bits:  # each factor to the power of its height, by squaring
            product[:, block] = product[:, block] ** 2 * factors[bit].prod(axis=0)
    phase = np.exp(1j * (coins.size * turn - omega * coins.bound))
    return phase * (np.exp(-1j * coins.size * nodes) @ product) / points


def _unit_circle(angle: np.ndarray) -> np.ndarray:
    """exp(i angle) in single precision, whose sines are many times as fast."""
    turns = angle * (0.5 / math.pi)
    reduced = ((turns - np.rint(turns)) * (2 * math.pi)).astype(np.float32)
    wave = np.empty(angle.shape, np.complex64)
    wave.real, wave.imag = np.cos(reduced), np.sin(reduced)
    return wave
