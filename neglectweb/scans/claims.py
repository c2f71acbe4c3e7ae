"""What a piece of ink says about a figure."""

from dataclasses import dataclass

FAVOUR = 0.75  # patients mark items far more often than distractors, so items count as nearer


@dataclass(frozen=True)
class Claim:
    """`marked` is the better guess where it is not `sure`."""

    figure: int
    marked: bool
    sure: bool
    ring: bool | None = None  # None where it could be a ring or a stroke
    strength: float = 0.0  # how clearly the ink stands out from noise
