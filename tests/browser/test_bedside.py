import csv

import pytest
from playwright.sync_api import expect

from neglectweb.formats import cancel
from neglectweb.layouts import Item, TargetLayout
from neglectweb.responses import Point
from neglectweb.sheets.writes import add_sheet
from tests.browser.driving import (
    PHONE,
    TABLET,
    TABLET_LANDSCAPE,
    check_accessible,
    picture_for_docs,
)
from tests.browser.entering import (
    button,
    entry_url,
    ready_made,
    saved,
    score_says,
    swipe,
    tap,
    without_charts,
)


@pytest.fixture
def page(page):
    return without_charts(page)


def check_in_sight(page):
    for viewport in (TABLET, TABLET_LANDSCAPE):
        page.set_viewport_size(viewport)
        for part in (".sheet-frame", ".sheet-sides", ".tools", "#score", "#save"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def test_a_neglected_third_and_three_strays_take_nine_gestures(page, patient):
    sheet = ready_made("letters")
    layout = sheet.layout
    line = Point((layout.items[19].x + layout.items[20].x) / 2, layout.height / 2)
    strays = [27, 41, 55]
    page.goto(patient.get_absolute_url())
    gestures = [
        page.get_by_role("link", name="Enter a test").tap,
        page.get_by_role("link", name=sheet.code).tap,
        button(page, "All found").tap,
        button(page, "Left of a line").tap,
        lambda: tap(page, layout, line),
        *(lambda i=i: tap(page, layout, layout.items[i]) for i in strays),
        button(page, "Save").tap,
    ]
    for gesture in gestures[:-1]:
        gesture()
        page.wait_for_load_state()
    score_says(page, "Found 37 of 60")
    live = page.locator("#score .headline").inner_text()
    check_accessible(page)
    check_in_sight(page)
    picture_for_docs(page, "bedside")
    gestures[-1]()

    revision = saved(page)
    assert len(gestures) <= 10
    assert [i for i, hit in enumerate(revision.responses.hit) if not hit] == [*range(20), *strays]
    assert (revision.verdict, revision.finding.headline) == ("left_neglect", live)


def test_choosing_the_sheet_by_its_code(page, patient):
    page.goto(patient.get_absolute_url())
    page.get_by_role("link", name="Enter a test").tap()
    code = ready_made("shapes").code
    page.get_by_label("Form code").fill(code.replace("1", "2", 1))
    page.keyboard.press("Enter")
    expect(page.locator(".errors")).to_contain_text("has a mistake")
    check_accessible(page)
    page.get_by_label("Form code").fill(code.lower())
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text(f"Shapes {code}")
    page.set_viewport_size(PHONE)
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_sweeps_undo_zoom_and_extra_marks_by_touch(page, patient):
    sheet = ready_made("shapes")
    layout = sheet.layout
    page.goto(entry_url(patient, sheet))
    button(page, "Save").tap()
    expect(page.locator(".errors")).to_contain_text("Choose how to start")

    button(page, "None found").tap()
    button(page, "Right of a line").tap()
    swipe(page, layout, (1200, 100), (2000, 2000))
    found = {i for i, t in enumerate(layout.items) if t.x > 1200 + (t.y - 100) * 800 / 1900}
    score_says(page, f"Found {len(found)} of 60")
    button(page, "Undo").tap()
    score_says(page, "Found 0 of 60")
    button(page, "Redo").tap()

    button(page, "Missed").tap()
    button(page, "Sweep an area").tap()
    swipe(page, layout, (2900, 2050), (1485, 1050))
    found -= {i for i, t in enumerate(layout.items) if t.x > 1485 and t.y > 1050}
    swipe(page, layout, (1600, 200), (2900, 900))  # with no tool in hand, a finger only scrolls
    twice = max(found)
    button(page, "Marked again").tap()
    tap(page, layout, layout.items[twice])
    button(page, "False alarm").tap()
    button(page, "Zoom in").tap()
    wrong = min(layout.distractors, key=lambda d: abs(d.x - 1485) + abs(d.y - 1050))
    tap(page, layout, Point(wrong.x + 15, wrong.y - 10))
    button(page, "Save").tap()

    responses = saved(page).responses
    assert {i for i, hit in enumerate(responses.hit) if hit} == found
    assert responses.repeats == (twice,)
    assert responses.false_alarms == (Point(wrong.x, wrong.y),)


def test_cancellation_needs_no_pointer(page, clinician, patient):
    items = tuple(
        Item(100 + 100 * column, 100 + 100 * row) for column in range(6) for row in range(3)
    )
    sheet = add_sheet(clinician, "Dots", "cancellation", TargetLayout(700, 400, items))
    page.goto(entry_url(patient, sheet))
    keys = "a l ArrowRight ArrowDown Space End s ArrowLeft s u ArrowUp m Shift+ArrowLeft f Home"
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator("#spoken")).to_have_text(
        "Target 1 of 18, 14% from the left, 25% down: missed"
    )
    page.keyboard.press("Control+Enter")

    responses = saved(page).responses
    assert [i for i, hit in enumerate(responses.hit) if not hit] == [0, 1, 2, 4]
    assert responses.repeats == (13,)
    assert [alarm.y for alarm in responses.false_alarms] == [200]


def test_32_readings_need_no_pointer(page, patient):
    sheet = ready_made("bisection")
    lines = sheet.layout.lines
    page.goto(entry_url(patient, sheet))
    first = page.get_by_label("Line 1", exact=True)
    page.keyboard.type("\n425\n")  # neither an empty field nor a mark off the line lets Enter on
    expect(first).to_be_focused()
    expect(page.locator(".lines li").first).to_contain_text("off the line")
    readings = [0.75 * (line.right - line.left) + 0.5 for line in lines]
    for number, reading in enumerate(readings, 1):
        page.keyboard.type("s\n" if number == 7 else f"{reading}\n".replace(".", ","))
    score_says(page, "left neglect")
    line, mark = (page.locator(part).first.bounding_box() for part in (".line", ".line i"))
    assert (mark["x"] + mark["width"] / 2 - line["x"]) / line["width"] == pytest.approx(
        0.755, abs=0.02
    )
    check_accessible(page)
    page.set_viewport_size(TABLET_LANDSCAPE)
    picture_for_docs(page, "bedside-lines")
    page.keyboard.press("Enter")

    marks = [line.left + reading for line, reading in zip(lines, readings, strict=True)]
    assert saved(page).responses.mark == (*marks[:6], None, *marks[7:])


def test_a_grid_takes_a_count_for_each_position(page, clinician, patient):
    items = tuple(Item(100 + 100 * column, 100) for column in range(5)) * 4
    sheet = add_sheet(clinician, "Five speakers", "auditory", TargetLayout(600, 200, items))
    page.goto(entry_url(patient, sheet))
    page.keyboard.type("5\n0\n1\n")
    button(page, "All detected").tap()
    score_says(page, "Found 13 of 20")
    check_accessible(page)
    button(page, "Save").tap()

    revision = saved(page)
    found = [x for x, hit in zip(revision.responses.x, revision.responses.hit, strict=True) if hit]
    assert sorted(found) == [200, *[300] * 4, *[400] * 4, *[500] * 4]
    assert (revision.task, revision.medium) == ("auditory", "other")


def test_a_late_score_never_replaces_a_newer_one(page, patient):
    page.goto(entry_url(patient, ready_made("letters")))
    score_says(page, "No score yet")
    page.evaluate(
        """() => {
          window.shown = [];
          const box = document.getElementById("score");
          new MutationObserver(() => shown.push(box.textContent)).observe(box, { childList: true });
        }"""
    )
    held = []
    page.route("**/score/*", lambda route: held.append(route), times=1)
    with page.expect_request("**/score/*"):
        button(page, "All found").tap()
    button(page, "None found").tap()
    held[0].continue_()
    score_says(page, "Found 0 of 60")
    assert not any("Found all" in text for text in page.evaluate("shown"))


def test_a_gap_sheet_scores_as_in_cancel(page, clinician, patient, shared):
    layout, _ = cancel.read_layout((shared / "cancel" / "Ota_Circle.ini").read_bytes())
    sheet = add_sheet(clinician, "Ota", "cancellation", layout)
    scored = shared / "cancel" / "scored"
    marks = cancel.read_test((scored / "ota-both.ini").read_bytes()).responses
    brushes = ("No mark", "Whole", "Broken", "Both")
    page.goto(entry_url(patient, sheet))
    button(page, "Whole ones only").tap()
    for x, y, hit in zip(marks.x, marks.y, marks.hit, strict=True):
        if not hit:
            tap(page, layout, Point(x, y))
    for mark in (1, 2, 3):
        button(page, brushes[mark]).tap()
        for gap in marks.gaps:
            if gap.marked_whole + 2 * gap.marked_broken == mark:
                tap(page, layout, gap)
    score_says(page, "neglect within objects")
    check_accessible(page)
    check_in_sight(page)
    button(page, "Save").tap()

    revision = saved(page)
    rows = csv.DictReader((scored / "expected.csv").read_text().splitlines())
    expected = next(row for row in rows if row["file"] == "ota-both.ini")
    assert revision.responses == marks
    assert revision.result.allocentric_a == pytest.approx(float(expected["allocentric_a"]))
