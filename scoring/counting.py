"""Exact counts of subsets of the targets.

Positions rise from 0. A count by sum returns None as soon as it is seen to be slow.
"""

import math

import numpy as np

from scoring.checks import Floats

MOST_CELLS = 1_000_000
MOST_COLUMNS = 16


def log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


def fisher_fewer(hits: int, tries: int, other_hits: int, other_tries: int) -> float:
    """Fisher's exact test, one-sided: the chance of so few of all the hits in the first group."""
    total = hits + other_hits
    log_all = log_choose(tries + other_tries, total)
    return sum(
        math.exp(log_choose(tries, n) + log_choose(other_tries, total - n) - log_all)
        for n in range(max(0, total - other_tries), hits + 1)
    )


def columns(position: Floats, tie: float) -> tuple[np.ndarray, np.ndarray]:
    """Where each run of equal positions starts, and its length."""
    ends = np.flatnonzero(np.concatenate(([True], position[1:] - position[:-1] > tie, [True])))
    return ends[:-1], ends[1:] - ends[:-1]


def sums_on_grid(steps: Floats, size: int) -> tuple[Floats, Floats] | None:
    """Every sum of `size` whole-number positions, and its probability."""
    width = int(steps[-size:].sum()) + 1
    if steps.size * (size * width + 2000) > MOST_CELLS:
        return None
    # Row n holds the counts for n targets. No sum passes a row's end, so the table can lie flat.
    table = np.zeros((size + 1) * width)
    table[0] = 1
    for step in steps.astype(int).tolist():
        table[width + step :] += table[: size * width - step]
    counts = table[-width:]
    return np.arange(width, dtype=np.float64), counts / counts.sum()


def sums_by_column(
    position: Floats, heights: list[int], size: int, most_patterns: int
) -> tuple[Floats, Floats] | None:
    """The sum and probability of each way to share `size` among a few distinct positions."""
    if len(heights) > MOST_COLUMNS:
        return None
    by_column = math.prod(min(height, size) + 1 for height in heights[:-1])
    if min(by_column, math.comb(len(heights) + size - 1, size)) > most_patterns:
        return None
    left, sums, log_ways = np.array([size]), np.zeros(1), np.zeros(1)
    room = sum(heights)
    for column, height in zip(position, heights, strict=True):
        room -= height
        least = np.maximum(left - room, 0)
        pattern, extra = _branches(np.minimum(left, height) - least + 1)
        taken = least[pattern] + extra
        choices = np.array([log_choose(height, n) for n in range(min(height, size) + 1)])
        left, sums = left[pattern] - taken, sums[pattern] + taken * column
        log_ways = log_ways[pattern] + choices[taken]
    return sums, np.exp(log_ways - log_choose(sum(heights), size))


def count_at_least(
    position: Floats, size: int, bound: float, tie: float, most_branches: int
) -> tuple[int, int] | None:
    """How many subsets sum to at least `bound`, and how many of them to within `tie` of it.

    Each subset is built from its smallest member up, and dropped once it cannot reach the bound.
    """
    first, needed = np.zeros(1, dtype=np.intp), np.array([bound - tie])
    for to_come in range(size - 1, 0, -1):
        start = np.maximum(first, position.searchsorted(needed - position[-to_come:].sum()))
        choices = np.maximum(position.size - to_come - start, 0)
        if choices.sum() > most_branches:
            return None
        subset, extra = _branches(choices)
        chosen = start[subset] + extra
        first, needed = chosen + 1, needed[subset] - position[chosen]
    reach = np.maximum(first, position.searchsorted(needed))
    exceed = np.maximum(first, position.searchsorted(needed + 2 * tie))
    return int((position.size - reach).sum()), int((exceed - reach).sum())


def _branches(choices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each parent in turn, its index with each of 0 to its number of choices less one."""
    parent = np.arange(choices.size).repeat(choices)
    return parent, np.arange(parent.size) - (choices.cumsum() - choices)[parent]
