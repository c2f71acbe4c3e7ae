import csv
import itertools
import json
import math

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binom

from benchmarks.validation import toraldo
from benchmarks.validation.change import true_severity
from benchmarks.validation.sheets import LAYOUTS, Patient
from scoring import HitsResult, ScoringError, score_hits

X = np.arange(60.0)
MIRRORED = {"left_neglect": "right_neglect", "right_neglect": "left_neglect"}


def across(hit, x=X, **options):
    return score_hits(x, hit, **options).horizontal


def missing(*omissions):
    return ~np.isin(X, omissions)


@st.composite
def sheets(draw):
    rng = np.random.default_rng(draw(st.integers(0, 10**6)))
    x = LAYOUTS[draw(st.sampled_from(list(LAYOUTS)))](rng, draw(st.integers(10, 120)))
    hit = Patient(rng.normal(0, 10), rng.uniform(-0.5, 0.4), rng.uniform(0.2, 1)).hits(x, rng)
    hit[rng.choice(x.size, 2, replace=False)] = True, False
    return x, hit


def test_every_reference_row_is_matched(shared):
    with (shared / "hits/expected.csv").open() as file:
        rows = list(csv.DictReader(file))
    assert len(rows) == 32
    for row in rows:
        name = row.pop("file")
        x, y, hit = np.loadtxt(shared / "hits" / name, delimiter=",", skiprows=1).T
        result = score_hits(x, hit, y)
        ours = vars(result.horizontal) | vars(result)
        for field, text in row.items():
            tolerance = 0.005 if field.startswith("p") else 1e-7
            expected = pytest.approx(float(text), rel=tolerance, abs=0) if text else None
            assert ours[field] == expected, (name, field)


@pytest.mark.parametrize(("rates", "printed"), toraldo.TABLE_1.values())
def test_table_1_of_the_paper(rates, printed):
    assert toraldo.table_1_scores(rates) == pytest.approx(printed, abs=5e-4)


def test_the_printed_equation_holds_only_up_to_half_the_targets():
    x = np.arange(50.0)
    ratio = {n: toraldo.printed_sd(n, 50, 50) / toraldo.exact_sd(x, n) for n in (5, 25, 45, 49)}
    assert [ratio[5], ratio[25], ratio[45]] == pytest.approx([1, 1, 1 / 3], rel=0.06)
    assert ratio[49] < 0
    assert (toraldo.clusters(x), toraldo.clusters(x // 5)) == (50, 10)


def test_a_small_sheet_worked_by_hand():
    axis = across([0, 0, 0, 1, 0, 1, 1, 1, 1, 1], x=[0, 1, 2, 3, 4, 5, 6, 7, 8, 10])
    assert (axis.mpt, axis.mph, axis.mpo, axis.median_hit) == (4.6, 6.5, 1.75, 6.5)
    assert (axis.mph_c, axis.coc, axis.mph_lcr) == pytest.approx((0.19, 0.38, 1.9 / 10.8))
    assert axis.moh == pytest.approx((38 / 6 - 4.5) / 9)
    assert axis.p_greater == pytest.approx(2 / 210)
    assert (axis.left_hits, axis.left_targets, axis.right_hits, axis.right_targets) == (1, 5, 4, 4)


def test_the_verdict_follows_alpha():
    assert across(missing(0)).p == pytest.approx(2 / 60)
    assert across(missing(0)).verdict == "left_neglect"
    assert across(missing(0), alpha=0.02).verdict == "no_bias_shown"


def test_y_up_changes_only_the_name_of_the_side():
    down, up = (score_hits(X % 6, X > 30, X, y_up=y_up).vertical for y_up in (False, True))
    assert (down.verdict, up.verdict) == ("upper_neglect", "lower_neglect")
    assert down.mph_c == up.mph_c > 0


def test_a_lopsided_sheet_is_tested_on_ranks():
    hit = missing(1, 4, 9, 20, 41)
    crowded, even = across(hit, x=X**3), across(hit)
    assert (crowded.lopsided, even.lopsided) == (True, False)
    assert "lopsided" in crowded.cautions
    assert (crowded.p, crowded.z, crowded.severity) == pytest.approx((even.p, even.z, even.mph_lcr))
    assert crowded.mph == pytest.approx((X**3)[hit].mean())


def test_no_hits_all_hits_and_one_position_are_ordinary():
    none, every, column = across(X < 0), across(X >= 0), across(X > 30, x=np.full(60, 0.1))
    assert (none.verdict, none.mph, none.severity, none.curve) == ("not_scorable", None, None, None)
    assert (every.verdict, every.severity, every.sd, every.p) == ("no_bias_shown", 0, 0, None)
    assert -0.03 < every.severity_low < 0 < every.severity_high < 0.03
    assert (column.verdict, column.cautions) == ("not_scorable", ("one_position",))
    assert score_hits(X, X > 30, np.zeros(60)).vertical is None


@pytest.mark.parametrize(
    ("hit", "expected"),
    [
        (X > 30, ()),
        (missing(5, 30, 50), ()),
        (missing(0, 1), ("rests_on_few_omissions",)),
        (X > 57, ("rests_on_few_hits",)),
        (X % 2 == 0, ("low_hit_rate",)),
        (X % 12 == 6, ("few_hits", "low_hit_rate")),
        ((X > 9) & (X < 50), ("both_edges",)),
        ((X > 2) & (X < 57), ("both_edges",)),
        ((X > 22) & (X < 53), ("both_edges",)),
    ],
)
def test_cautions(hit, expected):
    assert across(hit).cautions == expected


def test_false_alarms_are_a_caution():
    assert across(X > 30, false_alarms=2).cautions == ("false_alarms",)


@pytest.mark.parametrize("patient", [Patient(12, 0, 0.9), Patient(-4, 0.1, 1), Patient(0, 0, 0.6)])
def test_the_curve_finds_the_true_one_in_the_units_given(patient):
    x = np.linspace(100, 900, 2000)
    curve = across(patient.hits(x, np.random.default_rng(1)), x=x).curve
    assert (curve.x[0], curve.x[-1]) == (100, 900)
    assert curve.rate == pytest.approx(patient.rate(np.array(curve.x)), abs=0.05)
    assert (np.diff([curve.low, curve.rate, curve.high], axis=0) >= 0).all()
    assert np.subtract(curve.high, curve.low).max() < 0.2


@given(sheets())
def test_mirroring_flips_the_side(sheet):
    x, hit = sheet
    one, other = across(hit, x=x), across(hit, x=-x)
    assert other.verdict == MIRRORED.get(one.verdict, one.verdict)
    assert (other.p, other.p_less) == pytest.approx((one.p, one.p_greater), rel=1e-3)
    assert other.cautions == one.cautions
    assert (-other.severity, -other.severity_high, -other.severity_low) == pytest.approx(
        (one.severity, one.severity_low, one.severity_high), abs=1e-4
    )


@given(sheets(), st.sampled_from([1e-6, 0.1, 25.4, 1e9]), st.integers(-100, 100))
def test_units_origin_and_row_order_change_nothing(sheet, scale, origin):
    x, hit = sheet
    order = np.random.default_rng(0).permutation(x.size)
    one, other = across(hit, x=x), across(hit[order], x=(x[order] + origin) * scale)
    assert (other.verdict, other.layout_key) == (one.verdict, one.layout_key)
    for name in ("mph_c", "moh", "z", "p", "severity", "severity_low", "severity_high"):
        assert getattr(other, name) == pytest.approx(getattr(one, name), rel=1e-3), name


@given(st.lists(st.tuples(st.floats(-1e9, 1e9), st.booleans()), min_size=10, max_size=40))
def test_any_sheet_gives_a_finite_and_consistent_result(rows):
    result = score_hits(*zip(*rows, strict=True))
    json.dumps(msgspec.to_builtins(result), allow_nan=False)
    axis = result.horizontal
    if axis.p is not None:
        assert 0 < axis.p <= 1
        assert -0.5 <= axis.severity_low <= axis.severity <= axis.severity_high <= 0.5


def test_a_result_is_small_and_survives_storage():
    rng = np.random.default_rng(0)
    result = score_hits(rng.random(60) * 3000, rng.random(60) < 0.7, rng.random(60) * 2000)
    stored = msgspec.json.encode(result)
    assert msgspec.json.decode(stored, type=HitsResult) == result
    assert len(stored) < 3600


@pytest.mark.parametrize(
    ("changed", "message"),
    [
        ({"x": X[1:]}, "x has 59 entries and hit has 60"),
        ({"y": X[1:]}, "y has 59 entries"),
        ({"x": [*X[1:], math.nan]}, "Entry 60 of x"),
        ({"y": [math.inf, *X[1:]]}, "Entry 1 of y"),
        ({"x": [None, *X[1:]]}, "Entry 1 of x is missing"),
        ({"x": ["left"] * 60}, "x must be a list of numbers"),
        ({"x": X.reshape(6, 10)}, "flat list"),
        ({"hit": X}, "Entry 3 of hit is 2"),
        ({"x": X[:9], "hit": [1] * 9}, "10 to 2,000 targets; this one has 9"),
        ({"x": range(2001), "hit": [1] * 2001}, "this one has 2,001"),
        ({"alpha": 5}, "alpha"),
        ({"false_alarms": -1}, "false alarms"),
    ],
)
def test_bad_input_is_named(changed, message):
    with pytest.raises(ScoringError, match=message):
        score_hits(**{"x": X, "hit": X > 30} | changed)


def test_generators_and_dictionary_values_score_like_lists():
    found = {position: position > 6 for position in range(20)}
    assert score_hits(iter(found), found.values()) == score_hits(list(found), [*found.values()])


@pytest.mark.parametrize("patient", [Patient(12, 0, 0.95), Patient(-20, 0.2, 0.98)])
def test_on_a_lopsided_sheet_the_interval_holds_the_true_mph_by_position_too(patient):
    rng, x = np.random.default_rng(3), X**1.6
    axes = [across(patient.hits(x, rng), x) for _ in range(100)]
    assert all(axis.lopsided for axis in axes)
    for by_rank in (False, True):
        truth = true_severity(patient, x, by_rank)
        assert sum(axis.severity_low <= truth <= axis.severity_high for axis in axes) >= 90


def test_the_interval_holds_the_truth_on_two_columns():
    x, chance = np.repeat([0, 1], 20), [binom.pmf(range(21), 20, rate) for rate in (0.11, 0.79)]
    truth, covered = 0.79 / (0.11 + 0.79) - 0.5, 0
    for left, right in itertools.product(range(9), range(9, 21)):
        axis = across(np.r_[np.arange(20) < left, np.arange(20) < right], x)
        if axis.severity_low <= truth <= axis.severity_high:
            covered += chance[0][left] * chance[1][right]
    assert covered > 0.94


def test_vertical_coc_is_positive_upward_whichever_way_y_runs():
    x, down = list(range(10)), [0] * 5 + [10] * 5
    top_row = [1] * 5 + [0] * 5
    assert score_hits(x, top_row, down).coc_vertical == 1
    assert score_hits(x, top_row, [-y for y in down], y_up=True).coc_vertical == 1
    assert score_hits(x, top_row[::-1], down).coc_vertical == -1
    assert score_hits(x, top_row).coc_vertical is None
    assert score_hits(x, [0] * 10, down).coc_vertical is None
