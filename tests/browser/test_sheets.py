import csv

import numpy as np
import pytest
from django.urls import reverse
from playwright.sync_api import expect
from scipy.spatial.distance import cdist

from neglectweb.formats import cancel
from neglectweb.printing import render
from neglectweb.printing.forms import Form
from neglectweb.responses import Point
from neglectweb.sheets.models import Sheet
from tests.browser.driving import TABLET_LANDSCAPE, check_accessible, picture_for_docs
from tests.browser.entering import (
    button,
    check_in_sight,
    entry_url,
    saved,
    score_says,
    swipe,
    tap,
    without_charts,
)


def start_adding(page, way, name):
    page.goto(reverse(f"sheets:add_{way}"))
    page.get_by_label("Name of the sheet").fill(name)


def holds(page, contents):
    expect(page.locator("#contents")).to_have_text(contents)


def saved_sheet(page, name):
    button(page, "Save the sheet").tap()
    expect(page.get_by_text("The sheet is saved.")).to_be_visible()
    return Sheet.objects.library().get(name=name)


def places(items):
    return np.array([(item.x, item.y) for item in items])


def test_a_fresh_form_is_printed_in_one_tap_and_found_by_its_code(page):
    page.goto("/sheets/")
    check_accessible(page)
    picture_for_docs(page, "sheets")
    with page.context.expect_event("response", lambda reply: reply.url.endswith(".pdf")) as reply:
        page.get_by_role("button", name="Print a fresh form of letters").tap()
    assert reply.value.headers["content-type"] == "application/pdf"

    sheet = Sheet.objects.printed().get()
    page.get_by_label("Form code").fill(sheet.code.lower())
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text(f"Letters {sheet.code}")
    expect(page.locator(".sheet-frame .mark")).to_have_count(60)
    check_accessible(page)


@pytest.fixture
def add_from_cancel(page, patient, shared):
    """Adds one of Cancel's sheets and opens it for entry. Returns what a simulated patient did."""

    def add(name, picture, contents, marked):
        folder = shared / "cancel"
        start_adding(without_charts(page), "file", name)
        page.get_by_label("Cancel .ini file").set_input_files(folder / f"{name}.ini")
        page.get_by_label("Picture of the blank sheet").set_input_files(folder / picture)
        if name == "letter":
            check_accessible(page)
        button(page, "Continue").tap()
        holds(page, contents)
        sheet = saved_sheet(page, name)
        page.goto(entry_url(patient, sheet))
        rows = csv.DictReader((folder / "scored" / "expected.csv").read_text().splitlines())
        expected = next(row for row in rows if row["file"] == marked)
        responses = cancel.read_test((folder / "scored" / marked).read_bytes()).responses
        return sheet.layout, responses, expected

    return add


def missed(responses):
    targets = zip(responses.x, responses.y, responses.hit, strict=True)
    return [Point(x, y) for x, y, hit in targets if not hit]


@pytest.mark.parametrize(
    "sheet",
    [
        ("letter", "letter.png", "60 targets", "letter-severe-left.ini"),
        ("alberts", "alberts.png", "41 targets", "alberts-right.ini"),
    ],
    ids=["letter", "alberts"],
)
@pytest.mark.once
def test_cancels_sheets_are_added_and_scored_through_the_pages(page, add_from_cancel, sheet):
    layout, marks, expected = add_from_cancel(*sheet)
    button(page, "All found").tap()
    tap(page, layout, *missed(marks))
    button(page, "Save").tap()

    revision = saved(page)
    assert missed(revision.responses) == missed(marks)
    assert revision.result.hits == int(expected["hits"])
    assert revision.result.horizontal.coc == pytest.approx(float(expected["coc"]))


def test_otas_gap_sheet_is_added_and_scored_through_the_pages(page, add_from_cancel):
    contents = "20 targets, 40 figures with a gap"
    layout, marks, expected = add_from_cancel(
        "Ota_Circle", "Ota_Circle.jpg", contents, "ota-both.ini"
    )
    button(page, "Whole ones only").tap()
    tap(page, layout, *missed(marks))
    for mark, brush in enumerate(("Whole", "Broken", "Both"), 1):
        button(page, brush).tap()
        tap(page, layout, *(g for g in marks.gaps if g.marked_whole + 2 * g.marked_broken == mark))
    score_says(page, "within objects")
    check_accessible(page)
    check_in_sight(page)
    button(page, "Save").tap()

    revision = saved(page)
    assert revision.responses == marks
    assert revision.result.horizontal.coc == pytest.approx(float(expected["coc"]))
    assert revision.result.allocentric_a == pytest.approx(float(expected["allocentric_a"]))


@pytest.mark.once
def test_a_pdf_is_given_its_targets_by_touch_and_keyboard(open_browser, clinician):
    page = open_browser(clinician, TABLET_LANDSCAPE)
    form = Form("shapes", 5)
    start_adding(page, "picture", "Stars")
    file = {"name": "stars.pdf", "mimeType": "application/pdf", "buffer": render.pdf(form)}
    page.get_by_label("Picture or PDF of the blank sheet").set_input_files(file)
    check_accessible(page)
    button(page, "Continue").tap()
    holds(page, "0 targets")
    layout = Sheet.objects.get(name="Stars").layout
    stars = places(form.layout.items) * 300 / 254  # the PDF is drawn at 300 dpi

    tap(page, layout, Point(*stars[30] + 8))
    button(page, "Mark all like it").tap()
    holds(page, "60 targets")
    tap(page, layout, Point(*stars[29]))
    button(page, "Demonstration").tap()
    holds(page, "59 targets, 1 for demonstration")
    tap(page, layout, Point(*stars[0]))
    button(page, "Remove").tap()
    holds(page, "58 targets, 1 for demonstration")
    button(page, "Undo").tap()
    page.reload()
    holds(page, "59 targets, 1 for demonstration")
    check_accessible(page)
    picture_for_docs(page, "target-editor")
    first = saved_sheet(page, "Stars")
    assert cdist(places(first.layout.items), np.delete(stars, 29, 0)).min(axis=0).max() < 3

    page.get_by_role("link", name="Edit").tap()
    holds(page, "59 targets, 1 for demonstration")
    swipe(page, layout, stars[40], (1700, 2380))
    expect(page.locator("#said")).to_contain_text("Moved to")
    button(page, "Move left").click()
    page.locator(".sheet-frame").focus()
    for key in ("Escape", "Shift+ArrowRight", "Shift+ArrowRight", "3", "Enter", "n", "Delete"):
        page.keyboard.press(key)
    holds(page, "58 targets, 1 figure with a gap, 1 for demonstration")
    expect(page.locator("#warnings")).to_contain_text("Unequal numbers")

    second = saved_sheet(page, "Stars")
    nudge = second.layout.width / 62 / 8
    assert cdist(places(second.layout.items), [(1700 - nudge, 2380)]).min() < 5
    assert (second.version, Sheet.objects.get(id=first.id).layout) == (2, first.layout)


def test_a_bisection_protocol_is_added(page):
    page.goto("/sheets/")
    page.get_by_text("Add your own").tap()
    page.get_by_role("link", name="A bisection protocol").tap()
    page.get_by_label("Name of the sheet").fill("Two lengths")
    page.get_by_label("Lines, one to a row").fill("100\n300")
    button(page, "Save").tap()
    expect(page.locator(".errors")).to_contain_text("Row 2: to fit the page")
    check_accessible(page)
    page.get_by_label("Lines, one to a row").fill("100\n200")
    button(page, "Save").tap()
    expect(page.get_by_text("Line bisection · 2 lines")).to_be_visible()
    check_accessible(page)
