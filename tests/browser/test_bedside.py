import pytest
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from neglectweb.layouts import Item, TargetLayout
from neglectweb.responses import Point
from neglectweb.sheets.models import Sheet
from neglectweb.sheets.writes import save_version, start_draft
from tests.browser.driving import (
    PHONE,
    TABLET,
    TABLET_LANDSCAPE,
    check_accessible,
    picture_for_docs,
)
from tests.browser.entering import (
    button,
    check_in_sight,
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
    for gesture in gestures[:2]:
        gesture()
    # The buttons show before their script has come, and the prompt only after it.
    expect(page.locator("#prompt")).to_contain_text("choose how to start")
    for gesture in gestures[2:-1]:
        gesture()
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


@pytest.mark.once
def test_a_form_is_found_by_its_code_and_marked_with_every_tool(page, patient):
    sheet = ready_made("shapes")
    layout = sheet.layout
    page.set_viewport_size(PHONE)
    page.goto(reverse("bedside:choose", args=[patient.id]))
    page.get_by_label("Form code").fill(sheet.code.replace("1", "2", 1))
    page.keyboard.press("Enter")
    expect(page.locator(".errors")).to_contain_text("has a mistake")
    check_accessible(page)
    page.get_by_label("Form code").fill(sheet.code.lower())
    page.keyboard.press("Enter")
    score_says(page, "No score yet")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.set_viewport_size(TABLET)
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
    page.set_viewport_size(TABLET_LANDSCAPE)
    wrong = min(layout.distractors, key=lambda d: abs(d.x - 1485) + abs(d.y - 1050))
    tap(page, layout, Point(wrong.x + 15, wrong.y - 10))
    button(page, "Missed").tap()  # which puts the false alarm tool down
    central = min(
        found, key=lambda i: abs(layout.items[i].x - 1485) + abs(layout.items[i].y - 1050)
    )
    tap(page, layout, layout.items[central])
    found.remove(central)
    button(page, "Save").tap()

    responses = saved(page).responses
    assert {i for i, hit in enumerate(responses.hit) if hit} == found
    assert responses.repeats == (twice,)
    assert responses.false_alarms == (Point(wrong.x, wrong.y),)


@pytest.mark.once
def test_cancellation_needs_no_pointer(page, clinician, patient):
    items = tuple(
        Item(100 + 100 * column, 100 + 100 * row) for column in range(6) for row in range(3)
    )
    twice = items[4]  # as a file of positions may list it
    layout = TargetLayout(700, 400, (*items, twice))
    draft = start_draft(clinician, "Dots", "cancellation", layout, Image.new("RGB", (7, 4)))
    sheet = save_version(clinician, draft, "Dots", layout)
    page.goto(entry_url(patient, sheet))
    keys = "a l ArrowRight ArrowDown Space End s ArrowLeft s u ArrowUp m Shift+ArrowLeft f Home"
    for key in keys.split():
        page.keyboard.press(key)
    expect(page.locator("#spoken")).to_have_text(
        "Target 1 of 19, 14% from the left, 25% down: missed"
    )
    page.keyboard.press("Control+Enter")

    responses = saved(page).responses
    assert [i for i, hit in enumerate(responses.hit) if not hit] == [0, 1, 2, 4, 18]
    assert responses.repeats == (13,)
    assert [alarm.y for alarm in responses.false_alarms] == [200]


def test_32_readings_need_no_pointer(page, patient):
    sheet = ready_made("bisection")
    lines = sheet.layout.lines
    page.goto(entry_url(patient, sheet))
    first = page.get_by_label("Line 1", exact=True)
    page.keyboard.type("\n425\n")  # neither an empty field nor a mark off the line lets Enter on
    expect(first).to_be_focused()
    expect(page.locator(".lines li").first).to_contain_text("Off the 120 mm line")
    readings = [0.75 * (line.right - line.left) + 0.5 for line in lines]
    for number, reading in enumerate(readings, 1):
        page.keyboard.insert_text("s" if number == 7 else str(reading).replace(".", ","))
        page.keyboard.press("Enter")
    score_says(page, "left neglect")
    line, mark = (page.locator(part).first.bounding_box() for part in (".line", ".line i"))
    assert (mark["x"] + mark["width"] / 2 - line["x"]) / line["width"] == pytest.approx(
        0.755, abs=0.02
    )
    page.set_viewport_size(TABLET_LANDSCAPE)
    picture_for_docs(page, "bedside-lines")
    page.keyboard.press("Enter")

    marks = [line.left + reading for line, reading in zip(lines, readings, strict=True)]
    assert saved(page).responses.mark == (*marks[:6], None, *marks[7:])


@pytest.mark.once
def test_on_a_phone_skip_stays_in_sight_and_a_restored_entry_carries_on(page, patient):
    page.set_viewport_size(PHONE)
    page.goto(entry_url(patient, ready_made("bisection")))
    page.keyboard.type("40\n" * 25)
    expect(button(page, "Skip line 26")).to_be_in_viewport(ratio=0.99)
    score_says(page, "Over 25 lines")
    page.reload()
    expect(page.get_by_label("Line 26", exact=True)).to_be_focused()


@pytest.mark.once
def test_readings_in_centimetres_are_stopped_with_the_reason_in_sight(page, patient):
    page.set_viewport_size(TABLET_LANDSCAPE)
    page.goto(entry_url(patient, Sheet.objects.get(name="Three centred lines")))
    page.keyboard.type("11,2\n10,8\n12\n")
    expect(page.locator("#score .cautions", has_text="not cm")).to_be_in_viewport(ratio=0.99)
    page.keyboard.press("Enter")
    page.get_by_label("really are at the far left").check()
    check_accessible(page)
    button(page, "Save").tap()
    assert saved(page).responses.mark == (-88.8, -89.2, -88)


def test_a_grid_is_added_and_takes_a_count_for_each_position(page, patient):
    page.goto(reverse("sheets:add_grid"))
    page.get_by_label("Name of the sheet").fill("Five speakers")
    page.get_by_label("Positions from left to right").fill("5")
    check_accessible(page)
    with page.expect_navigation():
        page.keyboard.press("Enter")
    page.goto(entry_url(patient, Sheet.objects.get(name="Five speakers")))
    page.keyboard.type("5\n0\n1\n")
    button(page, "All detected").tap()
    score_says(page, "Found 13 of 20")
    check_accessible(page)
    button(page, "Save").tap()

    revision = saved(page)
    found = [x for x, hit in zip(revision.responses.x, revision.responses.hit, strict=True) if hit]
    assert sorted(found) == [150, *[250] * 4, *[350] * 4, *[450] * 4]
    assert (revision.task, revision.medium) == ("auditory", "other")


@pytest.mark.once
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
