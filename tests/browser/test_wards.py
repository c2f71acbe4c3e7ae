"""One patient through three wards, the board, and the printed report."""

from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from django.utils import timezone
from playwright.sync_api import expect

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Session
from neglectweb.demo.site import prepare
from neglectweb.patients.models import Patient, Ward
from neglectweb.responses import Point
from neglectweb.trends.models import Comment
from neglectweb.trends.report import add_comment
from tests import clinic
from tests.browser.driving import (
    PHONE,
    TABLET_LANDSCAPE,
    charts_drawn,
    check_accessible,
    picture_for_docs,
    press,
)


def when(days):
    return f"{timezone.localtime(clinic.days_ago(days)):%Y-%m-%dT%H:%M}"


def test_three_wards_six_sessions_and_a_transfer_entered_late(open_browser, clinician, patient):
    users = [
        clinician,
        *(clinic.make_user(n.lower(), clinic.make_ward(n)) for n in ("Rehab", "Outreach")),
    ]
    acute, rehab, outreach = (open_browser(user) for user in users)
    home = patient.get_absolute_url()
    for ago, missed in ((28, 9), (23, 8), (18, 6)):
        clinic.make_test(clinician, patient, clinic.hits(missed), ago=ago)
    assert rehab.goto(home).status == 404

    acute.goto(home)
    press(acute, "Transfer")
    acute.get_by_label("To ward").select_option(label="Rehab")
    acute.get_by_label("When").fill(when(20))  # before the third session
    press(acute, "Transfer")
    acute.goto("/")
    expect(acute.locator("main")).to_contain_text("No one is on this ward")

    clinic.make_test(users[1], patient, ago=12, not_testable="Too unwell")
    clinic.make_test(users[1], patient, clinic.hits(2), ago=8)
    rehab.goto("/")
    expect(rehab.locator(".board tbody")).to_contain_text("Retest due")
    assert outreach.goto(home).status == 404

    outreach.goto("/patients/take-over/")
    outreach.get_by_label("Record number").fill(patient.record_number)
    outreach.get_by_label("Date of birth").fill("1950-03-04")
    outreach.get_by_label("When they arrived").fill(when(5))
    outreach.get_by_label("Reason").fill("Seen at home")
    press(outreach, "Take over")
    expect(outreach.locator(".banner")).to_contain_text("Outreach")
    expect(outreach.locator(".notice")).to_contain_text("now on your ward")
    clinic.make_test(users[2], patient, clinic.hits(6), ago=1)
    outreach.goto("/")
    expect(outreach.locator(".board tbody")).to_contain_text("Worsened")

    wards = ["Outreach", "Rehab", "Rehab", "Rehab", "Stroke unit", "Stroke unit"]
    for page in (acute, rehab, outreach):
        page.goto(home)
        expect(page.locator(".sessions td small")).to_have_text(wards)
        expect(page.locator(".since .tag")).to_have_text(["Worsened", "Improved"])
    charts_drawn(outreach)
    expect(outreach.locator(".plot .scatterlayer .point")).to_have_count(5)
    for words in (*wards, "Too unwell"):
        expect(outreach.locator(".plot")).to_contain_text(words)


@pytest.mark.once
def test_the_pages_of_a_ward_are_accessible_and_the_board_narrows(open_browser, transactional_db):
    prepare()
    page = open_browser(User.objects.get(), viewport=TABLET_LANDSCAPE)
    page.goto("/")
    picture_for_docs(page, "board")
    page.get_by_label("Name or record number").fill("walter wors")
    expect(page.locator(".board tbody th a:visible")).to_have_text(["WORSENING, Walter"])

    patient = Patient.objects.get(record_number="SIM-00001")
    home, session = patient.get_absolute_url(), patient.sessions.order_by("time")[3]
    test = session.tests.get(current__task="cancellation").get_absolute_url()
    with_charts = {
        "trend": home,
        "result": test,
        "compare": f"{home}compare/",
        "": session.get_absolute_url(),
    }
    for name, address in with_charts.items():
        page.goto(address)
        charts_drawn(page)
        check_accessible(page)
        if name:
            chart = page.locator(".chart").first.bounding_box()
            height = chart["y"] + chart["height"] + 12
            picture_for_docs(
                page, name, full_page=True, clip={"x": 0, "y": 0, "width": 1180, "height": height}
            )
    page.set_viewport_size(PHONE)
    page.goto(test)
    page.get_by_text("Actions", exact=True).tap()
    expect(page.locator(".menu[open] > div")).to_be_in_viewport(ratio=1)
    forms = [home + name for name in ("edit/", "stays/", "merge/", "not-testable/")]
    forms += [f"{test}move/", f"{test}strike-out/", f"/sessions/{session.id}/correct/"]
    summary = f"/wards/{Ward.objects.first().id}/summary/"
    for address in ("/", home, summary, "/patients/", "/patients/take-over/", *forms):
        page.goto(address)
        check_accessible(page)


@pytest.fixture
def crowded(clinician):
    """As much as a report can hold: long names, every task, cautions and the longest comment."""
    patient = clinic.make_patient(
        clinician, family_name="Featherstonehaugh-" * 5, lesion_side="both"
    )
    for ago, missed, medium in ((20, 7, "paper"), (10, 6, "screen"), (1, -5, "paper")):
        hits = clinic.hits(missed)
        hit = tuple(found and y > 40 for found, y in zip(hits.hit, hits.y, strict=True))
        hits = replace(hits, hit=hit, false_alarms=(Point(9, 9),))
        session = Session(time=clinic.days_ago(ago), cueing="given" if ago > 1 else "none")
        for responses in (hits, clinic.bisection(0.5 - missed / 20), clinic.hits(0)):
            clinic.make_test(clinician, patient, responses, session=session, medium=medium)
    for task in ("auditory", "tactile", "perimetry"):
        clinic.make_test(clinician, patient, ago=15, task=task)
    add_comment(clinician, patient.id, ("Needs cueing.\n" * 60)[: Comment.LONGEST], None)
    return patient


@pytest.mark.once
def test_the_report_prints_on_one_page_and_copies_as_text(open_browser, clinician, crowded):
    page = open_browser(clinician, permissions=["clipboard-read", "clipboard-write"])
    page.goto(f"{crowded.get_absolute_url()}report/")
    assert charts_drawn(page) == 3
    check_accessible(page)
    for paper in ("A4", "Letter"):
        (sheet,) = pypdfium2.PdfDocument(page.pdf(format=paper))
        words = sheet.get_textpage().get_text_range()
        for part in ("FEATHERSTONEHAUGH", "right neglect", "Missed", "Needs cueing", "medical"):
            assert part in words
        grey = sheet.render(scale=1.5, grayscale=True).to_numpy()
        assert np.mean(grey > 200) > 0.8, "mostly white, for a ward's printer"
    add_comment(clinician, crowded.id, "Written meanwhile", crowded.comments.get().id)
    page.get_by_text("Change the comment").click()
    press(page, "Save the comment")
    expect(page.locator(".errors")).to_contain_text("Written meanwhile")
    press(page, "Copy as text for the notes")
    expect(page.locator("#copied")).to_contain_text("Copied")
    copied = page.evaluate("navigator.clipboard.readText()")
    assert f"record number {crowded.record_number}" in copied
    assert "Changed side" in copied
    assert "&" not in copied
