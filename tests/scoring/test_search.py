import csv
import itertools
import json
import tracemalloc
from dataclasses import asdict
from fractions import Fraction

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from neglectweb.commands import score
from scoring.search import Search, match_taps, score_search

# CancellationTools' column, our name, and the factor from its unit to ours.
SUMMARY = [
    ("om_left", "omissions_left", 1),
    ("om_right", "omissions_right", 1),
    ("revisits_tot", "revisits", 1),
    ("revisits_imm", "revisits_immediate", 1),
    ("revisits_del", "revisits_delayed", 1),
    ("mean_intertime", "mean_interval_s", 1),
    ("mean_interdist", "mean_distance", 1),
    ("stand_interdist", "standardised_distance", 1),
    ("speed", "speed", 1000),
    ("mean_angle", "mean_angle", 1),
    ("stand_angle", "standardised_angle", 1),
    ("bestR", "best_r", 1),
    ("hor_R", "horizontal_r", 1),
    ("ver_R", "vertical_r", 1),
    ("first_cancel_x", "first_mark_across", 1),
    ("first_cancel_y", "first_mark_down", 1),
]
GRID = [(10 * x, 10 * y) for x in range(5) for y in range(4)]
GRID_X, GRID_Y = np.array(GRID).T
paths = st.lists(st.sampled_from(GRID), max_size=25)


def table(path):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))


def timed(path):
    return [(1000 * (order + 1), x, y) for order, (x, y) in enumerate(path)]


def on_grid(taps):
    return score_search(GRID_X, GRID_Y, taps, radius=4, size=(40, 30))


def exact_crossings(path):
    """Solve for where each two steps meet, in fractions."""
    count = 0
    for (a, b), (c, d) in itertools.combinations(itertools.pairwise(path), 2):
        one, two, gap = (np.subtract(q, p).tolist() for p, q in ((a, b), (c, d), (a, c)))
        if determinant := one[0] * two[1] - one[1] * two[0]:
            along_one = Fraction(gap[0] * two[1] - gap[1] * two[0], determinant)
            along_two = Fraction(gap[0] * one[1] - gap[1] * one[0], determinant)
            count += 0 < along_one < 1 and 0 < along_two < 1
    return count


@pytest.mark.parametrize("name", ["organised", "disorganised", "left-neglect"])
def test_the_command_matches_cancellationtools(shared, name, capsys):
    folder = shared / "cancellationtools"
    targets = [(int(row["x"]), int(row["y"])) for row in table(folder / "targets.txt")]
    taps = [(int(r["time"]), int(r["x"]), int(r["y"])) for r in table(folder / name / "raw.txt")]
    [theirs] = table(folder / name / "summary.txt")

    files = [str(folder / name / "raw.txt"), "--targets", str(folder / "targets.txt")]
    assert score.main([*files, "--size", "1920x1080", "--json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    ours = Search(**printed["search"])

    assert printed["targets"] - printed["hits"] == int(theirs["om_tot"])
    for column, field, factor in SUMMARY:
        assert getattr(ours, field) == pytest.approx(float(theirs[column]) * factor), field
    assert ours.first_quadrant == theirs["first_quadrant"]
    whole_seconds = int(theirs["duration"])
    assert int(ours.duration_s) == whole_seconds
    assert ours.q_score * ours.duration_s == pytest.approx(float(theirs["Qscore"]) * whole_seconds)
    path = [min(targets, key=lambda t: np.hypot(t[0] - x, t[1] - y)) for _, x, y in taps]
    assert ours.intersections == exact_crossings(path)
    assert ours.intersection_rate * int(theirs["intersect_tot"]) == pytest.approx(
        float(theirs["intersect_rate"]) * ours.intersections
    )


@given(paths)
def test_crossings_are_exact_on_a_grid_full_of_rows_and_columns(path):
    assert on_grid(timed(path)).intersections == exact_crossings(path)


def test_crossings_are_exact_on_a_long_path():
    targets = np.random.default_rng(1).integers(0, 1000, (170, 2))
    path = targets[np.random.default_rng(2).integers(0, 170, 200)].tolist()
    assert score_search(*targets.T, timed(path), radius=1).intersections == exact_crossings(path)


@given(paths)
def test_units_mirroring_and_row_order_leave_the_organisation_alone(path):
    taps = timed(path)
    moved = [(time, 7.3 - 0.1 * x, 0.1 * y) for time, x, y in reversed(taps)]
    before = on_grid(taps)
    after = score_search(7.3 - 0.1 * GRID_X[::-1], 0.1 * GRID_Y[::-1], moved, radius=0.4)
    for field in ("intersections", "best_r", "standardised_distance", "mean_angle", "q_score"):
        assert getattr(after, field) == pytest.approx(getattr(before, field), abs=1e-9)


@given(paths)
def test_survives_storage(path):
    search = on_grid([(0, x, y) for x, y in path])
    assert msgspec.json.decode(msgspec.json.encode(search), type=Search) == search


def test_a_tap_counts_for_the_nearest_target_inside_the_radius():
    assert match_taps([0, 10], [0, 0], [4, 6, 10, 90], [0, 0, 7, 0], 7) == [0, 1, -1, -1]


def test_a_stray_tap_is_counted_and_leaves_the_path_alone():
    search = on_grid([(1000, 0, 0), (1500, 5, 5), (3000, 1, 0), (5000, 30, 0), (7000, 0, 0)])
    assert (search.stray_taps, search.revisits_immediate, search.revisits_delayed) == (1, 1, 1)
    assert (search.mean_distance, search.mean_interval_s, search.speed) == (30, 2, 10)


def test_no_taps_give_counts_only():
    assert set(asdict(on_grid([])).values()) == {None, 0, 8}


def test_one_tap_gives_a_first_mark_and_no_path():
    search = on_grid([(2000, 31, 1)])
    assert (search.first_quadrant, search.duration_s, search.q_score) == ("top-right", 2, 0.025)
    assert search.best_r is search.mean_distance is search.speed is None


def test_five_thousand_taps_need_little_memory():
    random = np.random.default_rng(3)
    targets = random.uniform(0, 1000, (300, 2))
    taps = timed(targets[random.integers(0, 300, 5000)])
    tracemalloc.start()
    search = score_search(*targets.T, taps, radius=5)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6
    # Two random chords of a square cross with probability 25/108 (Sylvester's four points).
    assert search.intersections / (4999 * 4998 / 2) == pytest.approx(25 / 108, abs=0.01)


@pytest.mark.parametrize("taps", [[(1, 2)], [(-1, 0, 0)], [(np.nan, 0, 0)], [(1, np.inf, 0)]])
def test_refuses_taps_that_are_not_taps(taps):
    with pytest.raises(ValueError, match="tap"):
        on_grid(taps)
