import json
from dataclasses import replace
from typing import get_args

import pytest
from plotly.graph_objects import Figure

import scoring
from neglectweb.assessments.kinds import KINDS
from neglectweb.findings import bisection, change, describe, hits
from neglectweb.responses import BisectionResponses, GapFigure, HitResponses, Point
from scoring.bisection import BisectionCaution, BisectionWithheld
from scoring.change import Reason
from tests import clinic

GRID = clinic.hits()


def found(rule):
    return replace(GRID, hit=tuple(bool(rule(x, y)) for x, y in zip(GRID.x, GRID.y, strict=True)))


def overlooks_gaps_on(side):
    gaps = [
        GapFigure(x, 9, s, s == side, s != side) for x in GRID.x[::3] for s in ("left", "right")
    ]
    return replace(clinic.hits(0), gaps=tuple(gaps))


CASES = {
    "Mild left neglect": clinic.hits(1),
    "Moderate right neglect": clinic.hits(-4),
    "Severe left neglect": clinic.hits(8),
    "No neglect shown": replace(clinic.hits(0), false_alarms=(Point(1, 1),), repeats=(3, 3)),
    "Cannot be scored": clinic.hits(12),
    "Possible upper neglect": found(lambda _, y: y > 40),
    "Possible lower neglect": replace(found(lambda _, y: y > 40), y_up=True),
    "Left neglect within objects": overlooks_gaps_on("left"),
    "Right neglect within objects": overlooks_gaps_on("right"),
    "Severe right neglect": clinic.bisection(0.8),
    "Moderate left neglect": clinic.bisection(0.35),
    "Possible left neglect": clinic.bisection(0.46),
    "Marks 6.0 mm left of the middle": BisectionResponses((-100,), (100,), (-6,)),
}
ODD = [
    HitResponses((5.0,) * 10, (True, False) * 5),
    HitResponses((5.0,) * 10, (True, False) * 5, tuple(range(10))),
    HitResponses(tuple(2.0**i for i in range(20)), tuple(i > 8 for i in range(20))),
    HitResponses(tuple(range(2000)), tuple(i % 7 > 0 for i in range(2000)), (1.0,) * 2000),
    BisectionResponses((-40,) * 2, (40,) * 2, (None, None)),
    replace(clinic.bisection(), mark=(None, *clinic.bisection().mark[1:])),
    replace(clinic.bisection(), mark=tuple(right - 20 for right in clinic.bisection().right)),
    BisectionResponses(*(column[:12] for column in vars(clinic.bisection()).values())),
]


@pytest.mark.parametrize(("headline", "responses"), CASES.items())
def test_the_headline_names_the_side_in_words(headline, responses):
    assert describe(responses.score()).headline == headline


def test_a_result_that_rules_nothing_out_is_not_shown_as_clear():
    assert describe(clinic.hits(0).score()).tone == "clear"
    for rule, caution in (
        (lambda x, y: y == 70 and 90 < x < 130, "not ruled out"),
        (lambda x, _: 50 < x < 170, "both edges"),
    ):
        finding = describe(found(rule).score())
        assert finding.tone == "none"
        assert caution in str(finding)


@pytest.mark.parametrize("responses", [*CASES.values(), *ODD])
def test_every_result_has_words_and_charts_that_plotly_accepts(responses):
    kind, result = KINDS[responses.kind], responses.score()
    words = str(kind.describe(result)) + str(
        [s.value for g in kind.statistics(result) for s in g.statistics]
    )
    assert "None" not in words
    assert "nan" not in words
    for chart in kind.charts(responses, result):
        Figure(json.loads(json.dumps(chart.figure, allow_nan=False)))
        assert {len(row) for row in chart.rows} == {len(chart.columns)}


def test_the_map_shows_each_target_where_it_lay():
    traces = KINDS["hits"].picture(GRID, GRID.score()).figure["data"]
    assert {t["name"]: (min(t["x"]), max(t["x"])) for t in traces} == {
        "Missed": (0, 60),
        "Found": (80, 220),
    }


def test_every_code_from_scoring_has_words():
    assert set(hits.CAUTIONS) == set(get_args(scoring.Caution))
    assert set(bisection.REASONS) == {*get_args(BisectionCaution), *get_args(BisectionWithheld)}
    assert set(change.REASONS) == set(get_args(Reason))


@pytest.mark.parametrize(
    ("before", "after", "words"),
    [
        (clinic.hits(8), clinic.hits(2), "Improved. Severity fell"),
        (clinic.hits(-8), clinic.hits(-2), "Improved. Severity fell"),
        (clinic.hits(-2), clinic.hits(-8), "Worsened. Severity rose"),
        (clinic.hits(5), clinic.hits(5), "No change shown. Severity is the same"),
        (
            clinic.hits(5),
            clinic.hits(-5),
            "Changed side. Neglect was on the left and is now on the right",
        ),
        (clinic.hits(0), found(lambda _, y: y < 40), "general attention was worse"),
        (clinic.hits(5), clinic.bisection(), "Not comparable"),
        (clinic.bisection(0.1), clinic.bisection(0.4), "Improved. The bias fell by 0.6"),
    ],
)
def test_change_in_words(before, after, words):
    earlier, later = before.score(), after.score()
    assert words in str(change.describe(scoring.compare(earlier, later), earlier, later))


@pytest.mark.parametrize("side", ["left", "right"])
def test_neglect_within_objects_shows_where_only_whole_figures_were_to_be_marked(side):
    gaps = tuple(replace(gap, marked_broken=False) for gap in overlooks_gaps_on(side).gaps)
    result = replace(clinic.hits(0), gaps=gaps).score()
    assert result.allocentric_a is None
    assert hits.describe(result).headline == f"{side.title()} neglect within objects"


def test_gaps_in_the_neglected_part_of_the_sheet_do_not_pass_for_noticed():
    """Every figure that this patient reached was ringed, and most right gaps lay out of reach."""
    neglect = clinic.hits(6)
    edge = min(x for x, hit in zip(neglect.x, neglect.hit, strict=True) if hit)
    places = [("left", edge + 1)] * 15 + [("right", edge + 1)] * 3 + [("right", edge - 1)] * 12
    gaps = tuple(GapFigure(x, 9, side, x > edge, False) for side, x in places)
    assert replace(neglect, gaps=gaps).score().allocentric_p == 1
