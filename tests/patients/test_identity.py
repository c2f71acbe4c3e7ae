from datetime import date

import pytest
from django.core.exceptions import ValidationError

from neglectweb.audit.models import Entry
from neglectweb.patients import identity, stays
from neglectweb.patients.access import search_patients, visible_patients
from neglectweb.patients.models import Patient
from neglectweb.photographs.models import Photograph
from tests import clinic
from tests.clinic import days_ago


def add(client, ward, **changes):
    usual = {"record_number": "NEW", "family_name": "Okafor", "given_name": "Ada"}
    usual |= {"birth_date": "1950-03-04", "ward": ward.pk}
    return client.post("/patients/add/", usual | changes)


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"family_name": "Okaffor", "given_name": "A"},
        {"family_name": "Ada", "given_name": "Okafor"},
        {"birth_date": "1950-04-03", "given_name": "Adaeze"},
        {"birth_date": "1960-03-04"},
    ],
)
def test_a_likely_duplicate_is_pointed_out_and_can_be_overruled(signed_in, ward, patient, changes):
    assert patient.get_absolute_url() in add(signed_in, ward, **changes).text
    assert add(signed_in, ward, different="on", **changes).status_code == 302


def test_a_shared_birthday_alone_is_no_duplicate(signed_in, ward, patient):
    assert add(signed_in, ward, family_name="Lind", given_name="Per").status_code == 302


@pytest.mark.parametrize("changes", [{}, {"record_number": " xq 481516", "family_name": "Lind"}])
def test_another_wards_patient_is_not_disclosed(signed_in, ward, outsider, changes):
    number = "XQ481516"  # too long to turn up by chance in a page's random tokens
    hidden = clinic.make_patient(outsider, record_number=number)
    page = add(signed_in, ward, **changes).text
    assert "take over the patient" in page
    assert not any(secret in page for secret in (str(hidden.id), number, "Cardiology", "OKAFOR"))
    assert Patient.objects.count() == 1


def test_taking_over_needs_both_details_and_is_audited(outsider, patient):
    ward, number, born = outsider.wards.get(), patient.record_number, patient.birth_date
    for wrong in ((number, date(1950, 4, 3)), ("R", born)):
        with pytest.raises(ValidationError, match="No patient has both"):
            identity.take_over(outsider, *wrong, ward, days_ago(1), "Arrived")
    assert not visible_patients(outsider).exists()
    identity.take_over(outsider, number, born, ward, days_ago(1), "Arrived at night")
    assert visible_patients(outsider).get().current_stay.ward == ward
    assert patient.amendments.get().reason == "Arrived at night"
    trail = list(Entry.objects.filter(user=outsider).order_by("id").values_list("what", flat=True))
    assert trail[:2] == [identity.FAILED] * 2
    assert trail[-1] == "Took over the patient"


def test_a_birth_date_cannot_be_found_by_guessing(outsider, patient):
    def guess(born):
        with pytest.raises(ValidationError) as refusal:
            identity.take_over(
                outsider, patient.record_number, born, outsider.wards.get(), days_ago(1), "?"
            )
        return refusal.value.message

    for day in range(10, 15):
        guess(date(1950, 3, day))
    assert "Too many tries" in guess(patient.birth_date)


def test_a_merge_keeps_every_test_stay_and_number(signed_in, clinician, outsider, patient):
    duplicate = clinic.make_patient(clinician, admitted=20, onset_date=date(2026, 1, 1))
    stays.transfer(clinician, duplicate.id, outsider.wards.get(), days_ago(10))
    tests = {clinic.make_test(clinician, one).id for one in (patient, duplicate)}
    address = f"/patients/{patient.id}/merge/"
    data = {"record_number": duplicate.record_number, "reason": "Registered twice"}
    assert "Is this the same person" in signed_in.post(address, data).text
    assert visible_patients(clinician).count() == 2
    signed_in.post(address, data | {"confirmed": duplicate.id})

    kept = visible_patients(clinician).get()
    assert (kept, kept.onset_date) == (patient, date(2026, 1, 1))
    assert set(kept.sessions.values_list("tests", flat=True)) == tests
    assert [stay.ward.name for stay in kept.stay_list] == ["Stroke unit", "Cardiology"]
    assert list(search_patients(outsider, duplicate.record_number)) == [patient]


def test_closing_the_duplicate_does_not_discharge_the_patient(clinician, ward, patient):
    duplicate = clinic.make_patient(clinician, admitted=20)
    stays.discharge(clinician, duplicate.id, days_ago(19))
    kept = identity.merge(clinician, patient.id, duplicate.id, "Twice")
    assert [(stay.ward, stay.end) for stay in kept.stay_list] == [(ward, None)]


def test_a_patient_of_another_ward_cannot_be_merged(signed_in, outsider, patient):
    hidden = clinic.make_patient(outsider)
    data = {"record_number": hidden.record_number, "reason": "?", "confirmed": hidden.id}
    assert "No patient of your wards" in signed_in.post(f"/patients/{patient.id}/merge/", data).text
    assert visible_patients(outsider).get() == hidden


@pytest.mark.parametrize("refused", [{"record_number": "MINE"}, {"onset_date": "1900-01-01"}])
def test_a_form_that_adds_no_one_cannot_confirm_a_birth_date(
    signed_in, clinician, ward, outsider, refused
):
    clinic.make_patient(outsider)
    clinic.make_patient(clinician, record_number="MINE", family_name="Lind", given_name="Bo")
    data = {"family_name": "Okafor", "given_name": "Ada", "birth_date": "1950-03-04"}
    data |= {"record_number": "NEW", "ward": ward.id}
    assert "that you cannot see" in signed_in.post("/patients/add/", data).text
    assert "that you cannot see" not in signed_in.post("/patients/add/", data | refused).text


def test_a_take_over_that_is_refused_for_its_time_is_audited(clinician, ward, outsider):
    theirs = clinic.make_patient(outsider)
    with pytest.raises(ValidationError, match="last move"):
        identity.take_over(
            clinician, theirs.record_number, theirs.birth_date, ward, clinic.days_ago(99), "Here"
        )
    assert Entry.objects.filter(user=clinician, patient_id=theirs.id).exists()


def test_a_merge_brings_along_what_is_waiting_to_be_saved(signed_in, clinician, patient):
    duplicate = clinic.make_patient(clinician)
    Photograph.objects.create(user=clinician, patient=duplicate)
    data = {"record_number": duplicate.record_number, "reason": "Same", "confirmed": duplicate.id}
    signed_in.post(f"/patients/{patient.id}/merge/", data)
    assert Photograph.objects.get().patient == patient
    again = signed_in.post(f"/patients/{patient.id}/merge/", data).text
    assert "already belongs" in again
    assert "Yes, merge" not in again
