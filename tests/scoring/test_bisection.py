import json
import math
from dataclasses import asdict, astuple

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from benchmarks.validation.bisectors import BISECTORS, Bisector, protocol
from scoring import BisectionResult, ScoringError, score_bisection

LEFT, RIGHT = protocol()
MIDDLE = (LEFT + RIGHT) / 2


def marks(name="Moderate left neglect"):
    return BISECTORS[name].marks(LEFT, RIGHT, np.random.default_rng(0))


def with_ewb(ewb, ews=1.0, offset=0.0):
    return offset + (ews - ewb) / 2 * (LEFT + 60) + (ews + ewb) / 2 * (RIGHT - 60)


@st.composite
def any_trials(draw):
    """Left ends, right ends and marks, however unlike a real test."""
    line = st.tuples(st.integers(-150, 100), st.integers(5, 300), st.integers(0, 20))
    left, length, place = np.array(draw(st.lists(line, min_size=8, max_size=40))).T
    return left, left + length, left + length * place / 20


def test_errors_worked_by_hand():
    result = score_bisection([-100, -20], [100, 60], [10, 16])
    assert (result.trials, result.dbe_mm, result.line_length_mm) == (2, 3, 140)
    assert result.percent_deviation == pytest.approx((10 - 10) / 2)
    assert score_bisection([-100], [100], [25]).percent_deviation == 25
    expected = stats.ttest_1samp([10, -4], 0).confidence_interval()
    assert (result.dbe_low_mm, result.dbe_high_mm) == pytest.approx(expected)


def test_weights_are_recovered():
    result = score_bisection(LEFT, RIGHT, 5 + 0.2 * (LEFT + 60) + 0.7 * (RIGHT - 60))
    found = result.left_weight, result.right_weight, result.ewb, result.ews
    assert found == pytest.approx((0.2, 0.7, 0.5, 0.9))


def test_the_interval_is_hc2_with_bell_and_mccaffreys_degrees_of_freedom():
    rng = np.random.default_rng(0)
    left, right = -rng.uniform(30, 90, 14), rng.uniform(30, 90, 14)
    mark = BISECTORS["Right neglect, noise as length squared"].marks(left, right, rng)
    design = np.c_[np.ones(14), left, right]
    contrast = np.array([0, -1, 1]) @ np.linalg.pinv(design)
    annihilator = np.eye(14) - design @ np.linalg.pinv(design)
    form = annihilator @ np.diag(contrast**2 / np.diag(annihilator)) @ annihilator
    eigenvalues = np.linalg.eigvalsh(form)
    df = eigenvalues.sum() ** 2 / np.sum(eigenvalues**2)
    expected = stats.t.interval(0.95, df, contrast @ mark, np.sqrt(mark @ form @ mark))
    result = score_bisection(left, right, mark)
    assert (result.ewb_low, result.ewb_high) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("ewb", "alpha", "verdict"),
    [
        (0.075, 0.05, "left_neglect"),
        (0.068, 0.05, "no_bias_shown"),
        (-0.128, 0.05, "no_bias_shown"),
        (-0.135, 0.05, "right_neglect"),
        (0.075, 0.02, "no_bias_shown"),
        (0.095, 0.02, "left_neglect"),
    ],
)
def test_the_verdict_is_crawford_and_howells(ewb, alpha, verdict):
    result = score_bisection(LEFT, RIGHT, with_ewb(ewb), alpha=alpha)
    t = (ewb + 0.0297) / (0.0485 * math.sqrt(31 / 30))
    assert (result.verdict, result.norms) == (verdict, "McIntosh 2017")
    assert result.controls.t == pytest.approx(t, rel=1e-3)
    assert result.controls.p == pytest.approx(2 * stats.t.sf(abs(t), 29), rel=0.01)
    assert (result.controls.p < alpha) == (verdict != "no_bias_shown")


def test_norms_allow_for_a_ruler_and_two_skipped_lines():
    ends = LEFT + np.tile([0.5, -1], 16), RIGHT - 0.5
    result = score_bisection(*ends, [None, None, *marks()[2:]])
    assert (result.verdict, result.trials, result.skipped) == ("left_neglect", 30, 2)
    assert result.ewb == score_bisection(ends[0][2:], ends[1][2:], marks()[2:]).ewb
    assert "lines_skipped" in result.cautions


@pytest.mark.parametrize(
    ("trials", "on_paper", "reason"),
    [
        ((LEFT, RIGHT, marks()), False, "not_on_paper"),
        ((LEFT[:24], RIGHT[:24], marks()[:24]), True, "other_protocol"),
        ((LEFT * 1.1, RIGHT * 1.1, marks()), True, "other_protocol"),
        ((np.r_[-40, LEFT[1:]], RIGHT, marks()), True, "other_protocol"),
        (([*LEFT, -90], [*RIGHT, 90], [*marks(), 0]), True, "other_protocol"),
        ((LEFT, RIGHT, [None] * 3 + [*marks()[3:]]), True, "too_many_skipped"),
    ],
)
def test_anything_else_gets_scores_without_norms(trials, on_paper, reason):
    result = score_bisection(*trials, on_paper=on_paper)
    assert (result.verdict, result.norms, result.controls) == ("no_norms", None, None)
    assert result.withheld == (reason,)
    assert result.ewb > 0.2
    assert result.bayes.sigma_difference_mm.low > 0


CENTRED = np.tile([50.0, 100], 5)
RULER = np.tile([0.5, 0, 0, -0.5, 1], 2)


@pytest.mark.parametrize(
    ("left", "right", "withheld"),
    [
        ([-80], [80], {"too_few_for_weights", "too_few_for_bayes"}),
        (LEFT[:3], RIGHT[:3], {"too_few_for_weights", "too_few_for_bayes"}),
        (LEFT[:4], RIGHT[:4], {"too_few_for_bayes"}),
        (LEFT[:8], RIGHT[:8], set()),
        (-CENTRED, CENTRED, {"ends_not_independent"}),
        (-CENTRED, CENTRED + RULER, {"ends_not_independent"}),
        ([-100] * 10, [100] * 10, {"ends_not_independent", "one_line_length"}),
        (CENTRED - 170, CENTRED + RULER, {"ends_not_independent", "one_line_length"}),
        ([*-CENTRED, -20], [*CENTRED, 90], {"too_few_for_interval"}),
    ],
)
def test_what_the_lines_cannot_support_is_withheld(left, right, withheld):
    result = score_bisection(left, right, np.add(left, right) / 2 + 3)
    assert set(result.withheld) == withheld | {"other_protocol"}
    assert result.dbe_mm == pytest.approx(3)
    no_weights = bool(withheld & {"too_few_for_weights", "ends_not_independent"})
    assert (result.ewb is None, result.ews is None) == (no_weights, no_weights)
    assert (result.ewb_low is None) == (no_weights or "too_few_for_interval" in withheld)
    assert (result.bayes is None) == bool(withheld & {"too_few_for_bayes", "one_line_length"})


def test_no_marks_are_not_scorable():
    result = score_bisection(LEFT, RIGHT, [None] * 32)
    assert (result.verdict, result.withheld) == ("not_scorable", ("no_marks",))
    assert (result.trials, result.skipped, result.dbe_mm) == (0, 32, None)


@pytest.mark.parametrize(
    ("mark", "cautions"),
    [
        (MIDDLE, ()),
        (with_ewb(0.4, offset=12), ()),
        (with_ewb(0.07), ("near_limit",)),
        (with_ewb(0, ews=0.6), ("low_ews",)),
        (MIDDLE - 8, ("dbe_disagrees",)),
        (with_ewb(0.4, offset=-8), ("dbe_disagrees",)),
    ],
)
def test_cautions(mark, cautions):
    assert score_bisection(LEFT, RIGHT, mark).cautions == cautions


def test_few_trials_are_cautioned():
    assert score_bisection(LEFT[:12], RIGHT[:12], MIDDLE[:12]).cautions == ("few_trials",)


@pytest.mark.parametrize(
    ("trial", "message"),
    [
        ((-80, 40, 95), r"Trial 2: the mark \(95\) is off its line, from -80 to 40"),
        ((-80, 40, -80.5), "Trial 2: the mark .* is off its line"),
        ((40, -80, 0), r"Trial 2: the left end \(40\) is not left of the right end \(-80\)"),
        ((40, 40, None), "Trial 2: the left end"),
        ((None, 40, 0), "Trial 2: an end of the line is missing"),
        ((-80, math.inf, 0), "Trial 2: each end must be a number"),
        ((math.nan, 40, 0), "Trial 2: each end must be a number"),
        ((-80, 40, math.inf), "Trial 2: the mark"),
        ((-80, 40, "left"), "Trial 2: a position is not a number"),
    ],
)
def test_a_bad_trial_is_named(trial, message):
    with pytest.raises(ScoringError, match=message):
        score_bisection(*zip((-40, 40, 0), trial, strict=True))


def test_a_missing_value_from_a_data_frame_is_a_skipped_line():
    left, right, marks = [-80, -80, -40, -40] * 8, [40, 80, 40, 80] * 8, [-6, 22, 4, 29] * 8
    skipped = score_bisection(left, right, [None, *marks[1:]])
    assert (skipped.trials, skipped.skipped) == (31, 1)
    assert score_bisection(iter(left), iter(right), np.r_[np.nan, marks[1:]]) == skipped


def test_wrong_sizes_and_levels_are_refused():
    for count in (0, 501):
        with pytest.raises(ScoringError, match=f"1 to 500 lines, not {count}"):
            score_bisection([-40] * count, [40] * count, [0] * count)
    with pytest.raises(ScoringError, match="Each line needs"):
        score_bisection([-40, -40], [40, 40], [0])
    with pytest.raises(ScoringError, match="must each be a list"):
        score_bisection(-40, 40, [0, 1])
    with pytest.raises(ScoringError, match="level"):
        score_bisection([-40], [40], [0], alpha=5)


@given(any_trials())
def test_a_result_is_small_plain_data_that_survives_storage(trials):
    result = score_bisection(*trials)
    assert len(json.dumps(asdict(result), allow_nan=False)) < 2000
    assert msgspec.convert(msgspec.to_builtins(result), BisectionResult) == result


@given(any_trials(), st.randoms(use_true_random=False))
def test_row_order_changes_nothing(trials, random):
    order = random.sample(range(len(trials[0])), len(trials[0]))
    assert score_bisection(*(column[order] for column in trials)) == score_bisection(*trials)


@pytest.mark.parametrize("name", BISECTORS)
def test_mirroring_swaps_the_sides(name):
    result = score_bisection(LEFT, RIGHT, marks(name))
    mirror = score_bisection(-RIGHT, -LEFT, -marks(name))
    assert (mirror.dbe_mm, mirror.ewb, mirror.ewb_low, mirror.ews) == pytest.approx(
        (-result.dbe_mm, -result.ewb, -result.ewb_high, result.ews)
    )
    for one, other in [
        ("sigma_left_mm", "sigma_right_mm"),
        ("sigma_right_mm", "sigma_left_mm"),
        ("length_var_mm2", "length_var_mm2"),
    ]:
        expected = astuple(getattr(result.bayes, other))
        assert astuple(getattr(mirror.bayes, one)) == pytest.approx(expected, rel=1e-6)


def test_longer_lines_scale_the_fit_and_leave_the_weights():
    result = score_bisection(LEFT, RIGHT, marks())
    double = score_bisection(2 * LEFT, 2 * RIGHT, 2 * marks())
    assert (double.ewb, double.percent_deviation, double.bayes.sigma_left_mm.mean) == pytest.approx(
        (result.ewb, result.percent_deviation, 2 * result.bayes.sigma_left_mm.mean), rel=1e-4
    )


def test_marks_rounded_to_perfection_still_have_an_interval():
    result = Bisector(0.5, 0.5, offset=0, noise=0).result(np.random.default_rng(0))
    assert result.ewb_low < -0.001 < 0.001 < result.ewb_high
