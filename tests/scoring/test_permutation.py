import itertools
import math
import sys

import numpy as np
import pytest

from benchmarks.validation.error_rates import false_positive_rate
from benchmarks.validation.sheets import LAYOUTS, count_sums, exact_p, p_pairs, real_sheet
from scoring.permutation import p_values


def assert_within_promise(ours, exact):
    assert ours == pytest.approx(exact, abs=0.002)
    assert ours[exact <= 0.1] == pytest.approx(exact[exact <= 0.1], rel=0.05, abs=0)


def listed(x, size):
    """The sum of every subset, one by one."""
    members = itertools.chain.from_iterable(itertools.combinations(range(x.size), size))
    return x[np.fromiter(members, np.int8).reshape(-1, size)].sum(axis=1)


def shares(sums, x, hit):
    seen, centre = x[hit].sum(), sums.mean()
    tails = (
        abs(sums - centre) > abs(seen - centre) - 1e-12,
        sums > seen - 1e-12,
        sums < seen + 1e-12,
    )
    return np.mean(tails, axis=1)


def leaning(targets, size, rng):
    for lean in (0, 1, -2, 4, -30):
        order = np.argsort(np.linspace(-lean, lean, targets) + rng.logistic(size=targets))
        yield np.isin(np.arange(targets), order[:size])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_pixel_layouts_against_a_plain_count(layout):
    rng = np.random.default_rng(11)
    for targets, size in ((21, 10), (35, 6), (41, 20), (60, 4), (108, 12), (256, 5), (2000, 3)):
        assert_within_promise(*p_pairs(layout, targets, size, rng))


@pytest.mark.parametrize("layout", LAYOUTS)
def test_unrounded_layouts_against_a_list_of_every_subset(layout):
    rng = np.random.default_rng(12)
    for targets, size in ((22, 6), (40, 4)):
        x = np.sort(LAYOUTS[layout](rng, targets))
        sums = listed(x, size)
        for hit in leaning(targets, size, rng):
            assert_within_promise(np.array(p_values(x, hit)), shares(sums, x, hit))


@pytest.mark.parametrize("columns", [(0, 1 / 3, 2 / 3, 1), (0, 0.2718, 0.7071, 1)])
@pytest.mark.parametrize("jitter", [1e-6, 1e-4])
def test_very_thin_columns_are_not_taken_for_ties(columns, jitter):
    rng = np.random.default_rng(13)
    x = np.sort(np.repeat(columns, 7) + rng.normal(0, jitter, 28))
    sums = listed(x, 5)
    for hit in leaning(28, 5, rng):
        assert_within_promise(np.array(p_values(x, hit)), shares(sums, x, hit))


@pytest.mark.parametrize(("targets", "size", "distinct"), [(16, 8, 16), (60, 3, 60), (30, 5, 4)])
def test_cheap_counts_are_exact(targets, size, distinct):
    rng = np.random.default_rng(14)
    x = np.sort(np.resize(rng.random(distinct), targets))
    sums = listed(x, size)
    for hit in leaning(targets, size, rng):
        assert p_values(x, hit) == pytest.approx(shares(sums, x, hit), rel=1e-9)


@pytest.mark.parametrize("size", [1, 3, 5])
@pytest.mark.parametrize(
    "columns",
    [{0: 13, 7: 2, 148: 15}, {0: 7, 33: 7, 66: 7, 99: 6, 106: 1, 132: 7}, {0: 15, 7: 2, 148: 14}],
)
def test_columns_with_a_stray_target_are_counted_exactly(columns, size):
    x = np.repeat(list(columns), list(columns.values())).astype(float)
    sums = listed(x, size)
    for first in range(0, x.size - size + 1, 2):
        hit = np.isin(np.arange(x.size), range(first, first + size))
        assert p_values(x, hit) == pytest.approx(shares(sums, x, hit), rel=1e-9)


def test_ties_count_however_large_the_sums():
    x = np.repeat([0, 9101, 19873, 29699], 4).astype(float)  # hundredths of a millimetre
    sums = count_sums(x.astype(int), 8)
    for hit in leaning(16, 8, np.random.default_rng(17)):
        assert p_values(x, hit) == pytest.approx(exact_p(x.astype(int), hit, sums), rel=1e-9)


def test_the_farthest_tail_is_one_subset_and_never_zero():
    x = np.sort(np.random.default_rng(15).random(2000))
    assert p_values(x[:256], np.arange(256) >= 128)[1] == pytest.approx(
        1 / math.comb(256, 128), rel=1e-6, abs=0
    )
    tiny = sys.float_info.min
    assert p_values(x, np.arange(2000) >= 1000) == (tiny, tiny, 1)


def test_a_large_sheet_agrees_with_the_normal_limit():
    rng = np.random.default_rng(16)
    x = np.sort(rng.random(2000))
    hit = rng.random(2000) < 0.47 + 0.06 * x
    z = np.corrcoef(x, hit)[0, 1] * math.sqrt(1999)
    assert p_values(x, hit)[0] == pytest.approx(math.erfc(abs(z) / math.sqrt(2)), rel=0.01)


@pytest.mark.parametrize("alpha", [0.05, 0.02])
def test_false_positives_stay_under_the_nominal_rate(shared, alpha):
    albert = real_sheet(shared, "albert")
    for hits in (3, 13, 15):
        assert 0.95 * alpha < false_positive_rate(albert, hits, alpha) <= alpha
