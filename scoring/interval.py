"""An estimate with its 95% interval, and the arithmetic of two independent ones."""

import math
from dataclasses import dataclass


@dataclass(frozen=True)
class Estimate:
    value: float
    low: float
    high: float

    def __neg__(self) -> "Estimate":
        return Estimate(-self.value, -self.high, -self.low)

    def __add__(self, other: "Estimate") -> "Estimate":
        """The margins on each side add in squares, so a skewed interval stays skewed."""
        total = self.value + other.value
        below = math.hypot(self.value - self.low, other.value - other.low)
        above = math.hypot(self.high - self.value, other.high - other.value)
        return Estimate(total, total - below, total + above)

    def __sub__(self, other: "Estimate") -> "Estimate":
        return self + -other

    @property
    def sign(self) -> int:
        """1 or -1 where the interval lies clear of zero, otherwise 0."""
        return (self.low > 0) - (self.high < 0)


def change_in_size(before: Estimate, after: Estimate) -> Estimate:
    """|after| - |before|: negative for less neglect, on whichever side.

    Two sizes differ only if the signed values differ and are not each other's mirror image, so
    the interval is clear of zero only where those of the difference and of the sum both are.
    Folding each interval at zero instead would make the noisier of two tests look worse.
    """
    shift, total = after - before, after + before
    low = max(min(shift.low, total.low), min(-shift.high, -total.high))
    high = min(max(shift.high, -total.low), max(total.high, -shift.low))
    return Estimate(abs(after.value) - abs(before.value), low, high)
