"""How a patient searched a cancellation sheet (Dalmaijer et al. 2015, Behav Res Methods 47:1065).

A tap that counts for a target is a mark, and is placed on that target. The path joins the marks in
order of time. Positions are in the sheet's units, with y downward.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scoring.checks import Floats, ScoringError, numbers

Indices = NDArray[np.intp]

BLOCK = 128  # rows compared at a time, which bounds the memory that a long log needs


@dataclass(frozen=True)
class Search:
    """None stands for a measure that these marks do not define."""

    taps: int
    stray_taps: int  # on no target
    omissions_left: int
    omissions_right: int
    revisits: int
    revisits_immediate: int
    revisits_delayed: int
    best_r: float | None
    horizontal_r: float | None  # positive for a search from left to right
    vertical_r: float | None  # positive for a search from top to bottom
    mean_distance: float | None
    standardised_distance: float | None
    mean_angle: float | None  # degrees from the horizontal
    standardised_angle: float | None
    intersections: int
    intersection_rate: float | None
    q_score: float | None
    speed: float | None  # sheet units a second
    mean_interval_s: float | None
    duration_s: float | None  # from the start to the last tap
    first_mark_s: float | None
    first_mark_x: float | None
    first_mark_y: float | None
    first_mark_across: float | None  # as a share of the sheet's width, where that is known
    first_mark_down: float | None
    first_quadrant: str | None  # "top-left", "top-right", "bottom-left" or "bottom-right"


def match_taps(
    x: ArrayLike, y: ArrayLike, tap_x: ArrayLike, tap_y: ArrayLike, radius: float
) -> list[int]:
    """For each tap, the index of the nearest target closer than `radius`, or -1."""
    if not radius > 0:
        raise ScoringError("The radius within which a tap counts must be above 0.")
    targets, taps = _points(x, y, "target"), _points(tap_x, tap_y, "tap")
    if not len(targets):
        raise ScoringError("There are no targets.")
    matched: list[int] = []
    for start in range(0, len(taps), BLOCK):
        squares = _squared_distances(taps[start : start + BLOCK], targets)
        matched += np.where(squares.min(axis=1) < radius**2, squares.argmin(axis=1), -1).tolist()
    return matched


def target_spacing(x: ArrayLike, y: ArrayLike) -> float | None:
    """The mean distance from a target to its nearest neighbour."""
    targets = _points(x, y, "target")
    nearest = np.empty(len(targets))
    for start in range(0, len(targets), BLOCK):
        squares = _squared_distances(targets[start : start + BLOCK], targets)
        nearest[start : start + BLOCK] = np.where(squares > 0, squares, np.inf).min(axis=1)
    return _mean(np.sqrt(nearest[np.isfinite(nearest)]))


def score_search(
    x: ArrayLike,
    y: ArrayLike,
    taps: ArrayLike,
    *,
    radius: float,
    size: tuple[float, float] | None = None,
    matched: Sequence[int] | None = None,
) -> Search:
    """Measure a search from taps given as (milliseconds since the start, x, y).

    Without the sheet's `size`, its halves meet midway between the outermost targets. `matched`
    gives each tap's target, or -1, in place of the nearest: a tap may lie on another figure.
    """
    targets, log = _points(x, y, "target"), _tap_log(taps)
    if matched is None:
        matched = match_taps(x, y, log[:, 1], log[:, 2], radius)
    if len(matched) != len(log):
        raise ScoringError("Each tap needs one matched target.")
    order = np.argsort(log[:, 0], kind="stable")
    log, tapped = log[order], np.array(matched, dtype=np.intp)[order]
    visits, seconds = tapped[tapped >= 0], log[tapped >= 0, 0] / 1000
    path = targets[visits]
    found = len(np.unique(visits))
    immediate = int(np.sum(np.diff(visits) == 0))

    steps, intervals = np.abs(np.diff(path, axis=0)), np.diff(seconds)
    lengths = np.hypot(steps[:, 0], steps[:, 1])
    moved, timed = lengths > 0, intervals > 0
    angles = np.degrees(np.arctan2(steps[moved, 1], steps[moved, 0]))
    mean_distance = _mean(lengths[moved])
    horizontal_r, vertical_r = _order_r(path[:, 0]), _order_r(path[:, 1])
    crossings = _crossings(targets, visits)
    duration = float(log[-1, 0]) / 1000 if len(log) else None

    middle = np.divide(size, 2) if size else (targets.min(axis=0) + targets.max(axis=0)) / 2
    omitted_x = np.delete(targets[:, 0], visits)
    first_x, first_y = path[0].tolist() if found else (None, None)
    return Search(
        taps=len(log),
        stray_taps=len(log) - len(visits),
        omissions_left=int(np.sum(omitted_x < middle[0])),
        omissions_right=int(np.sum(omitted_x > middle[0])),
        revisits=len(visits) - found,
        revisits_immediate=immediate,
        revisits_delayed=len(visits) - found - immediate,
        best_r=max((abs(r) for r in (horizontal_r, vertical_r) if r is not None), default=None),
        horizontal_r=horizontal_r,
        vertical_r=vertical_r,
        mean_distance=mean_distance,
        standardised_distance=_ratio(mean_distance, target_spacing(x, y)),
        mean_angle=_mean(angles),
        standardised_angle=_mean(np.abs(angles / 45 - 1)),
        intersections=crossings,
        intersection_rate=_ratio(crossings, len(visits) - immediate),
        q_score=_ratio(found**2 / len(targets), duration),
        speed=_mean(lengths[timed] / intervals[timed]),
        mean_interval_s=_mean(intervals),
        duration_s=duration,
        first_mark_s=float(seconds[0]) if found else None,
        first_mark_x=first_x,
        first_mark_y=first_y,
        first_mark_across=_ratio(first_x, size[0]) if size else None,
        first_mark_down=_ratio(first_y, size[1]) if size else None,
        first_quadrant=_quadrant(path[0], middle) if found else None,
    )


def _points(x: ArrayLike, y: ArrayLike, name: str) -> Floats:
    across, down = numbers(x, f"the {name}s' x"), numbers(y, f"the {name}s' y")
    if across.size != down.size:
        raise ScoringError(f"Each {name} needs one x and one y.")
    return np.column_stack([across, down])


def _tap_log(taps: ArrayLike) -> Floats:
    log = np.asarray(taps, dtype=float)
    if not log.size:
        return np.empty((0, 3))
    if log.ndim != 2 or log.shape[1] != 3:
        raise ScoringError("Each tap needs a time, an x and a y.")
    if not (np.isfinite(log[:, 0]) & (log[:, 0] >= 0)).all():
        raise ScoringError("Each tap's time must be a number of milliseconds since the start.")
    return log


def _squared_distances(rows: Floats, columns: Floats) -> Floats:
    return (rows[:, :1] - columns[:, 0]) ** 2 + (rows[:, 1:] - columns[:, 1]) ** 2


def _mean(values: Floats) -> float | None:
    return float(values.mean()) if len(values) else None


def _ratio(top: float | None, bottom: float | None) -> float | None:
    return top / bottom if top is not None and bottom else None


def _order_r(positions: Floats) -> float | None:
    """The correlation of position with order. Any two marks lie on a line, so it takes three."""
    if len(positions) < 3 or not np.ptp(positions):
        return None
    return float(np.corrcoef(np.arange(len(positions)), positions)[0, 1])


def _quadrant(point: Floats, middle: Floats) -> str:
    left, top = point < middle
    return f"{'top' if top else 'bottom'}-{'left' if left else 'right'}"


def _crossings(targets: Floats, visits: Indices) -> int:
    """Count the pairs of steps that each have the other's ends strictly on opposite sides."""
    visited, order = np.unique(visits, return_inverse=True)
    if len(visited) < 4:
        return 0
    points = targets[visited]
    steps = np.sort(np.column_stack([order[:-1], order[1:]]), axis=1)
    distinct, counts = np.unique(steps, axis=0, return_counts=True)
    starts, ends = distinct.T
    sides = _sides(points, starts, ends)
    crossings = 0
    for start in range(0, len(distinct), BLOCK):
        block, rest = slice(start, start + BLOCK), slice(start, None)
        splits_block = sides[starts[block], rest] * sides[ends[block], rest] < 0
        split_by_block = sides[starts[rest], block] * sides[ends[rest], block] < 0
        crossed = np.triu(splits_block & split_by_block.T)
        crossings += int(counts[block] @ (crossed @ counts[rest]))
    return crossings


def _sides(points: Floats, starts: Indices, ends: Indices) -> NDArray[np.int8]:
    """For each point and step: 1 or -1 for the side of the step's line, and 0 for on it."""
    # Targets in a row must stay in a row when a change of units rounds their positions.
    rounding = 1e-12 * float(np.ptp(points, axis=0).max()) ** 2
    origin, along = points[starts], points[ends] - points[starts]
    sides = np.empty((len(points), len(starts)), dtype=np.int8)
    for start in range(0, len(points), BLOCK):
        x, y = np.hsplit(points[start : start + BLOCK], 2)
        area = along[:, 0] * (y - origin[:, 1]) - along[:, 1] * (x - origin[:, 0])
        sides[start : start + BLOCK] = (area > rounding).astype(np.int8) - (area < -rounding)
    return sides
