"""The permutation test of the mean position of hits."""

import math

from scoring.checks import Flags, Floats


def p_values(position: Floats, hit: Flags) -> tuple[float, float, float]:
    """Two-sided, greater and less."""
    hits, targets = int(hit.sum()), hit.size
    sd = position.std() * math.sqrt((targets - hits) / (hits * (targets - 1)))
    greater = math.erfc((position[hit].mean() - position.mean()) / sd / math.sqrt(2)) / 2
    return 2 * min(greater, 1 - greater), greater, 1 - greater
