"""What the scoring functions accept, and the error for everything else."""

from collections.abc import Iterable, Iterator, ValuesView

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Numbers = ArrayLike | Iterable[float]

MIN_TARGETS = 10
MAX_TARGETS = 2000
LARGEST = 1e100  # sums and squares of anything smaller stay finite
SAME = 1e-9  # of the range: positions closer than this differ by rounding alone


class ScoringError(ValueError):
    """The input cannot be scored. The message is written for the person who entered it."""


def level(alpha: float) -> None:
    if not 0 < alpha < 0.5:
        raise ScoringError(f"alpha must be a level below 0.5, such as 0.05, not {alpha}.")


def numbers(values: Numbers, name: str) -> Floats:
    """`values` as a flat array of finite numbers."""
    if isinstance(values, Iterator | ValuesView):
        values = list(values)
    try:
        array = np.asarray(values, dtype=np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ScoringError(f"{name} must be a list of numbers.") from error
    if array.ndim != 1:
        raise ScoringError(f"{name} must be a flat list of numbers.")
    bad = np.flatnonzero(~(np.abs(array) < LARGEST))
    if bad.size:
        raise ScoringError(f"Entry {bad[0] + 1} of {name} is missing or is not a usable number.")
    return array


def hit_flags(hit: Numbers) -> Flags:
    """One flag for each target: whether it was found."""
    values = numbers(hit, "hit")
    if not MIN_TARGETS <= values.size <= MAX_TARGETS:
        raise ScoringError(
            f"A test needs {MIN_TARGETS} to {MAX_TARGETS:,} targets; this one has {values.size:,}."
        )
    bad = np.flatnonzero((values != 0) & (values != 1))
    if bad.size:
        raise ScoringError(
            f"Entry {bad[0] + 1} of hit is {values[bad[0]]:g}; it must be 1 (found) or 0 (missed)."
        )
    return values == 1


def positions(values: Numbers, name: str, targets: int) -> Floats:
    """One position for each target."""
    array = numbers(values, name)
    if array.size != targets:
        raise ScoringError(
            f"{name} has {array.size:,} entries and hit has {targets:,}; "
            "each needs one for every target."
        )
    return array
