import uuid
from dataclasses import replace

import pytest

from neglectweb.assessments.models import Revision, Test
from neglectweb.responses import BisectionResponses, HitResponses, Point
from tests import clinic

ROWS = "\n".join(f"{10 * i}\t{i % 3}\t{int(i > 5)}" for i in range(14))


def typed(**changes):
    usual = {"task": "cancellation", "medium": "paper", "y_runs": "down", "rows": ROWS}
    return usual | {"key": uuid.uuid4()} | changes


def check_and_save(client, address, data):
    fingerprint = client.post(address, data).context["form"].fingerprint()
    return client.post(address, data | {"checked": fingerprint}, follow=True)


def test_rows_are_shown_before_they_are_saved(signed_in, patient):
    address = f"/patients/{patient.id}/type/"
    preview = signed_in.post(address, typed())
    assert "left neglect" in preview.text
    stale = {
        "checked": preview.context["form"].fingerprint(),
        "rows": ROWS.replace("\t0\n", "\t1\n", 1),
    }
    assert signed_in.post(address, typed(**stale)).status_code == 200
    assert not Test.objects.exists()
    assert "Found 8 of 14 targets" in check_and_save(signed_in, address, typed()).text
    assert Test.objects.get().session.examiner == "Carla"


@pytest.mark.parametrize(
    ("task", "rows", "named"),
    [
        ("cancellation", ROWS.replace("20\t2\t0", "20\t2\tmaybe"), ["Row 3", "maybe"]),
        ("cancellation", "\n" + ROWS.replace("20\t", "2O\t", 1), ["Row 4", "2O"]),
        ("cancellation", "1,1\n2,0\n3,1", ["10"]),
        ("bisection", "-40,40,2\n-40,40,55", ["Row 2", "55"]),
        ("bisection", "x,y,hit\n" + ROWS.replace("\t", ","), ["another kind of test"]),
    ],
)
def test_a_bad_row_is_named_and_the_form_keeps_what_was_typed(
    signed_in, patient, task, rows, named
):
    page = signed_in.post(
        f"/patients/{patient.id}/type/", typed(task=task, rows=rows, note="Tired")
    )
    errors = str(page.context["form"].errors)
    assert all(words in errors for words in named), errors
    assert rows in page.text
    assert "Tired" in page.text


@pytest.mark.parametrize(
    "responses",
    [
        replace(clinic.hits(), false_alarms=(Point(5, 5),), y_up=True),
        HitResponses(tuple(i / 3 for i in range(12)), (True, False) * 6),
        BisectionResponses((-40.5, -80, -40), (40, 40, 80), (1.125, None, 20)),
    ],
)
def test_retyping_without_a_change_loses_nothing(signed_in, clinician, patient, responses):
    test = clinic.make_test(clinician, patient, responses)
    address = f"/tests/{test.id}/retype/"
    data = signed_in.get(address).context["form"].initial | {"reason": "Checked"}
    check_and_save(signed_in, address, data)
    assert Revision.objects.get(number=2).responses == responses


def test_not_testable_has_a_reason_and_no_score(signed_in, patient):
    address, data = f"/patients/{patient.id}/not-testable/", typed()
    assert "Choose a reason" in signed_in.post(address, data).text
    assert "Say what" in signed_in.post(address, data | {"why": "Another reason"}).text
    assert "Too drowsy" in signed_in.post(address, data | {"why": "Too drowsy"}, follow=True).text
    stored = Revision.objects.get()
    assert (stored.result, stored.severity, stored.verdict) == (None, None, "")


@pytest.mark.parametrize(("number", "stopped"), [("Z9", True), (None, False)])
def test_rows_that_name_another_patient_are_stopped(signed_in, patient, number, stopped):
    number = number or patient.record_number
    rows = "\n".join(["record number\tx\ty\thit", *(f"{number}\t{r}" for r in ROWS.split("\n"))])
    page = signed_in.post(f"/patients/{patient.id}/type/", typed(rows=rows))
    assert ("name another patient" in page.text, "chart" in page.context) == (stopped, not stopped)
