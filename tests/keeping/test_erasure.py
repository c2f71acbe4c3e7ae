import json
from datetime import date
from pathlib import Path

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.urls import reverse

from neglectweb.assessments.models import Session, Test
from neglectweb.assessments.revisions import move_test
from neglectweb.audit.models import Entry
from neglectweb.common.models import StoredFile
from neglectweb.keeping import erasure
from neglectweb.patients.models import Patient
from neglectweb.transfer import uploads
from tests import clinic
from tests.keeping import hospital

NAME, NUMBER, BORN = "Quillfeather", "ZX90417", "1947-11-23"
PAGE = "/administration/erase/"


@pytest.fixture
def administrator(db):
    return clinic.make_user("adam", role="administrator")


@pytest.fixture
def leaving(clinician):
    details = {"family_name": NAME, "record_number": NUMBER, "birth_date": date.fromisoformat(BORN)}
    return clinic.make_patient(clinician, **details)


def traces(data):
    text = json.dumps(data, default=str)
    return [detail for detail in (NAME, NUMBER, BORN) if detail.lower() in text.lower()]


def import_tests(folder, *tests):
    rows = [
        f"{patient.record_number},{clinic.days_ago(ago):%Y-%m-%d},{x},{int(x > 3)}"
        for patient, ago in tests
        for x in range(12)
    ]
    (path := folder / f"{NAME}.csv").write_text("\n".join(["record number,date,x,hit", *rows]))
    hospital.run("import", path, "--user", "carla")


@pytest.mark.django_db(transaction=True)
def test_nothing_of_the_patient_is_left_and_others_keep_their_tests(
    client, administrator, clinician, patient, leaving, tmp_path
):
    hospital.fill_record(clinician, leaving, f"About {NAME}")
    hospital.fill_record(clinician, patient, "About someone else")
    import_tests(tmp_path, (leaving, 5), (patient, 5))
    import_tests(tmp_path, (leaving, 5), (patient, 6))  # here the first is skipped as a repeat
    uploads.keep(clinician, [("many.csv", NUMBER.encode())])
    arrived = clinic.make_test(clinician, patient, ago=7)
    move_test(clinician, arrived.id, leaving.id, f"This was {NAME}'s")
    photograph = StoredFile(name="sheet.jpg", media_type="image/jpeg", data=b"picture")
    departed = clinic.make_test(clinician, leaving, ago=8, source=photograph)
    move_test(clinician, departed.id, patient.id, f"Filed under {NAME} by mistake")
    others = Test.objects.filter(session__patient=patient).order_by("pk")
    before = list(others.values_list("pk", "current", "current__result_json"))
    assert len(before) == 6
    assert traces(hospital.every_row()) == [NAME, NUMBER, BORN]

    client.force_login(administrator)
    answers = {"record_number": NUMBER, "birth_date": BORN, "shown": leaving.id, "certain": "on"}
    done = client.post(PAGE, answers, follow=True).text

    assert "The patient is erased" in done
    assert "may remain" not in done
    rows = hospital.every_row()
    assert [(model, row) for model in rows for row in rows[model] if traces(row)] == []
    assert str(leaving.id) not in str(rows | {"audit.entry": []})
    if connection.vendor == "sqlite":
        path = Path(connection.settings_dict["NAME"])
        stored = b"".join(file.read_bytes() for file in path.parent.glob(f"{path.name}*"))
        assert b"About someone else" in stored
        assert traces(stored.decode("latin-1")) == []
    assert Patient.objects.count() == 2  # the other patient, and their merged duplicate
    assert not Session.objects.exclude(patient=patient).exists()
    assert Test.objects.count() == len(before)
    assert list(others.values_list("pk", "current", "current__result_json")) == before
    assert StoredFile.objects.exclude(data=b"").count() == 2  # the other patient's pictures
    assert departed.revisions.count() == 2
    entry = Entry.objects.filter(patient_id=leaving.id).latest("id")
    assert (entry.user, entry.what) == (administrator, "Erased the patient")

    client.force_login(clinician)
    first_revision = reverse("assessments:revision", args=[departed.id, 1])
    for address in (
        first_revision,
        patient.get_absolute_url(),
        *(t.get_absolute_url() for t in others),
    ):
        assert client.get(address).status_code == 200


def test_it_takes_both_details_and_a_confirmation(client, administrator, patient, leaving):
    client.force_login(administrator)
    right = {"record_number": NUMBER.lower(), "birth_date": BORN}
    sure = {"shown": leaving.id, "certain": "on"}
    for answers, said in (
        (right | sure | {"birth_date": "1947-11-24"}, "No patient has both"),
        (right | sure | {"birth_date": ""}, "No patient has both"),
        (right | sure | {"record_number": patient.record_number}, "No patient has both"),
        (right, NAME.upper()),
        (right | {"shown": leaving.id}, "Tick this"),
        (right | sure | {"shown": patient.id}, "Erase this patient for good?"),
    ):
        assert said in client.post(PAGE, answers).text
    assert Patient.objects.count() == 2


def test_only_an_administrator_erases(clinician, leaving):
    with pytest.raises(PermissionDenied):
        erasure.erase(clinician, leaving.id)
