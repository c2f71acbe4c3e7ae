from collections import Counter
from itertools import permutations

import numpy as np
import pytest

from benchmarks.validation.bisectors import BISECTORS, Bisector, changes, protocol
from scoring import compare, score_bisection


def result(name, ends=None, **options):
    left, right = protocol() if ends is None else ends
    bisector = BISECTORS.get(name, name)
    return score_bisection(
        left, right, bisector.marks(left, right, np.random.default_rng(0)), **options
    )


@pytest.mark.parametrize(
    "name",
    [
        "Inattentive, no neglect",
        "Mild left neglect",
        "Severe left neglect",
        "Right neglect, noise as length squared",
        "Left neglect with lapses",
    ],
)
def test_unchanged_patients_are_flagged_in_at_most_7_percent(name):
    rng = np.random.default_rng(4)
    results = [BISECTORS[name].result(rng) for _ in range(250)]
    found = [compare(results[i], results[i - lag]) for i in range(250) for lag in range(1, 9)]
    flags = Counter(one.name for change in found for one in change.measures if one.changed)
    flags["verdict"] = sum(c.verdict != "no_change_shown" or c.side_switch for c in found)
    assert max(flags.values()) <= 0.07 * len(found)


def test_real_recovery_is_found():
    found = changes(BISECTORS["Moderate left neglect"], BISECTORS["Mild left neglect"], 60, seed=1)
    assert sum(change.verdict == "improved" for change in found) >= 33  # 0.2 is 2.6 SEs


@pytest.mark.parametrize("neglect", ["Moderate left neglect", "Moderate right neglect"])
@pytest.mark.parametrize("on_paper", [True, False])
def test_improvement_is_less_neglect_on_either_side(neglect, on_paper):
    ill, well = result(neglect, on_paper=on_paper), result("No neglect", on_paper=on_paper)
    better, worse = compare(ill, well), compare(well, ill)
    assert (better.verdict, worse.verdict) == ("improved", "worsened")
    assert better.low < better.difference < better.high < 0
    assert (worse.low, worse.high) == pytest.approx((-better.high, -better.low))
    assert better.same_layout


@pytest.mark.parametrize("on_paper", [True, False])
def test_a_switch_of_side_is_named(on_paper):
    left, right = (result(f"Moderate {s} neglect", on_paper=on_paper) for s in ("left", "right"))
    assert compare(left, right).side_switch
    assert compare(left, right).verdict == "no_change_shown"
    assert not compare(left, result("Severe left neglect")).side_switch


def test_a_shift_within_the_healthy_range_is_not_a_change_in_neglect():
    for pair in permutations([result("Very precise"), result(Bisector(0.475, 0.525, 0, 0.4))]):
        change = compare(*pair)
        assert change.verdict == "no_change_shown"
        assert change.measures[0].changed


def test_each_measure_is_after_minus_before():
    before, after = result("Severe left neglect"), result("Mild left neglect")
    found = {one.name: one for one in compare(before, after).measures}
    assert found["ewb"].difference == pytest.approx(after.ewb - before.ewb)
    assert found["sigma_left_mm"].difference == pytest.approx(
        after.bayes.sigma_left_mm.mean - before.bayes.sigma_left_mm.mean
    )
    assert found["sigma_difference_mm"].high < 0 < found["length_mean_mm"].low
    assert (found["sigma_left_mm"].changed, found["sigma_right_mm"].changed) == (True, False)


def test_other_lines_are_compared_on_ewb_alone():
    before = result("Severe left neglect")
    assert compare(before, result("No neglect", protocol(6))).same_layout
    change = compare(before, result("No neglect", protocol(8, 50, 100)))
    assert (change.verdict, change.same_layout) == ("improved", False)
    assert [one.name for one in change.measures] == ["ewb"]


def test_unlike_tests_are_not_comparable():
    before = result("Mild left neglect")
    for after, reason in [
        (result("No neglect", protocol(8, 80, 130)), "different_lines"),
        (score_bisection(*protocol(), [None] * 32), "not_scorable"),
        (score_bisection([-60], [60], [3]), "no_ewb"),
    ]:
        for change in compare(before, after), compare(after, before):
            assert (change.verdict, change.reason) == ("not_comparable", reason)
            assert change.difference is None


def test_centred_lines_still_compare_their_error():
    ends = np.full(10, -100.0), np.full(10, 100.0)
    change = compare(result("Severe left neglect", ends), result("No neglect", ends))
    assert (change.verdict, change.reason) == ("not_comparable", "no_ewb")
    assert [(one.name, one.changed) for one in change.measures] == [("dbe_mm", True)]


def test_opposite_verdicts_within_the_noise_are_no_switch_of_side():
    left, right = protocol()
    noise = np.repeat([9, -9], 16)
    before, after = (
        score_bisection(left, right, (left + right + ewb * (right - left - 120)) / 2 + noise)
        for ewb in (0.08, -0.14)
    )
    assert (before.verdict, after.verdict) == ("left_neglect", "right_neglect")
    assert not compare(before, after).side_switch
