"""Results whose plain figures would mislead."""

from dataclasses import replace

import pytest

import scoring
from neglectweb.charts.hits import hit_rate
from neglectweb.findings import bisection, change, describe, hits
from neglectweb.responses import BisectionResponses, HitResponses
from tests import clinic
from tests.findings.test_findings import found, overlooks_gaps_on


def said(responses, **options):
    return describe(responses.score(**options))


def row(*hit):
    return HitResponses(tuple(map(float, range(len(hit)))), tuple(map(bool, hit)))


def changed(*pair):
    before, after = (responses.score() for responses in pair)
    return change.describe(scoring.compare(before, after), before, after)


def centred(error):
    return BisectionResponses((-100,) * 5, (100,) * 5, tuple(error + i for i in range(-2, 3)))


def test_someone_who_found_a_target_did_not_miss_the_whole_sheet():
    assert "%" not in said(row(*[0] * 59, 1)).sentence


def test_the_share_of_the_sheet_agrees_with_the_band():
    assert "Moderate left" in (words := str(said(row(*[0] * 100, *[1] * 102))))  # 100/201 = 49.8%
    assert "leftmost 49% of the sheet" in words
    for hit in ((0,) * 10 + (1,) * 11, (1,) * 11 + (0,) * 10):  # exactly half
        assert said(row(*hit)).headline.startswith("Severe")


def test_a_lopsided_sheet_is_described_by_the_order_of_its_targets():
    # 8 of 20 are missed, all within the leftmost thousandth of the sheet.
    responses = HitResponses(tuple(2.0**i for i in range(20)), tuple(i > 7 for i in range(20)))
    sentence = said(responses).sentence
    assert "leftmost 42% of the targets" in sentence
    assert "on the left and" not in sentence
    assert "not this MPH" in hit_rate(responses, responses.score()).caption


def test_a_neglected_top_is_not_put_down_to_poor_alertness():
    assert "alertness" not in str(said(found(lambda _, y: y > 40)))
    column = HitResponses((5.0,) * 20, tuple(i > 9 for i in range(20)), tuple(range(20)))
    assert said(column).headline == "Possible upper neglect"


def test_a_vertical_finding_says_when_it_rests_on_one_omission():
    y = tuple(float((i - 30) % 60) for i in range(60))
    assert "only one or two" in str(said(replace(row(*(i != 30 for i in range(60))), y=y)))


def test_centred_lines_say_which_neglect_their_error_points_to():
    assert "Left neglect would push them to the right" in said(centred(30)).sentence


def test_a_gap_sheet_says_when_it_shows_no_neglect_within_objects():
    sheet = overlooks_gaps_on("left")
    seen = tuple(replace(gap, marked_whole=False, marked_broken=True) for gap in sheet.gaps)
    assert "No broken figure was taken for whole" in said(replace(sheet, gaps=seen)).sentence
    one = said(replace(sheet, gaps=(sheet.gaps[0], *seen[1:])))
    assert "1 gap on the left of figures and 0 on the right, which does not show" in one.sentence
    assert "not show" not in str(said(sheet))
    assert "objects" not in str(said(clinic.hits(0)))


def test_a_few_overlooked_gaps_are_not_clear_when_the_index_is_undefined():
    sheet = overlooks_gaps_on("left")
    only_wholes = tuple(replace(gap, marked_broken=False) for gap in sheet.gaps[:6])
    finding = said(replace(sheet, gaps=only_wholes))
    assert finding.tone == "none"
    assert "Overlooked 3 gaps on the left of figures and 0 on the right" in str(finding)


@pytest.mark.parametrize(
    ("weight", "headline"),
    [(0.2, "Rightward bias"), (0.8, "Leftward bias"), (0.5, "No clear bias")],
)
def test_a_bias_without_norms_names_its_side_in_words(weight, headline):
    assert said(clinic.bisection(weight), medium="screen").headline == f"{headline}, no norms"


def test_weak_evidence_is_not_backed_by_a_small_p():
    sentence = said(clinic.bisection(0.46)).sentence
    assert "weak" in sentence
    assert "(p" not in sentence


def test_an_average_error_against_the_verdict_is_explained():
    lines = clinic.bisection()
    finding = said(replace(lines, mark=tuple(right - 65 for right in lines.right)))
    assert finding.headline == "Severe left neglect"
    assert "5.0 mm left of the middle, but the average can hide" in finding.sentence


def test_going_from_some_targets_to_none_is_spelt_out():
    sentence = changed(clinic.hits(8), clinic.hits(12)).sentence
    assert "20 of 60 targets then, and 0 of 60 now. Check whether" in sentence


def test_centred_lines_are_compared_by_their_error():
    assert changed(centred(30), centred(5)).headline == "Marks moved left"
    assert changed(centred(5), centred(6)).headline == "No change shown"


def test_new_neglect_within_objects_is_not_called_no_change():
    sheet = overlooks_gaps_on("left")
    seen = tuple(replace(gap, marked_whole=False, marked_broken=True) for gap in sheet.gaps)
    finding = changed(replace(sheet, gaps=seen), sheet)
    assert finding.headline == "No change shown across the sheet"
    assert "was not shown (index 0.00) and is now on the left" in finding.sentence


def test_why_a_measure_is_missing_stands_among_the_statistics():
    result = centred(5).score()
    assert len(describe(result).cautions) == 2  # no verdict, and few lines
    missing = bisection.statistics(result)[-1].statistics
    assert [row.name for row in missing] == ["Endpoint weights", "Bayesian model"]


def test_the_share_of_hits_expected_on_the_left_follows_the_sheet():
    three_of_four = HitResponses((*range(9), 20, 21, 22), (True,) * 12).score()
    assert "about 0.75" in hits.statistics(three_of_four)[1].statistics[-1].meaning


@pytest.mark.parametrize(("y_up", "half", "sign"), [(False, "upper", "−"), (True, "lower", "+")])
def test_the_vertical_statistics_say_which_way_is_positive(y_up, half, sign):
    rows = hits.statistics(replace(found(lambda _, y: y > 40), y_up=y_up).score())[-1].statistics
    assert rows[1].value.startswith("+")
    assert f"neglect of the {half} part" in rows[1].meaning
    assert (rows[-1].name, rows[-1].value[0]) == ("Vertical CoC", sign)
