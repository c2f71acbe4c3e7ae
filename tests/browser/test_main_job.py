"""From signing in to the trend, as a clinician does it."""

from playwright.sync_api import expect

from neglectweb.assessments.models import Test
from tests import clinic
from tests.browser.driving import charts_drawn, check_accessible, press


def other_way(page, name):
    page.get_by_text("Other ways").click()
    press(page, name)


def test_sign_in_add_a_patient_type_upload_transfer_and_see_the_trend(
    open_browser, clinician, shared
):
    clinic.make_ward("Rehabilitation")
    page = open_browser()
    page.goto("/")
    page.get_by_label("Username").fill(clinician.username)
    page.get_by_label("Password").fill(clinic.PASSWORD)
    press(page, "Sign in")

    press(page, "Add a patient")
    page.get_by_label("Record number").fill("007")
    page.get_by_label("Family name").fill("Lind")
    page.get_by_label("Date of birth").fill("1951-08-06")
    page.get_by_label("Admitted").fill(f"{clinic.days_ago(9):%Y-%m-%dT%H:%M}")
    check_accessible(page)
    press(page, "Add patient")
    expect(page.locator(".banner")).to_contain_text("6 August 1951")

    other_way(page, "Type or paste rows")
    rows = [f"{20 * (i // 3)}, {30 * (i % 3)}, {int(i >= 15)}" for i in range(30)]
    bad = "\n".join([*rows[:6], "40, 0, perhaps", *rows[7:]])
    page.get_by_label("Rows").fill(bad)
    press(page, "Check")
    expect(page.locator(".errors")).to_contain_text("Row 7")
    expect(page.locator(".errors")).to_be_focused()
    expect(page.get_by_label("Rows")).to_have_value(bad)
    check_accessible(page)
    page.get_by_label("Rows").fill("\n".join(rows))
    press(page, "Check")
    assert charts_drawn(page) == 1
    check_accessible(page)
    press(page, "Save")
    page.wait_for_url("**/tests/**")
    expect(page.locator(".headline")).to_have_text("Severe left neglect")
    assert charts_drawn(page) == 2
    check_accessible(page)

    press(page, "Patient’s trend")
    other_way(page, "Upload a file")
    page.locator("input[type=file]").set_input_files(shared / "bisection" / "marks.csv")
    press(page, "Continue")
    page.locator("select").select_option(label="VN16")
    press(page, "Continue")
    press(page, "Save")
    page.wait_for_url("**/tests/**")
    expect(page.locator(".headline")).to_have_text("Severe left neglect")
    assert charts_drawn(page) == 4
    check_accessible(page)

    press(page, "Patient’s trend")
    press(page, "Transfer")
    page.get_by_label("To ward").select_option(label="Rehabilitation")
    check_accessible(page)
    press(page, "Transfer")
    expect(page.locator(".banner")).to_contain_text("Rehabilitation")
    assert charts_drawn(page) == 1
    expect(page.locator(".plot .scatterlayer .point")).to_have_count(2)
    expect(page.locator(".plot")).to_contain_text("Stroke unit")
    expect(page.locator(".plot")).to_contain_text("Rehabilitation")

    page.locator(".plot .scatterlayer .point").first.click(force=True)
    page.wait_for_url(f"**{Test.objects.get(current__task='cancellation').get_absolute_url()}")


def test_a_user_of_another_ward_gets_nothing(open_browser, clinician, outsider, patient):
    test = clinic.make_test(clinician, patient)
    page = open_browser(outsider)
    for thing in (patient, test, test.session):
        assert page.goto(thing.get_absolute_url()).status == 404
        expect(page.locator("body")).not_to_contain_text("OKAFOR")
    page.goto("/")
    expect(page.locator("main")).to_contain_text("No one is on this ward")
    press(page, "Find a patient")
    page.get_by_label("Name or record number").fill(patient.record_number)
    press(page, "Search")
    expect(page.locator("main")).to_contain_text("No patient of your wards matches")
