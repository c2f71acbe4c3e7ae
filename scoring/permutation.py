"""The permutation test: where the hits' mean position falls among all subsets of that size."""

import math
import sys
from fractions import Fraction

import numpy as np

from scoring import counting, inversion
from scoring.checks import SAME, Flags, Floats
from scoring.counting import log_choose

FINEST_GRID = 100_000  # steps across the display: a hundredth of a millimetre on any sheet
COLUMN_STEPS = np.arange(1.0, 65.0)
THINNEST = 4e-4  # of the display, for a column that the inversion can resolve
# Two sums this close are equal: off a grid, where positions run from 0 to 1, and in whole steps.
TIE = {False: 1e-11, True: 0.25}
ALWAYS_COUNTED = 20  # targets
BRANCHES_PER_TARGET = 130
FEW_SUBSETS = 2000
PATTERNS_ON_GRID = 40_000
PATTERNS_OFF_GRID = 200_000  # where the inversion is slow for a few distinct positions


def p_values(position: Floats, hit: Flags) -> tuple[float, float, float]:
    """Two-sided, greater and less. `position` is sorted; there are both hits and omissions."""
    x = (position - position[0]) / (position[-1] - position[0])
    # The hits and the omissions fix each other, so take the fewer, facing the way they lean.
    chosen = hit if 2 * np.count_nonzero(hit) <= hit.size else ~hit
    rightward = x[hit].sum() * hit.size >= x.sum() * np.count_nonzero(hit)
    if rightward != (chosen is hit):
        x, chosen = 1 - x[::-1], chosen[::-1]
    near, tied, far = _tails(x, chosen)
    # A probability too small for a float is reported as the smallest that one holds.
    two_sided, toward, away = (
        min(max(p, sys.float_info.min), 1.0) for p in (near + far, near, 1 - near + tied)
    )
    return (two_sided, toward, away) if rightward else (two_sided, away, toward)


def _tails(x: Floats, chosen: Flags) -> tuple[float, float, float]:
    """P(sum >= observed), P(sum = observed) and P(sum <= as far below the mean)."""
    size = int(np.count_nonzero(chosen))
    steps = _grid_steps(x)
    on_grid = steps is not None
    tie = TIE[on_grid]
    # What is always counted keeps its true positions; the rest may be reshaped for the inversion.
    reshape = not _countable(x.size, size)
    if steps is not None:
        x = np.rint(x * steps)
    elif reshape:
        x = _widen_columns(x)
    observed = float(x[chosen].sum())
    opposite = 2 * size * float(x.sum()) / x.size - observed
    if on_grid:
        opposite = math.floor(opposite + 0.1 / x.size)
    centred = observed - opposite < tie

    if reshape:
        x, observed, opposite = _close_gaps(x, size, observed, opposite, on_grid)
    starts, lengths = counting.columns(x, tie)
    heights = lengths.tolist()
    counted = counting.sums_on_grid(x, size) if on_grid else None
    if counted is None:
        patterns = PATTERNS_ON_GRID if on_grid else PATTERNS_OFF_GRID
        counted = counting.sums_by_column(x[starts], heights, size, patterns)
    if counted is not None:
        sums, chance = counted
        regions = sums > observed - tie, abs(sums - observed) < tie, sums < opposite + tie
        near, tied, far = (float(chance[region].sum()) for region in regions)
    else:
        # Swapping targets within a column gives ties that a smooth tail would miss.
        taken = np.add.reduceat(chosen.astype(int), starts).tolist()
        swaps = sum(log_choose(m, n) for m, n in zip(heights, taken, strict=True) if m > n > 0)
        own = math.exp(swaps - log_choose(x.size, size))
        near, tied = _upper_tail(x, size, observed, on_grid, own)
        mirrored, bound = x[-1] - x[::-1], size * float(x[-1]) - opposite
        symmetric = abs(bound - observed) < tie and abs(mirrored - x).max() < tie
        far = near if symmetric else _upper_tail(mirrored, size, bound, on_grid, 0.0)[0]
    return near, tied, 1.0 if centred else far


def _countable(targets: int, size: int) -> bool:
    """Whether any tail can be counted quickly, subset by subset."""
    branches = math.comb(targets, min(size - 1, ALWAYS_COUNTED))
    return targets <= ALWAYS_COUNTED or branches <= BRANCHES_PER_TARGET * targets


def _grid_steps(x: Floats) -> int | None:
    """The number of equal steps from 0 to 1 on which all positions lie, as pixels do."""
    steps = 1
    while True:
        error = abs(x * steps - np.rint(x * steps))
        worst = error.argmax()
        if error[worst] < SAME * steps:
            return steps
        finer = Fraction(x[worst] * steps).limit_denominator(FINEST_GRID // steps).denominator
        if finer == 1:
            return None
        steps *= finer


def _even_columns(x: Floats) -> Floats | None:
    """Each target's column, where they stand near evenly spaced lines but not quite on them."""
    scaled = x * (COLUMN_STEPS[:, None] / x[-1])
    misfit = abs(scaled - np.rint(scaled)).max(axis=1)
    best = misfit.argmin()
    return np.rint(scaled[best]) if SAME < misfit[best] < 0.1 else None


def _widen_columns(x: Floats) -> Floats:
    """Magnify columns that are too thin to resolve, each about its own mean."""
    starts, heights = counting.columns(x, THINNEST)
    centre = (np.add.reduceat(x, starts) / heights).repeat(heights)
    width = float((x - centre).std())
    if not SAME < width < THINNEST / 4 or 2 * starts.size > x.size:
        return x
    column = _even_columns(x)
    if column is not None and (x - column / column[-1]).std() < 10 * width:
        return x  # closing the gaps serves better: it keeps the ties between even columns
    wider = centre + (x - centre) * (THINNEST / 4 / width)
    return wider - wider[0] if (wider[1:] >= wider[:-1]).all() else x


def _close_gaps(
    x: Floats, size: int, observed: float, opposite: float, on_grid: bool
) -> tuple[Floats, float, float]:
    """Move near-columns closer together, but not so close that any two sums change order.

    Their sums form narrow lumps with nothing between, which would take many frequencies to draw.
    """
    column = _even_columns(x)
    if column is None:
        return x, observed, opposite
    pitch, origin = np.polyfit(column, x, 1).tolist()
    off = x - origin - pitch * column
    needed = 12 * float(off.std()) * math.sqrt(size * (1 - size / x.size)) + 2 * float(np.ptp(off))
    # Whole steps can leave a bound up to one step further out from its lump, on either side.
    closer = math.floor(pitch - needed) - 2 if on_grid else pitch - needed
    if closer <= 0:
        return x, observed, opposite

    def moved(total: float) -> float:
        lump, beyond = divmod(total - size * origin + pitch / 2, pitch)
        excess = math.copysign(max(abs(beyond - pitch / 2) - needed / 2, 0), beyond - pitch / 2)
        return total - lump * closer - (math.trunc(excess) if on_grid else excess)

    return x - column * closer, moved(observed), moved(opposite)


def _upper_tail(
    x: Floats, size: int, bound: float, on_grid: bool, least_tied: float
) -> tuple[float, float]:
    """P(sum >= bound) and P(sum = bound)."""
    tie = TIE[on_grid]
    if x[-size:].sum() < bound - tie:
        return 0.0, 0.0
    coins = None if _countable(x.size, size) else inversion.tilted(x, size, bound)
    branches = BRANCHES_PER_TARGET * x.size if coins else sys.maxsize
    # A tail of few subsets is too grainy for anything but counting.
    if coins is None or coins.subsets < FEW_SUBSETS:
        counts = counting.count_at_least(x, size, bound, tie, branches)
        if counts is not None:
            subsets = math.comb(x.size, size)
            return counts[0] / subsets, counts[1] / subsets
    assert coins is not None
    middle, tied = inversion.tail(coins, on_grid)
    tied = max(tied, least_tied)
    # Erring high by the inversion's usual error keeps false positives under the nominal rate.
    return max(middle + min(middle / 1000, 3e-5) + tied / 2, tied), tied
