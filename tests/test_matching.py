from neglectweb.layouts import Item, TargetLayout
from neglectweb.matching import match_marks
from neglectweb.responses import Point, Tap

LAYOUT = TargetLayout(
    200,
    100,
    items=tuple(Item(10 + 20 * column, 50) for column in range(10)),
    demonstration=(Item(30, 56),),
    distractors=(Item(10, 56),),
)


def test_the_search_and_the_hits_agree_on_taps_beside_a_target():
    beside, on_distractor, on_demonstration = Tap(1, 51, 54), Tap(2, 10, 54), Tap(3, 30, 54)
    responses = match_marks(LAYOUT, [beside, on_distractor, on_demonstration], 8, timed=True)
    assert [x for x, hit in zip(responses.x, responses.hit, strict=True) if hit] == [50]
    assert responses.false_alarms == (Point(10, 54),)
    assert responses.tap_targets() == [2, -1]
    search = responses.score().search
    assert (search.stray_taps, search.omissions_left + search.omissions_right) == (1, 9)
