"""What every benchmark shares: a clock and a row of the table."""

import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One measurement. `at_most` or `at_least` is its goal, in the same unit."""

    feature: str
    interface: str  # "Python", "command" or "page"
    size: str
    value: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None


def times_ms(work: Callable[[], object], repeats: int) -> list[float]:
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(1000 * (time.perf_counter() - start))
    return times


def median_ms(work: Callable[[], object], repeats: int = 7) -> float:
    return statistics.median(times_ms(work, repeats))
