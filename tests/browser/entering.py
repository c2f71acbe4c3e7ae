"""Driving the entry pages."""

from django.urls import reverse
from playwright.sync_api import expect

from neglectweb.assessments.models import Test
from neglectweb.printing.forms import Form
from neglectweb.sheets.generated import sheet_for


def ready_made(kind):
    return sheet_for(Form(kind, 1))


def entry_url(patient, sheet):
    return reverse("bedside:enter", args=[patient.id, sheet.id])


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def on_screen(page, layout, x, y):
    box = page.locator(".sheet-frame > svg").bounding_box()
    return box["x"] + x / layout.width * box["width"], box["y"] + y / layout.height * box["height"]


def tap(page, layout, place):
    page.touchscreen.tap(*on_screen(page, layout, place.x, place.y))


def swipe(page, layout, start, end):
    touch = page.context.new_cdp_session(page)
    middle = [(a + b) / 2 for a, b in zip(start, end, strict=True)]
    for kind, place in (("touchStart", start), ("touchMove", middle), ("touchMove", end)):
        x, y = on_screen(page, layout, *place)
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def score_says(page, text):
    expect(page.locator("#score:not([aria-busy])")).to_contain_text(text)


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
