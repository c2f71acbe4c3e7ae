"""What a patient did in one test. Every way of entering a test ends in one of these records."""

from dataclasses import dataclass, replace
from itertools import compress
from typing import ClassVar, Literal

import scoring

Medium = Literal["paper", "screen", "other"]


@dataclass(frozen=True)
class Point:
    x: float
    y: float


@dataclass(frozen=True)
class Tap:
    time_ms: float
    x: float
    y: float


@dataclass(frozen=True)
class GapFigure:
    """A figure with a gap on one side, and what the patient took it for."""

    x: float
    y: float
    side: Literal["left", "right"]
    marked_whole: bool
    marked_broken: bool


@dataclass(frozen=True)
class HitResponses:
    """One entry in x, y and hit for each target. All positions share the same units."""

    kind: ClassVar[str] = "hits"

    x: tuple[float, ...]
    hit: tuple[bool, ...]
    y: tuple[float, ...] | None = None
    y_up: bool = False
    size: tuple[float, float] | None = None  # the sheet's width and height, where known
    gaps: tuple[GapFigure, ...] = ()
    marked_broken: tuple[int, ...] = ()  # targets of a gap sheet that were taken for broken
    false_alarms: tuple[Point, ...] = ()
    repeats: tuple[int, ...] = ()  # a target's index, once for each mark after its first
    taps: tuple[Tap, ...] | None = None
    tap_radius: float | None = None  # a tap counts for the nearest target within this distance

    def score(self, *, alpha: float = 0.05, medium: Medium = "paper") -> scoring.HitsResult:
        result = scoring.score_hits(
            self.x,
            self.hit,
            self.y,
            y_up=self.y_up,
            alpha=alpha,
            false_alarms=len(self.false_alarms),
        )
        counts = self._gap_counts()
        return replace(
            result,
            allocentric_a=scoring.allocentric_a(**counts),
            allocentric_p=self._allocentric_p(counts),
            left_gaps_overlooked=counts["left_as_whole"],
            right_gaps_overlooked=counts["right_as_whole"],
            search=self._search(),
        )

    def _gap_counts(self) -> dict[str, int]:
        left = [gap for gap in self.gaps if gap.side == "left"]
        right = [gap for gap in self.gaps if gap.side == "right"]
        return {
            "whole_correct": sum(self.hit),
            "left_as_whole": sum(gap.marked_whole for gap in left),
            "right_as_whole": sum(gap.marked_whole for gap in right),
            "left_as_broken": sum(gap.marked_broken for gap in left),
            "right_as_broken": sum(gap.marked_broken for gap in right),
        }

    def _allocentric_p(self, counts: dict[str, int]) -> float | None:
        overlooked = [gap.x for gap in self.gaps if gap.marked_whole]
        if not overlooked or any(gap.marked_broken for gap in self.gaps):
            return scoring.allocentric_p(**counts)
        # Beyond the outermost marks, an unmarked figure may simply not have been seen.
        marked = [*overlooked, *compress(self.x, self.hit)]
        first, last = min(marked), max(marked)
        seen = [gap.side for gap in self.gaps if first <= gap.x <= last]
        return scoring.whole_only_p(
            counts["left_as_whole"],
            seen.count("left"),
            counts["right_as_whole"],
            seen.count("right"),
        )

    def _search(self) -> scoring.Search | None:
        if self.taps is None or self.y is None or self.tap_radius is None:
            return None
        return scoring.score_search(
            self.x,
            self.y,
            [(tap.time_ms, tap.x, tap.y) for tap in self.taps],
            radius=self.tap_radius,
            size=self.size,
            matched=self.tap_targets(),
        )

    def tap_targets(self) -> list[int]:
        """The target that each tap marked, or -1 for a false alarm or a figure with a gap."""
        if not (self.taps and self.y and self.tap_radius):
            return []
        nearest = scoring.match_taps(
            [*self.x, *(gap.x for gap in self.gaps)],
            [*self.y, *(gap.y for gap in self.gaps)],
            [tap.x for tap in self.taps],
            [tap.y for tap in self.taps],
            self.tap_radius,
        )
        elsewhere = {(point.x, point.y) for point in self.false_alarms}
        return [
            -1 if at >= len(self.x) or (tap.x, tap.y) in elsewhere else at
            for tap, at in zip(self.taps, nearest, strict=True)
        ]


@dataclass(frozen=True)
class BisectionResponses:
    """Line ends and marks in mm from the page centre. A skipped line has no mark."""

    kind: ClassVar[str] = "bisection"

    left: tuple[float, ...]
    right: tuple[float, ...]
    mark: tuple[float | None, ...]

    def score(self, *, alpha: float = 0.05, medium: Medium = "paper") -> scoring.BisectionResult:
        return scoring.score_bisection(
            self.left, self.right, self.mark, alpha=alpha, on_paper=medium == "paper"
        )


Responses = HitResponses | BisectionResponses
Result = scoring.HitsResult | scoring.BisectionResult
