import pytest
from django.contrib.sessions.models import Session
from playwright.sync_api import expect

from tests.browser.driving import (
    TABLET,
    TABLET_LANDSCAPE,
    charts_drawn,
    check_accessible,
    picture_for_docs,
)
from tests.browser.entering import on_screen, ready_made, saved, sign_in, without_charts
from tests.clinic import PASSWORD

LAPTOP = {"width": 1366, "height": 768}
PX_PER_MM = 4.4  # of the pretended screens
# The page's own waits add up to a minute, so its timers run twenty times as fast. Its clock is set
# back, so that it is at once past the moment in which it ignores the finger that started the test.
HURRY = """{
  const [wait, now] = [setTimeout, performance.now.bind(performance)];
  setTimeout = (f, ms, ...rest) => wait(f, ms / 20, ...rest);
  performance.now = () => now() - 300;
}"""


class Tablet:
    """A signed-in device, and the fingers on it."""

    def __init__(self, page, patient, kind):
        self.page, self.sheet = page, ready_made(kind)
        self.input = page.context.new_cdp_session(page)
        page.add_init_script(HURRY)
        page.goto(f"/patients/{patient.id}/screen/")
        page.get_by_label("Sheet", exact=True).select_option(str(self.sheet.id))
        page.get_by_label("fresh, equivalent form").uncheck()

    def press(self, name):
        self.page.get_by_role("button", name=name).click()

    def go(self, name):
        self.press(name)
        expect(self.page.locator("#panel")).to_be_hidden()

    def touch(self, step, *points):
        self.input.send("Input.dispatchTouchEvent", {"type": step, "touchPoints": points})

    def on_sheet(self, places):
        return on_screen(self.page, self.sheet.layout, places, "#sheet > image")

    def tap(self, point):
        self.touch("touchStart", point)
        self.touch("touchEnd")

    def pause(self):
        self.touch("touchStart", {"x": 200, "y": 20})
        expect(self.page.locator("#panel")).to_be_visible()
        self.touch("touchEnd")

    def practise(self):
        self.go("Practise")
        for figure in self.page.locator("#sheet > svg").all()[::2]:
            row = float(figure.get_attribute("y")) + float(figure.get_attribute("height")) / 2
            y = self.page.evaluate("y => sheet.getScreenCTM().f + y * sheet.getScreenCTM().d", row)
            self.tap({"x": self.page.viewport_size["width"] / 2, "y": y})

    def measure(self, px_per_mm):
        length = self.page.locator("#ruler-line").bounding_box()["width"] / px_per_mm
        self.page.get_by_label("length in millimetres").fill(f"{length:.0f}")
        self.page.keyboard.press("Enter")

    def unlock(self):
        expect(self.page.locator("#panel:not([inert])")).to_be_visible()
        self.page.get_by_label("Your password").fill(PASSWORD)
        self.press("Finish and see the result")

    def result(self):
        self.unlock()
        return saved(self.page)


@pytest.fixture
def open_tablet(open_browser, clinician, patient):
    def open_(kind, size, charts=False):
        page = open_browser(clinician, size, screen=size)
        return Tablet(page if charts else without_charts(page), patient, kind)

    return open_


def cut_the_network(page, cut=True):
    page.context.set_offline(cut)
    # Playwright's switch does not reach a service worker's own requests.
    page.context.route("**", lambda r: r.abort()) if cut else page.context.unroute("**")


@pytest.mark.parametrize("size", [TABLET_LANDSCAPE, TABLET], ids=["landscape", "upright"])
def test_cancellation_from_start_to_result_without_a_network(open_tablet, size):
    thorough = size is TABLET_LANDSCAPE
    tablet = open_tablet("letters", size, charts=thorough)
    page = tablet.page
    tablet.press("Lock the device")
    if thorough:
        tablet.practise()
    tablet.go("Start the test")

    found = sorted(tablet.sheet.layout.items[24:], key=lambda i: (-(i.x // 400), i.y))
    places = [(item.x + 9, item.y - 6) for item in found]
    points = tablet.on_sheet(places)
    for point in points[:12]:
        tablet.tap(point)
    cut_the_network(page)
    for point in points[12:24]:
        tablet.tap(point)
    page.reload()
    tablet.go("Carry on")
    expect(page.locator(".mark")).to_have_count(24)
    for point in points[24:]:
        tablet.tap(point)
    if thorough:
        picture_for_docs(page, "screen-test")
    tablet.pause()
    tablet.unlock()
    expect(page.get_by_text("There is no network")).to_be_visible()
    if thorough:
        check_accessible(page)
    cut_the_network(page, cut=False)

    revision = tablet.result()
    taps = revision.responses.taps
    for tap, place in zip(taps, places, strict=True):
        assert (tap.x, tap.y) == pytest.approx(place, abs=1)
    assert [tap.time_ms for tap in taps] == sorted({tap.time_ms for tap in taps})
    assert (revision.result.hits, revision.verdict) == (36, "left_neglect")
    if thorough:
        charts_drawn(page)
        check_accessible(page)
        picture_for_docs(
            page.locator("#search .grid"), "search", style=".banner {position: static}"
        )
        page.get_by_label("Marks shown").fill("5")
        assert page.evaluate("search.querySelector('.plot').data.at(-3).x.length") == 5
        tablet.press("Replay")
        expect(page.get_by_text("Mark 36 of 36")).to_be_visible()


@pytest.mark.parametrize("size", [TABLET, LAPTOP], ids=["tablet", "laptop"])
def test_bisection_from_calibration_to_result_without_a_network(open_tablet, size):
    tablet = open_tablet("bisection", size)
    page = tablet.page
    expect(page.get_by_role("button", name="Lock the device")).to_be_disabled()
    tablet.measure(4.5 * 1.1)
    expect(page.get_by_text("% too short")).to_be_visible()
    for _ in range(5):
        tablet.press("Smaller")
    card = page.locator("#bank-card").bounding_box()
    assert card["width"] == pytest.approx(85.6 * PX_PER_MM, abs=0.1)
    if size is TABLET:
        check_accessible(page)
    tablet.measure(PX_PER_MM)
    tablet.press("Lock the device")
    tablet.go("Start the test")

    marks = []
    for order, line in enumerate(tablet.sheet.layout.lines):
        if order == 10:
            cut_the_network(page)
        page.wait_for_function("() => document.querySelector('.line:only-child')")
        box = page.locator(".line").bounding_box()
        ends = (box["x"] - size["width"] / 2, box["x"] + box["width"] - size["width"] / 2)
        assert ends == pytest.approx((line.left * PX_PER_MM, line.right * PX_PER_MM), abs=1)
        marks.append(round(0.3 * ends[0] + 0.7 * ends[1]) + order % 3)
        tablet.tap({"x": size["width"] / 2 + marks[-1], "y": size["height"] / 2 + 9})
    expect(page.get_by_text("Please hand the device back")).to_be_visible()
    cut_the_network(page, cut=False)

    revision = tablet.result()
    assert [mm * PX_PER_MM for mm in revision.responses.mark] == pytest.approx(marks, abs=1)
    assert revision.result.ewb == pytest.approx(0.4, abs=0.02)
    assert revision.verdict == "no_norms"
    expect(page.get_by_text("On screen", exact=True)).to_be_visible()


@pytest.mark.once
def test_a_phone_is_too_small_for_bisection_and_a_pinch_spoils_calibration(open_tablet):
    tablet = open_tablet("bisection", {"width": 390, "height": 700})
    tablet.page.get_by_label("Size of the blue shape").fill(str(PX_PER_MM))
    tablet.input.send("Emulation.setPageScaleFactor", {"pageScaleFactor": 1.2})
    tablet.page.wait_for_function("() => visualViewport.scale > 1")
    tablet.measure(PX_PER_MM)
    expect(tablet.page.get_by_text("The page is zoomed in")).to_be_visible()
    tablet.input.send("Emulation.setPageScaleFactor", {"pageScaleFactor": 1})
    tablet.page.wait_for_function("() => visualViewport.scale === 1")
    tablet.measure(PX_PER_MM)
    expect(tablet.page.get_by_text("too small for line bisection")).to_be_visible()
    expect(tablet.page.get_by_role("button", name="Lock the device")).to_be_disabled()


@pytest.mark.once
def test_a_locked_device_shows_no_record_in_any_way(open_tablet, patient):
    tablet = open_tablet("letters", TABLET)
    page, other = tablet.page, tablet.page.context.new_page()
    other.goto(patient.get_absolute_url())
    expect(other.get_by_text("OKAFOR").first).to_be_visible()
    page.bring_to_front()
    tablet.press("Lock the device")
    expect(page.get_by_role("button", name="Practise")).to_be_visible()
    locked = "This device is locked"

    expect(other.get_by_text(locked)).to_be_visible()
    page.go_back()
    expect(page.get_by_text(locked)).to_be_visible()
    page.goto(patient.get_absolute_url())
    expect(page.get_by_text(locked)).to_be_visible()
    assert "okafor" not in (page.content() + other.content()).lower()
    check_accessible(page)
    page.get_by_role("link", name="Go to the test").click()
    expect(page.get_by_role("button", name="Practise")).to_be_visible()


@pytest.mark.once
def test_only_deliberate_marks_count_and_turning_pauses(open_tablet):
    tablet = open_tablet("gaps", TABLET_LANDSCAPE)
    page = tablet.page
    page.get_by_label("Invisible").check()
    tablet.press("Lock the device")
    tablet.go("Start the test")
    whole = [item for item in tablet.sheet.layout.items if item.figure == "whole"]
    a, b, c, d, e = tablet.on_sheet((item.x, item.y) for item in whole[::8])
    before = page.locator("#sheet").bounding_box()

    tablet.tap(d | {"radiusX": 70, "radiusY": 60})  # a palm
    tablet.touch("touchStart", d | {"id": 1})  # a knuckle rests while a finger taps
    tablet.touch("touchStart", d | {"id": 1}, a | {"id": 2})
    tablet.touch("touchEnd", a | {"id": 2})
    tablet.touch("touchEnd")
    tablet.touch("touchStart", d | {"id": 1}, e | {"id": 2})  # a pinch
    tablet.touch("touchMove", d | {"id": 1, "x": d["x"] - 40}, e | {"id": 2, "x": e["x"] + 40})
    tablet.touch("touchEnd")
    tablet.touch("touchStart", d)  # a swipe
    tablet.touch("touchMove", d | {"x": d["x"] - 300})
    tablet.touch("touchEnd")
    tablet.tap({"x": 500, "y": 20})  # a stray touch on the top edge
    page.mouse.wheel(0, 300)
    page.mouse.click(**b)
    for step, slant in (("mousePressed", -8), ("mouseReleased", 8)):  # a pen stroke
        stroke = {"x": c["x"] + slant, "y": c["y"] + slant, "button": "left"}
        tablet.input.send("Input.dispatchMouseEvent", {"type": step, "pointerType": "pen"} | stroke)
    expect(page.locator(".mark")).to_have_count(0)
    expect(page.locator("#panel")).to_be_hidden()
    assert page.locator("#sheet").bounding_box() == before
    assert page.evaluate("visualViewport.scale") == 1

    turn = {"deviceScaleFactor": 1, "mobile": False}
    tablet.input.send("Emulation.setDeviceMetricsOverride", turn | TABLET)
    expect(page.get_by_text("The device has been turned")).to_be_visible()
    expect(page.get_by_role("button", name="Carry on")).to_be_disabled()
    tablet.input.send("Emulation.setDeviceMetricsOverride", turn | TABLET_LANDSCAPE)
    tablet.press("Go on to part 2")
    tablet.go("Start the test")
    page.mouse.click(**e)
    page.keyboard.press("Escape")

    responses = tablet.result().responses
    assert responses.tap_targets() == [0, 8, 16]
    assert responses.marked_broken == (32,)


def test_taps_made_offline_outlive_the_sign_in(open_tablet, clinician):
    tablet = open_tablet("letters", TABLET_LANDSCAPE)
    page = tablet.page
    tablet.press("Lock the device")
    tablet.go("Start the test")
    cut_the_network(page)
    for point in tablet.on_sheet((item.x, item.y) for item in tablet.sheet.layout.items[:5]):
        tablet.tap(point)
    tablet.pause()
    Session.objects.all().delete()
    cut_the_network(page, cut=False)

    tablet.unlock()
    sign_in(page, clinician)
    expect(page.get_by_role("button", name="Lock the device and go on")).to_be_visible()
    tablet.press("Finish and see the result")
    assert saved(page).result.hits == 5
    expect(page.get_by_text("not yet saved")).to_have_count(0)


# Copies are sent at once, and hang until Finish has unlocked the sign-in; then they are refused.
LATE_COPY = """{
  const [every, send] = [setInterval, fetch];
  setInterval = (f) => every(f, 20);
  const unlocked = Promise.withResolvers();
  fetch = async (url, options) => {
    if (url.endsWith("/progress")) return (window.copying = unlocked.promise);
    const reply = await send(url, options);
    if (!url.endsWith("/finish")) return reply;
    unlocked.resolve({ status: 409 });
    await new Promise(requestAnimationFrame);
    return reply;
  };
}"""


def test_a_late_copy_of_the_taps_does_not_interrupt_finishing(open_tablet):
    tablet, asked = open_tablet("letters", TABLET_LANDSCAPE), []
    page = tablet.page
    page.add_init_script(LATE_COPY)
    tablet.press("Lock the device")
    tablet.go("Start the test")
    page.wait_for_function("() => Boolean(window.copying)")
    page.keyboard.press("Escape")
    page.on(
        "request", lambda request: request.is_navigation_request() and asked.append(request.url)
    )
    tablet.result()
    assert asked == [page.url]
