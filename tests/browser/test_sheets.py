import csv
import re

import numpy as np
import pytest
from django.urls import reverse
from playwright.sync_api import expect
from scipy.spatial.distance import cdist

from neglectweb.assessments.models import Revision
from neglectweb.printing import render
from neglectweb.printing.forms import Form
from neglectweb.sheets.models import Sheet
from tests.browser.driving import TABLET_LANDSCAPE, check_accessible, picture_for_docs


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def start_adding(page, way, name):
    page.goto("/sheets/")
    page.get_by_text("Add your own").tap()
    page.get_by_role("link", name=way).tap()
    page.get_by_label("Name of the sheet").fill(name)


def on_screen(page, x, y):
    """Where a place on the sheet is in the window."""
    page.locator(".sheet-frame").scroll_into_view_if_needed()
    return page.locator(".sheet-frame > svg").evaluate(
        "(svg, [x, y]) => { const p = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());"
        " return [p.x, p.y]; }",
        [x, y],
    )


def tap(page, x, y):
    page.touchscreen.tap(*on_screen(page, x, y))


def holds(page, contents):
    expect(page.locator("#contents")).to_have_text(contents)


def saved(page, name):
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


@pytest.mark.parametrize(
    ("name", "picture", "contents", "marked"),
    [
        ("letter", "letter.png", "60 targets", "letter-severe-left.ini"),
        ("alberts", "alberts.png", "41 targets", "alberts-right.ini"),
        ("Ota_Circle", "Ota_Circle.jpg", "20 targets, 40 figures with a gap", "ota-egocentric.ini"),
    ],
)
def test_cancels_sheets_are_added_and_scored_through_the_pages(
    page, patient, shared, name, picture, contents, marked
):
    start_adding(page, "From a Cancel file or a table", name)
    page.get_by_label("Cancel .ini file").set_input_files(shared / "cancel" / f"{name}.ini")
    page.get_by_label("Picture of the blank sheet").set_input_files(shared / "cancel" / picture)
    button(page, "Continue").tap()
    holds(page, contents)

    items = saved(page, name).layout.items
    text = (shared / "cancel" / f"{name}.ini").read_text()
    points = re.findall(r"Point\d+=(\d+)\|(\d+)", text)[: len(items)]
    assert places(items).tolist() == np.array(points, float).tolist()

    page.goto(reverse("bedside:choose", args=[patient.id]))
    page.get_by_role("link", name=f"{name} {contents}").tap()
    page.get_by_role("button", name=re.compile("^None")).tap()
    scored = shared / "cancel" / "scored"
    for x, y in re.findall(r"=(\d+)\|(\d+)\|1(?:\|1\|\d)?\n", (scored / marked).read_text()):
        tap(page, int(x), int(y))
    button(page, "Save").tap()
    page.wait_for_url(re.compile("/tests/"))
    rows = csv.DictReader((scored / "expected.csv").read_text().splitlines())
    expected = next(row for row in rows if row["file"] == marked)
    result = Revision.objects.get().result
    assert result.hits == int(expected["hits"])
    assert result.horizontal.coc == pytest.approx(float(expected["coc"]))


def test_a_pdf_is_given_its_targets_by_touch_and_keyboard(open_browser, clinician):
    page = open_browser(clinician, TABLET_LANDSCAPE)
    form = Form("shapes", 5)
    start_adding(page, "From a picture or PDF", "Stars")
    file = {"name": "stars.pdf", "mimeType": "application/pdf", "buffer": render.pdf(form)}
    page.get_by_label("Picture or PDF of the blank sheet").set_input_files(file)
    check_accessible(page)
    button(page, "Continue").tap()
    holds(page, "0 targets")
    stars = places(form.layout.items) * 300 / 254  # the PDF is drawn at 300 dpi

    tap(page, *stars[30] + 8)
    button(page, "Mark all like it").tap()
    holds(page, "60 targets")
    tap(page, *stars[29])
    button(page, "Demonstration").tap()
    holds(page, "59 targets, 1 for demonstration")
    tap(page, *stars[0])
    button(page, "Remove").tap()
    holds(page, "58 targets, 1 for demonstration")
    button(page, "Undo").tap()
    page.reload()
    holds(page, "59 targets, 1 for demonstration")
    check_accessible(page)
    picture_for_docs(page, "target-editor")
    first = saved(page, "Stars")
    assert cdist(places(first.layout.items), np.delete(stars, 29, 0)).min(axis=0).max() < 3

    page.get_by_role("link", name="Edit").tap()
    holds(page, "59 targets, 1 for demonstration")
    start, end = on_screen(page, *stars[40]), on_screen(page, 1700, 2380)
    touch = page.context.new_cdp_session(page)
    for kind, points in (("Start", [start]), ("Move", [end]), ("End", [])):
        fingers = [{"x": x, "y": y} for x, y in points]
        touch.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})
    expect(page.locator("#said")).to_contain_text("Moved to")
    button(page, "Move left").click()
    page.locator(".sheet-frame").focus()
    for key in ("Escape", "Shift+ArrowRight", "Shift+ArrowRight", "3", "Enter", "n", "Delete"):
        page.keyboard.press(key)
    holds(page, "58 targets, 1 figure with a gap, 1 for demonstration")
    expect(page.locator("#warnings")).to_contain_text("Unequal numbers")

    second = saved(page, "Stars")
    nudge = second.layout.width / 62 / 8
    assert cdist(places(second.layout.items), [(1700 - nudge, 2380)]).min() < 5
    assert (second.version, Sheet.objects.get(id=first.id).layout) == (2, first.layout)


def test_a_bisection_protocol_is_added(page):
    start_adding(page, "A bisection protocol", "Two lengths")
    page.get_by_label("Lines, one to a row").fill("100\n300")
    button(page, "Save").tap()
    expect(page.locator(".errors")).to_contain_text("Row 2: to fit the page")
    check_accessible(page)
    page.get_by_label("Lines, one to a row").fill("100\n200")
    button(page, "Save").tap()
    expect(page.get_by_text("Line bisection · 2 lines")).to_be_visible()
    check_accessible(page)
