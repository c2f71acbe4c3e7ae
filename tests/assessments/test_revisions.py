import uuid
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import UTC, datetime

import pytest
from django.core.exceptions import ValidationError
from django.db import IntegrityError, connection, transaction
from django.utils import timezone

from neglectweb.assessments import revisions
from neglectweb.assessments.access import counted_tests
from neglectweb.assessments.models import Revision, Session, Test
from neglectweb.assessments.writes import Entry, KeyAlreadyUsed, correct_test, save_test
from neglectweb.audit.models import Entry as AuditEntry
from neglectweb.common.models import SiteSettings
from neglectweb.printing.forms import Form
from neglectweb.responses import Tap
from neglectweb.sheets.generated import sheet_for
from tests import clinic


def save(user, patient, key, missed=4):
    entry = Entry("cancellation", clinic.hits(missed))
    return save_test(user, patient.id, Session(time=clinic.days_ago(1)), entry, key)


@pytest.mark.parametrize("responses", [clinic.hits(), clinic.bisection()])
def test_what_is_stored_comes_back_whole(clinician, patient, responses):
    clinic.make_test(clinician, patient, responses)
    stored = Revision.objects.get()
    assert (stored.responses, stored.result) == (responses, responses.score())
    assert stored.verdict == "left_neglect"


def test_the_sites_significance_level_decides_the_verdict(clinician, patient):
    x = tuple(float(i) for i in range(60))
    one_omission = clinic.HitResponses(x, tuple(i > 0 for i in range(60)))  # p = 2/60
    assert clinic.make_test(clinician, patient, one_omission).current.verdict == "left_neglect"
    SiteSettings(alpha=0.02).save()
    assert clinic.make_test(clinician, patient, one_omission).current.verdict == "no_bias_shown"


@pytest.mark.django_db(transaction=True)
def test_one_key_stores_one_test_even_when_sent_at_once(clinician, patient):
    key = uuid.uuid4()

    def send(_):
        try:
            return save(clinician, patient, key).id
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(send, range(4))) == {key}
    assert Test.objects.count() == Session.objects.count() == Revision.objects.count() == 1


def test_a_used_key_with_other_responses_is_not_silently_dropped(clinician, patient):
    key = save(clinician, patient, uuid.uuid4()).id
    with pytest.raises(KeyAlreadyUsed):
        save(clinician, patient, key, missed=5)


def test_a_test_cannot_join_another_patients_session(clinician, patient):
    other = clinic.make_test(clinician, clinic.make_patient(clinician))
    with pytest.raises(ValidationError, match="not this patient's"):
        clinic.make_test(clinician, patient, session=other.session)


def test_the_database_refuses_to_change_a_revision(clinician, patient):
    clinic.make_test(clinician, patient)
    with pytest.raises(IntegrityError, match="not allowed"), transaction.atomic():
        Revision.objects.update(verdict="right_neglect")


def test_a_test_and_its_audit_entry_are_stored_together(clinician, patient, monkeypatch):
    monkeypatch.setattr(AuditEntry, "save", lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        clinic.make_test(clinician, patient)
    assert not Session.objects.exists()


def test_a_correction_keeps_the_first_result_and_cannot_cross_another(
    signed_in, clinician, patient
):
    test = clinic.make_test(clinician, patient)
    for _ in range(2):  # the second is a double tap
        correct_test(clinician, test.id, Entry("cancellation", clinic.hits(-4)), "Upside down", 1)
    with pytest.raises(ValidationError, match="Upside down"):
        correct_test(clinician, test.id, Entry("cancellation", clinic.hits(2)), "Miscounted", 1)
    verdicts = test.revisions.order_by("number").values_list("verdict", flat=True)
    assert list(verdicts) == ["left_neglect", "right_neglect"]
    assert "no longer counts" in signed_in.get(f"/tests/{test.id}/revisions/1/").text


def test_striking_out_and_reinstating(signed_in, clinician, patient):
    test = clinic.make_test(clinician, patient)
    assert "Give a reason" in signed_in.post(f"/tests/{test.id}/strike-out/", {"seen": 1}).text
    signed_in.post(f"/tests/{test.id}/strike-out/", {"seen": 1, "reason": "Was cued"})
    assert not counted_tests([patient]).exists()
    assert "Was cued" in signed_in.get(patient.get_absolute_url()).text
    signed_in.post(f"/tests/{test.id}/reinstate/", {"seen": 2, "reason": "Was not"})
    assert counted_tests([patient]).get().current.verdict == "left_neglect"


def test_another_date_of_birth_is_a_warning_for_a_merge_and_not_for_a_move(
    signed_in, clinician, patient
):
    test = clinic.make_test(clinician, patient)
    other = clinic.make_patient(clinician, birth_date=patient.birth_date.replace(year=1940))
    data = {"record_number": other.record_number, "reason": "Mixed up"}
    assert "birth differ" in signed_in.post(f"/patients/{patient.id}/merge/", data).text
    assert "birth differ" not in signed_in.post(f"/tests/{test.id}/move/", data).text


def test_moved_tests_stay_together_and_leave_a_trace(signed_in, clinician, patient):
    first = clinic.make_test(clinician, patient)
    second = clinic.make_test(clinician, patient, clinic.bisection(), session=first.session)
    right = clinic.make_patient(clinician, family_name="Lind")
    data = {"record_number": right.record_number, "reason": "Wrong bed", "confirmed": right.id}
    for test in (first, second):
        page = signed_in.post(f"/tests/{test.id}/move/", data, follow=True).text
        assert "LIND" in page
        assert "OKAFOR" not in page
    assert not counted_tests([patient]).exists()
    assert right.sessions.get().tests.count() == 2
    assert "Wrong bed" in signed_in.get(patient.get_absolute_url()).text


def test_a_corrected_session_shows_its_former_date(signed_in, clinician, patient):
    test = clinic.make_test(clinician, patient)
    time = clinic.days_ago(6)
    data = {"time": f"{timezone.localtime(time):%Y-%m-%dT%H:%M}", "reason": "Entered late"}
    signed_in.post(f"/sessions/{test.session_id}/correct/", data | {"glasses": "not_worn"})
    assert Test.objects.get().session.time == time
    page = signed_in.get(test.get_absolute_url()).text
    assert "Then dated" in page
    assert "Needed but not worn" in page
    assert "Needed but not worn" not in signed_in.get(f"/tests/{test.id}/revisions/1/").text


def test_a_test_begun_before_its_session_was_corrected_joins_the_corrected_one(clinician, patient):
    former = clinic.make_test(clinician, patient).session
    corrected = Session(time=clinic.days_ago(6))
    revisions.correct_session(clinician, former, corrected, "Entered late")
    assert clinic.make_test(clinician, patient, session=former).session == corrected


def test_a_session_in_the_hour_that_the_clocks_repeat_can_be_corrected(
    signed_in, clinician, patient, settings
):
    settings.TIME_ZONE = "Europe/London"
    time = datetime(2025, 10, 26, 1, 30, 20, tzinfo=UTC)
    test = clinic.make_test(clinician, patient, session=Session(time=time))
    address = f"/sessions/{test.session_id}/correct/"
    data = {"time": "2025-10-26T01:30", "reason": "Forgot"}
    assert "Nothing has been changed" in signed_in.post(address, data).text
    assert signed_in.post(address, data | {"hand": "left"}).status_code == 302
    assert Test.objects.get().session.time == time


def test_a_moved_test_keeps_its_conditions_beside_a_session_of_the_same_minute(clinician, patient):
    other = clinic.make_test(clinician, clinic.make_patient(clinician)).session
    test = clinic.make_test(clinician, patient, session=Session(time=other.time, cueing="given"))
    revisions.move_test(clinician, test.id, other.patient_id, "Wrong bed")
    assert Test.objects.get(pk=test.id).session.cueing == "given"


def test_a_used_key_with_another_task_is_not_silently_dropped(clinician, patient):
    test = clinic.make_test(clinician, patient, not_testable="Declined")
    entry = Entry("bisection", not_testable="Declined")
    with pytest.raises(KeyAlreadyUsed):
        save_test(clinician, patient.id, test.session, entry, test.id)


def test_a_correction_does_not_reinstate(clinician, patient):
    test = clinic.make_test(clinician, patient)
    revisions.strike_out(clinician, test.id, "Was cued", 1)
    with pytest.raises(ValidationError, match="struck out"):
        correct_test(clinician, test.id, Entry("cancellation", clinic.hits(2)), "Miscounted", 2)


def test_retyping_keeps_the_sheet_and_drops_taps_that_it_contradicts(signed_in, clinician, patient):
    sheet = sheet_for(Form("letters", 1))
    tapped = replace(clinic.hits(), taps=(Tap(900, 220, 0),), tap_radius=9)
    test = clinic.make_test(clinician, patient, tapped, sheet=sheet, medium="screen")
    address = f"/tests/{test.id}/retype/"
    data = signed_in.get(address).context["form"].initial | {"reason": "The tap was not taken"}
    data["rows"] = data["rows"].replace("\n0, 0, 0", "\n0, 0, 1")
    data["checked"] = signed_in.post(address, data).context["form"].fingerprint()
    signed_in.post(address, data)
    now = Test.objects.get().current
    assert (now.result.hits, now.sheet, now.result.search) == (41, sheet, None)
