from dataclasses import replace
from datetime import date

import pytest
from django.core.exceptions import PermissionDenied, ValidationError
from django.http import Http404

from neglectweb.accounts.models import Role
from neglectweb.audit.models import Entry
from neglectweb.patients import stays
from neglectweb.patients.access import lock_patient, search_patients, visible_patients
from neglectweb.patients.models import Patient
from neglectweb.patients.writes import Details, edit_patient
from tests import clinic


def form(ward, **changes):
    usual = {"record_number": "007", "family_name": "Núñez", "given_name": "José"}
    return usual | {"birth_date": "1948-03-04", "ward": ward.pk} | changes


def test_a_patient_is_added_as_typed(signed_in, ward):
    page = signed_in.post("/patients/add/", form(ward), follow=True)
    patient = Patient.objects.get()
    assert (patient.record_number, patient.birth_date) == ("007", date(1948, 3, 4))
    assert "NÚÑEZ, José" in page.text
    assert "4 March 1948" in page.text


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"birth_date": "03/04/1948"}, "Enter a valid date"),
        ({"birth_date": "2999-01-01"}, "in the future"),
        ({"onset_date": "1940-01-01"}, "before the date of birth"),
        ({"family_name": " "}, "required"),
    ],
)
def test_bad_details_are_refused_and_kept(signed_in, ward, changes, message):
    page = signed_in.post("/patients/add/", form(ward, **changes))
    assert message in page.text
    assert 'value="José"' in page.text
    assert not Patient.objects.exists()


@pytest.mark.parametrize("text", ["nunez", "JOSE Núñ", "Núñez, José", "007", "o'neill", "neill"])
def test_search_ignores_case_accents_and_order(clinician, text):
    clinic.make_patient(clinician)
    details = {"family_name": "Núñez-O’Neill", "given_name": "José", "record_number": "007"}
    patient = clinic.make_patient(clinician, **details)
    assert list(search_patients(clinician, text)) == [patient]


@pytest.mark.parametrize("text", ["", "%", "_", "' OR 1=1 --", "\0"])
def test_search_text_stays_text(signed_in, patient, text):
    assert signed_in.post("/patients/", {"text": text}).context["found"] == []


def test_access_follows_the_patient_and_stays_with_the_former_ward(clinician, outsider, patient):
    assert not visible_patients(outsider).exists()
    assert not search_patients(outsider, patient.record_number).exists()
    with pytest.raises(Http404):
        lock_patient(outsider, patient.id)
    stays.transfer(clinician, patient.id, outsider.wards.get(), clinic.days_ago(1))
    assert list(visible_patients(outsider)) == list(visible_patients(clinician)) == [patient]


def test_read_only_staff_cannot_write(ward, patient):
    with pytest.raises(PermissionDenied):
        lock_patient(clinic.make_user("rita", ward, role=Role.READER), patient.id)


def test_two_edits_cannot_cross_and_the_old_values_are_kept(clinician, patient):
    details = Details(patient.record_number, "Okafor", "Adaeze", patient.birth_date)
    edit_patient(clinician, patient.id, details, patient.version)
    with pytest.raises(ValidationError, match="Someone else"):
        edit_patient(clinician, patient.id, replace(details, given_name="Ida"), patient.version)
    assert Patient.objects.get().given_name == "Adaeze"
    assert patient.amendments.get().detail == "They were: given name Ada."
    assert not Entry.objects.filter(what__contains="Ada").exists()
