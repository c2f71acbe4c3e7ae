"""Scatter figures evenly over a page, the same way for the same seed.

Printed forms are found again from their seed, so nothing here may ever change. To that end it
draws on `Random.random` alone, which Python keeps stable, and works in whole tenths of a mm.
"""

from collections.abc import Sequence
from random import Random
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Points = NDArray[np.int64]  # rows of x, y in tenths of a mm from the page centre

REACH = (1239, 767)  # of the outermost figures' centres
COLUMNS = 10


def below(random: Random, limit: int) -> int:
    return int(random.random() * limit)


def shuffled(random: Random, things: Sequence[T]) -> list[T]:
    return sorted(things, key=lambda _: random.random())


def place_targets(random: Random, rows: int, apart: int) -> Points:
    """One target in each cell of a grid, column by column.

    Every seed uses the same evenly spaced x values and the same y values, and only pairs them
    differently. All forms of a kind are therefore exactly balanced, and exactly alike to MPH.
    """
    x = _dealt(random, REACH[0], COLUMNS, rows)
    y = _dealt(random, REACH[1], rows, COLUMNS)
    while True:
        points = np.column_stack([x.ravel(), y.T.ravel()])
        crowded = np.flatnonzero((_offsets(points, points)[2] < apart**2).sum(axis=1) > 1)
        if not len(crowded):
            return points
        column, row = divmod(int(crowded[below(random, len(crowded))]), rows)
        line, place = (x[column], row) if below(random, 2) else (y[row], column)
        other = below(random, len(line))
        line[place], line[other] = line[other], line[place]


def place_others(random: Random, targets: Points, count: int, apart: int) -> Points:
    """Fill the room between the targets, with the same number of figures in each quarter."""
    while True:
        points = _fill_holes(random, targets, count)
        if _spread(points, targets, apart):
            return points


def _dealt(random: Random, reach: int, hands: int, size: int) -> Points:
    """Evenly spaced values from -reach to reach, cut into runs that are each shuffled."""
    last = hands * size - 1
    values = [round((2 * i - last) * reach / last) for i in range(last + 1)]
    runs = [shuffled(random, values[i : i + size]) for i in range(0, last, size)]
    return np.array(runs, dtype=np.int64)


def _offsets(points: Points, others: Points) -> tuple[Points, Points, Points]:
    dx = points[:, 0, None] - others[:, 0]
    dy = points[:, 1, None] - others[:, 1]
    return dx, dy, dx * dx + dy * dy


def _fill_holes(random: Random, targets: Points, count: int) -> Points:
    """Put each figure in the widest hole that is left, taking the quarters in turn."""
    draws = np.array([[1 + below(random, reach) for reach in REACH] for _ in range(4 * 700)])
    places = draws.astype(np.int64) * np.tile([(1, 1), (-1, -1), (1, -1), (-1, 1)], (700, 1))
    room = _offsets(places, targets)[2].min(axis=1)
    chosen = []
    for turn in range(count):
        chosen.append(4 * int(room[turn % 4 :: 4].argmax()) + turn % 4)
        room = np.minimum(room, _offsets(places, places[chosen[-1:]])[2][:, 0])
    return places[chosen]


def _spread(points: Points, fixed: Points, apart: int) -> bool:
    """Let neighbours push the points about, each within its quarter. False if they jam."""
    quarter = np.sign(points)
    comfortable = apart * 9 // 8
    for _ in range(30):
        dx, dy, squared = _offsets(points, np.vstack([points, fixed]))
        np.fill_diagonal(squared, comfortable**2)
        if squared.min() >= apart**2:
            return True
        near = np.nonzero(squared < comfortable**2)
        distance = np.sqrt(squared[near]).astype(np.int64) + 1
        push = (comfortable - distance) / (2 * distance)
        moves = np.column_stack([dx[near], dy[near]]) * push[:, None]
        np.add.at(points, near[0], np.rint(moves).astype(np.int64))
        points[:] = quarter * np.clip(quarter * points, 1, REACH)
    return False
