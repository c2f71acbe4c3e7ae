from playwright.sync_api import expect

from neglectweb.assessments.models import Test
from neglectweb.patients.models import Patient
from tests.browser.driving import charts_drawn, check_accessible, press


def choose(page, file):
    page.get_by_label("File or files").set_input_files(file)
    press(page, "Continue")


def heading(page, text):
    expect(page.get_by_role("heading", level=1)).to_have_text(text)
    check_accessible(page)


def test_uploading_the_real_patient_vn16(page, patient, shared):
    page.goto(f"/patients/{patient.id}/upload/")
    heading(page, "Upload a file")
    choose(page, shared / "bisection" / "marks.csv")
    heading(page, "Pick the person")
    page.get_by_label("Which is this patient?").select_option("VN16")
    press(page, "Continue")
    charts_drawn(page)
    heading(page, "Check before saving")
    expect(page.locator(".plot")).to_contain_text("Patient's left")
    press(page, "Save")
    expect(page.get_by_role("heading", level=1)).to_have_text("Line bisection")
    expect(page.locator(".headline")).to_contain_text("left neglect", ignore_case=True)


def test_naming_columns_and_turning_the_map_over(page, patient):
    rows = "".join(f"{n % 5};{n // 5},5;{int(n > 9)}\n" for n in range(25))
    page.goto(f"/patients/{patient.id}/upload/")
    choose(page, {"name": "a.csv", "mimeType": "text/csv", "buffer": rows.encode()})
    heading(page, "What does each column hold?")
    for number, name in enumerate(("x", "y", "hit"), 1):
        page.get_by_label(f"Column {number}").select_option(name)
    press(page, "Continue")
    charts_drawn(page)
    bottom_and_top = "document.querySelector('.plot').layout.yaxis.range"
    bottom, top = page.evaluate(bottom_and_top)
    page.get_by_label("Upward").check()
    assert bottom > top
    assert page.evaluate(bottom_and_top)[0] < 0.5
    press(page, "Save")
    expect(page.locator(".cautions")).to_contain_text("lower neglect")


def test_marks_csv_as_72_patients_and_out_again(page, clinician, shared):
    clinician.may_export = True
    clinician.save()
    page.goto("/import/")
    choose(page, shared / "bisection" / "marks.csv")
    heading(page, "Where these tests belong")
    page.get_by_label("Date of testing").fill("2025-03-03")
    press(page, "Continue")
    charts_drawn(page)
    heading(page, "Check before importing")
    assert not Patient.objects.exists()
    press(page, "Import 72 tests")
    heading(page, "Imported")
    assert (Patient.objects.count(), Test.objects.count()) == (72, 72)

    page.goto("/export/")
    heading(page, "Export records")
    page.get_by_label("CSV of scores").check()
    with page.expect_download() as download:
        press(page, "Download")
    assert len(download.value.path().read_text().splitlines()) == 73
