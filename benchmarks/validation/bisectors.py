"""Simulated people who bisect lines."""

from dataclasses import dataclass

import numpy as np

import scoring
from scoring.checks import Floats

Trials = tuple[Floats, Floats, Floats]  # left ends, right ends and marks


def protocol(repeats: int = 8, near: float = 40, far: float = 80) -> tuple[Floats, Floats]:
    """Left and right ends of the four lines that cross a near and a far end on each side."""
    left, right = np.array([(-far, near), (-far, far), (-near, near), (-near, far)], float).T
    return np.tile(left, repeats), np.tile(right, repeats)


@dataclass(frozen=True)
class Bisector:
    """Marks follow each end by its weight. Offset and noise are in mm on a 120 mm centred line."""

    left_weight: float
    right_weight: float
    offset: float
    noise: float
    noise_growth: float = 0  # the noise grows as this power of the line's length
    lapses: float = 0  # the share of marks with four times the noise

    def marks(
        self, left: Floats, right: Floats, rng: np.random.Generator, decimals: int = 0
    ) -> Floats:
        aim = self.offset + self.left_weight * (left + 60) + self.right_weight * (right - 60)
        noise = self.noise * ((right - left) / 120) ** self.noise_growth
        noise = np.where(rng.random(len(left)) < self.lapses, 4 * noise, noise)
        return np.clip(np.round(rng.normal(aim, noise), decimals), left, right)

    def result(self, rng: np.random.Generator, repeats: int = 8) -> scoring.BisectionResult:
        left, right = protocol(repeats)
        return scoring.score_bisection(left, right, self.marks(left, right, rng))


BISECTORS = {
    "No neglect": Bisector(0.51, 0.48, -0.5, 1.7),
    "Very precise": Bisector(0.5, 0.5, 0, 0.4),
    "Inattentive, no neglect": Bisector(0.4, 0.4, 0, 7),
    "Mild left neglect": Bisector(0.38, 0.53, 4, 3.5),
    "Moderate left neglect": Bisector(0.25, 0.6, 11, 5),
    "Severe left neglect": Bisector(0.05, 0.85, 35, 5),
    "Moderate right neglect": Bisector(0.6, 0.25, -11, 5),
    "Left neglect, noise in step with length": Bisector(0.25, 0.6, 11, 5, noise_growth=1),
    "Right neglect, noise as length squared": Bisector(0.6, 0.25, -11, 5, noise_growth=2),
    "Left neglect with lapses": Bisector(0.3, 0.58, 8, 3, noise_growth=1, lapses=0.1),
}


def other_protocols(seed: int) -> dict[str, Trials]:
    """Tests on lines unlike the published ones."""
    rng = np.random.default_rng(seed)
    centred = np.tile([25.0, 50, 90, 125], 10)
    lengths, centres = np.tile(np.arange(100.0, 201, 20), 6), rng.uniform(-40, 40, 36)
    cases = {
        "24 lines, right neglect": (protocol(6), Bisector(0.7, 0.15, -16, 6)),
        "28 short lines, left neglect": (protocol(7, 20, 45), Bisector(0.3, 0.55, 8, 2)),
        "36 lines of 100-200 mm, off centre": (
            (centres - lengths / 2, centres + lengths / 2),
            Bisector(0.35, 0.55, 5, 5, noise_growth=1),
        ),
        "40 centred lines of 50-250 mm": ((-centred, centred), Bisector(0.4, 0.55, 5, 4, 1)),
        "48 long lines, severe right neglect": (protocol(12, 70, 130), Bisector(0.9, 0, -25, 7)),
        "80 lines, no neglect": (protocol(20, 50, 100), Bisector(0.5, 0.49, 0, 2)),
        "500 lines, all different": (
            (-rng.uniform(40, 120, 500), rng.uniform(40, 120, 500)),
            Bisector(0.25, 0.6, 11, 6),
        ),
    }
    return {
        name: (*ends, bisector.marks(*ends, rng, decimals=1))
        for name, (ends, bisector) in cases.items()
    }


def changes(
    before: Bisector, after: Bisector, people: int, seed: int, repeats: int = 8
) -> list[scoring.Change]:
    """Simulate `people` pairs of tests, and compare each pair."""
    rng = np.random.default_rng(seed)
    return [
        scoring.compare(before.result(rng, repeats), after.result(rng, repeats))
        for _ in range(people)
    ]
