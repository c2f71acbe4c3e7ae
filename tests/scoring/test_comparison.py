import numpy as np
import pytest

from benchmarks.validation.change import CHANGED, UNCHANGED, simulate
from benchmarks.validation.sheets import Patient
from scoring import Estimate, compare, score_bisection, score_hits

X = np.arange(60.0)
SEVERE, MILD, PERFECT = X > 40, X > 8, X >= 0


def change(before, after, x=X):
    return compare(score_hits(x, before), score_hits(x, after))


def test_the_margins_that_face_each_other_add_in_squares():
    assert Estimate(20, 17, 25) - Estimate(10, -2, 14) == Estimate(10, 5, 23)


@pytest.mark.parametrize("x", [X, -X])
def test_less_neglect_on_either_side_is_improvement(x):
    better, worse = change(SEVERE, MILD, x), change(MILD, SEVERE, x)
    assert (better.verdict, worse.verdict) == ("improved", "worsened")
    assert better.difference == pytest.approx((34 - 50) / 59)
    assert better.low < better.difference < better.high < 0
    assert (worse.low, worse.high) == pytest.approx((-better.high, -better.low))
    assert (better.same_layout, better.side_switch, better.general_attention) == (True, False, None)


def test_a_switch_of_side_is_named_and_judged_by_its_amount():
    equal, milder = change(SEVERE, SEVERE[::-1]), change(SEVERE, MILD[::-1])
    assert (equal.verdict, equal.side_switch) == ("no_change_shown", True)
    assert (milder.verdict, milder.side_switch) == ("improved", True)


def test_missing_more_everywhere_is_attention_and_not_neglect():
    worse, better = change(PERFECT, X % 2 == 0), change(MILD & (X % 2 == 0), MILD)
    assert (worse.verdict, worse.general_attention) == ("no_change_shown", "worse")
    assert (better.verdict, better.general_attention) == ("no_change_shown", "better")


def test_two_tests_that_show_no_neglect_show_no_change_in_it():
    leaning = np.isin(X, (5, 30, 41, 45, 50, 55, 58))
    assert score_hits(X, leaning).horizontal.verdict == "no_bias_shown"
    assert change(PERFECT, leaning).verdict == change(leaning, PERFECT).verdict == "no_change_shown"


def test_perfect_sheets():
    assert change(PERFECT, PERFECT).difference == 0
    assert change(SEVERE, PERFECT).verdict == "improved"
    assert change(PERFECT, X > 0).verdict == "no_change_shown"


def test_unlike_things_are_not_comparable():
    no_hits = change(SEVERE, ~PERFECT)
    kinds = compare(score_hits(X, MILD), score_bisection([-40], [40], [3]))
    assert (no_hits.verdict, no_hits.reason, no_hits.low) == (
        "not_comparable",
        "not_scorable",
        None,
    )
    assert (kinds.verdict, kinds.reason) == ("not_comparable", "different_kinds")


def test_one_curve_on_unlike_sheets_is_no_change_though_the_severities_differ():
    rng, patient = np.random.default_rng(0), Patient(8, 0, 0.95)
    sheets = np.arange(2000.0) % 4, np.arange(2000.0)
    before, after = (score_hits(x, patient.hits(x, rng)) for x in sheets)
    assert before.horizontal.severity_low > after.horizontal.severity_high + 0.04
    assert (compare(before, after).verdict, compare(before, after).same_layout) == (
        "no_change_shown",
        False,
    )


def test_mirroring_both_of_two_different_sheets_changes_nothing():
    rng = np.random.default_rng(1)
    tests = [(x, Patient(6, 0, 0.9).hits(x, rng)) for x in (rng.random(41), rng.random(90) ** 2)]
    one, other = (compare(*(score_hits(side * x, hit) for x, hit in tests)) for side in (1, -1))
    assert (other.difference, other.low, other.high) == pytest.approx(
        (one.difference, one.low, one.high), abs=1e-4
    )


def test_error_rates_over_a_short_run_of_every_unchanged_scenario():
    rates = [simulate(scenario, 25, seed) for seed, scenario in enumerate(UNCHANGED)]
    assert np.mean([rate.flagged for rate in rates]) <= 0.05
    assert np.mean([rate.covered for rate in rates]) >= 0.9


def test_few_hits_on_a_shallow_curve_are_seldom_taken_for_change():
    rng, x, patient = np.random.default_rng(2), np.arange(108.0), Patient(6, 0.5, 0.95)
    results = [score_hits(x, patient.hits(x, rng)) for _ in range(300)]
    pairs = [(one, results[n - step]) for n, one in enumerate(results) for step in range(1, 11)]
    assert np.mean([compare(*pair).verdict != "no_change_shown" for pair in pairs]) < 0.045


def test_a_real_improvement_is_usually_found():
    assert simulate(CHANGED[0], 300, 0).flagged >= 0.7
