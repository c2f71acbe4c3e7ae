import pytest
from django.db import DatabaseError, connection, transaction
from django.utils import timezone

from neglectweb.audit.models import Entry, Listed
from neglectweb.audit.trail import Action, entry
from neglectweb.patients.identity import merge
from tests import clinic

PAGE = "/administration/audit/"


def shown(response):
    return [entry.what for entry in response.context["entries"]]


@pytest.mark.parametrize(
    "statement",
    ["UPDATE audit_entry SET actor = ''", "DELETE FROM audit_entry", "DELETE FROM audit_listed"],
)
def test_the_database_refuses_to_change_the_trail(patient, statement):
    Listed.objects.create(list_id=patient.id, patient_id=patient.id)
    with pytest.raises(DatabaseError, match="not allowed"), transaction.atomic():
        connection.cursor().execute(statement)
    assert Entry.objects.get().actor == "Carla"


def test_the_trail_cannot_be_emptied(transactional_db, patient):
    with pytest.raises(DatabaseError, match=r"not allowed|syntax error"):  # SQLite has no TRUNCATE
        connection.cursor().execute("TRUNCATE audit_entry")
    assert Entry.objects.exists()


def test_search_by_record_number_shows_who_looked_and_no_record(office, signed_in, clinician):
    patient = clinic.make_patient(clinician, record_number="AB 007")
    clinic.make_patient(clinician)
    signed_in.get(patient.get_absolute_url())
    page = office.post(PAGE, {"record_number": "ab007"})
    found = [(e.actor, e.action, e.patient_id) for e in page.context["entries"]]
    assert found == [("Carla", "read", patient.id), ("Carla", "change", patient.id)]
    assert len(shown(office.get(PAGE, {"patient": patient.id, "kind": "change"}))) == 1
    assert "okafor" not in page.text.lower()
    assert patient.get_absolute_url() not in page.text
    assert shown(office.get(PAGE, {"patient": patient.id}))[0] == "Read the audit trail"
    by_reference = office.post(PAGE, {"record_number": patient.id})
    assert shown(by_reference)[-1] == "Added the patient to Stroke unit"
    assert "No patient has this number" in office.post(PAGE, {"record_number": "7"}).text


def test_search_by_patient_shows_who_saw_them_in_a_list(office, signed_in, clinician, patient):
    for _ in range(2):
        signed_in.get("/")
    later = clinic.make_patient(clinician, family_name="Zielinski")
    signed_in.get("/")
    signed_in.post("/patients/", {"text": "Zielinski"})

    def lists(of):
        return shown(office.get(PAGE, {"patient": of.id, "kind": "list"}))

    board = "Viewed the board of Stroke unit"
    assert lists(patient) == [board] * 3
    assert lists(later) == ["Searched for a patient", board]
    assert board in shown(office.get(PAGE, {"patient": later.id, "user": clinician.id}))
    assert Listed.objects.count() == 1 + 2 + 1


def test_either_number_of_a_merged_record_finds_both_histories(office, clinician, patient):
    duplicate = clinic.make_patient(clinician)
    merge(clinician, patient.id, duplicate.id, "The same person")
    for number in (patient.record_number, duplicate.record_number):
        entries = office.post(PAGE, {"record_number": number}).context["entries"]
        assert {entry.patient_id for entry in entries} == {patient.id, duplicate.id}


def test_namesakes_can_be_told_apart(office, clinician):
    namesake = clinic.make_user("c.other")
    namesake.name = clinician.name
    entry(namesake, Action.READ, "Looked").save()
    assert "Carla</a><small>c.other</small>" in office.get(PAGE).text


def test_pages_keep_their_search_and_neither_skip_nor_repeat(office, clinician, outsider):
    Entry.objects.bulk_create(
        entry(user, Action.READ, str(n)) for n in range(120) for user in (clinician, outsider)
    )
    page = office.post(PAGE, {"user": clinician.id})
    assert f'value="{clinician.id}" selected>Carla (carla)' in page.text
    found = shown(page)
    while older := page.context.get("older"):
        entry(clinician, Action.READ, "meanwhile").save()
        page = office.get(PAGE + older)
        found += shown(page)
    assert found == [str(n) for n in reversed(range(120))]


def test_search_by_day_and_kind(office, clinician):
    for days, action in (
        (9, Action.EXPORT),
        (5, Action.READ),
        (5, Action.EXPORT),
        (4, Action.READ),
    ):
        Entry(time=clinic.days_ago(days), actor="Carla", action=action, what=f"{days} ago").save()

    def until(days, **more):
        return shown(office.post(PAGE, {"day": timezone.localdate(clinic.days_ago(days))} | more))

    assert until(5) == ["5 ago", "5 ago", "9 ago"]
    assert until(1, kind="export") == ["5 ago", "9 ago"]
    assert until(10) == []


@pytest.mark.parametrize("query", [{"before": 10**30}, {"patient": "x"}, {"user": "x"}, {"day": 1}])
def test_a_mangled_address_does_not_crash_the_page(office, query):
    assert office.get(PAGE, query).status_code == 200
