import os

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support import ROOT

TABLET = {"width": 820, "height": 1180}
TABLET_LANDSCAPE = {"width": 1180, "height": 820}
DESKTOP = {"width": 1440, "height": 900}
PHONE = {"width": 390, "height": 844}

expect.set_options(timeout=20_000)


def press(page, name):
    named = {"name": name, "exact": True}
    page.get_by_role("button", **named).or_(page.get_by_role("link", **named)).click()


def charts_drawn(page):
    """Wait for every chart on the page, and count them."""
    expect(page.locator(".plot[data-drawn]").first).to_be_attached()
    expect(page.locator(".plot:not([data-drawn])")).to_have_count(0)
    return page.locator(".plot").count()


def check_accessible(page):
    results = Axe().run(page)
    assert results.violations_count == 0, results.generate_report()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "scrolls sideways"


def picture_for_docs(page, name, **options):
    """`make screenshots` sets the variable, and so renews the pictures in the docs."""
    if os.environ.get("SCREENSHOTS"):
        page.screenshot(path=ROOT / "docs" / "pictures" / f"{name}.png", **options)
