import io

import numpy as np
import pytest
from django.urls import reverse
from PIL import Image
from playwright.sync_api import expect

from benchmarks.simulator.pens import draw
from neglectweb import pictures
from neglectweb.assessments.models import Test
from tests.browser.driving import check_accessible, picture_for_docs
from tests.browser.entering import button, saved, score_says, tap, without_charts
from tests.scans import pictured


def send(page, label, data, name="photo.jpg"):
    page.get_by_label(label).set_input_files({"name": name, "mimeType": "", "buffer": data})


def test_from_upload_through_a_correction_to_the_saved_result(page, patient):
    sheet = pictured.blank_sheet("letters", 1)
    truth, items = pictured.left_neglect(sheet), sheet.layout.items
    paper = pictured.marked(sheet, "ring", false_alarms=1)
    # A stroke that stops short of the first target is for the clinician to judge.
    beside = complex(items[0].x, items[0].y) / 10 + np.linspace(-3, 3, 20) + 4.5j
    draw(np.random.default_rng(0), paper, 8, beside, pictured.PENS["blue ballpoint"])

    without_charts(page).goto(patient.get_absolute_url())
    page.get_by_role("link", name="Photograph a sheet").first.click()
    check_accessible(page)
    send(page, "Take a photograph", pictured.taken(paper, turns=2, megapixels=3))

    expect(page.get_by_text("1 to settle")).to_be_visible()
    expect(page.get_by_text("also marked 1 distractor")).to_be_visible()
    check_accessible(page)
    picture_for_docs(page, "photograph")
    button(page, "Save").click()
    expect(page.locator(".errors")).to_contain_text("1 target still to settle")
    assert not Test.objects.exists()

    page.locator("[data-settle='0']").click()
    page.locator(".sheet-frame").scroll_into_view_if_needed()
    tap(page, sheet.layout, items[-1])
    truth[-1] = False
    score_says(page, f"{truth.sum()} of 60")
    button(page, "Save").click()

    revision = saved(page)
    assert revision.responses.hit == tuple(truth)
    assert revision.verdict == "left_neglect"
    assert Image.open(io.BytesIO(revision.source.data)).format == "JPEG"


def test_a_refusal_offers_manual_entry_and_lost_wifi_loses_no_picture(page, patient):
    page.goto(reverse("photographs:upload", args=[patient.id]))
    mirrored = pictured.scanned(pictured.marked(pictured.blank_sheet("letters", 1))[:, ::-1])
    page.context.set_offline(True)
    send(page, "Choose a picture or PDF", mirrored)
    expect(page.get_by_text("cannot be reached")).to_be_visible()
    page.context.set_offline(False)
    button(page, "Send it again").click()

    expect(page.locator(".errors")).to_contain_text("mirror image")
    check_accessible(page)
    page.get_by_role("link", name="Enter the test by hand").click()
    page.wait_for_url(f"**{reverse('bedside:choose', args=[patient.id])}")


def test_bisection_pages_are_collected_and_measured(page, patient):
    page.goto(reverse("photographs:upload", args=[patient.id]))
    scans = [pictured.scanned(pictured.line_page(n, 40 + n)) for n in (3, 1)]
    send(page, "Choose a picture or PDF", pictures.bind(scans), "pages.pdf")
    expect(page.get_by_role("heading", name="2 of 32 pages")).to_be_visible()
    check_accessible(page)
    page.get_by_role("link", name="Check the readings").click()

    expect(page.get_by_text("Missing pages: 2, 4")).to_be_visible()
    reading = page.get_by_role("textbox", name="Line 3", exact=True).input_value()
    assert float(reading) == pytest.approx(43, abs=0.5)
