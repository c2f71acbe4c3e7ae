"""Driving the pages that show a sheet."""

import time

from django.urls import reverse
from playwright.sync_api import expect

from neglectweb.assessments.models import Test
from neglectweb.printing.forms import Form
from neglectweb.sheets.generated import sheet_for
from tests.browser.driving import TABLET, TABLET_LANDSCAPE
from tests.clinic import PASSWORD


def ready_made(kind):
    return sheet_for(Form(kind, 1))


def entry_url(patient, sheet):
    return reverse("bedside:enter", args=[patient.id, sheet.id])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def on_screen(page, layout, places, picture=".sheet-frame > svg"):
    """Where places on a sheet are in the window, from the edges of its picture."""
    box = page.locator(picture).bounding_box()
    scale = box["width"] / layout.width
    return [{"x": box["x"] + x * scale, "y": box["y"] + y * scale} for x, y in places]


def tap(page, layout, *places):
    for point in on_screen(page, layout, [(place.x, place.y) for place in places]):
        page.touchscreen.tap(**point)


def swipe(page, layout, start, end):
    """Slow, and at rest before it lifts: Chromium swallows the tap that follows a flick."""
    touch, began = page.context.new_cdp_session(page), time.time() - 1
    middle = [(a + b) / 2 for a, b in zip(start, end, strict=True)]
    points = [[point] for point in on_screen(page, layout, (start, middle, end))]
    steps = zip(("Start", "Move", "Move", "End"), [*points, []], strict=True)
    for order, (step, fingers) in enumerate(steps):
        event = {"type": f"touch{step}", "touchPoints": fingers, "timestamp": began + order / 4}
        touch.send("Input.dispatchTouchEvent", event)


def sign_in(page, user):
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def score_says(page, text):
    expect(page.locator("#score:not([aria-busy])")).to_contain_text(text)


def check_in_sight(page):
    for viewport in (TABLET, TABLET_LANDSCAPE):
        page.set_viewport_size(viewport)
        for part in (".sheet-frame", ".sheet-sides", ".tools", "#score", "#save"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)


def saved(page):
    """Wait for the result page, and return the revision that it shows."""
    page.wait_for_url(lambda url: url.split("/")[-3] == "tests")
    return Test.objects.get(id=page.url.split("/")[-2]).current


def without_charts(page):
    """Plotly takes longer to load than these tests take to run."""
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    network.send("Network.setBlockedURLs", {"urls": ["*/plotly.min.js", "*/charts.js"]})
    return page
