from playwright.sync_api import expect

from neglectweb.patients.models import Patient
from tests import clinic
from tests.browser.driving import check_accessible, press


def test_an_administrator_without_a_ward_erases_a_patient(open_browser, clinician, patient):
    clinic.make_test(clinician, patient)
    page = open_browser(clinic.make_user("adam", role="administrator"))
    page.goto("/administration/")
    press(page, "Erase a patient")
    page.get_by_label("Record number").fill(patient.record_number)
    page.get_by_label("Date of birth").fill("1950-03-04")
    check_accessible(page)
    press(page, "Find the patient")
    expect(page.get_by_text("OKAFOR, Ada")).to_be_visible()
    press(page, "Erase the patient")
    expect(page.get_by_text("Tick this to erase")).to_be_visible()
    check_accessible(page)
    page.get_by_label("The law requires this").check()
    press(page, "Erase the patient")
    expect(page.get_by_text("The patient is erased")).to_be_visible()
    assert not Patient.objects.exists()
