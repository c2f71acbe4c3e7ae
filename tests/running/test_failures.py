import logging
import re
from contextlib import contextmanager

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import OperationalError, connection, transaction
from django.test import Client

from neglectweb.accounts import sessions
from neglectweb.assessments import models
from neglectweb.patients import views
from neglectweb.patients.models import Patient
from neglectweb.running import logs
from tests.signing_in import sign_in
from tests.sites import hidden_fields

ROWS = "\n".join(f"{x},{x % 7},{int(x > 90)}" for x in range(400))


@contextmanager
def down():
    connection.close()
    name = connection.settings_dict["NAME"]
    connection.settings_dict["NAME"] = "/no/such/database"
    try:
        yield
    finally:
        connection.settings_dict["NAME"] = name


@contextmanager
def full():
    """SQLite is given no room to grow. PostgreSQL raises its own error for a full disk."""
    if connection.vendor == "sqlite":
        start, end = ["VACUUM", "PRAGMA max_page_count = 1"], "PRAGMA max_page_count = 1000000"
    else:
        start = [
            "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS "
            "'BEGIN RAISE disk_full; END'",
            "CREATE TRIGGER t BEFORE INSERT ON assessments_revision EXECUTE FUNCTION no_room()",
        ]
        end = "DROP FUNCTION no_room CASCADE"
    for statement in start:
        connection.cursor().execute(statement)
    try:
        yield
    finally:
        connection.cursor().execute(end)


@pytest.fixture
def browser(transactional_db, clinician):
    client = Client(raise_request_exception=False, enforce_csrf_checks=True)
    client.force_login(clinician)
    return client


@pytest.fixture
def log(caplog):
    caplog.handler.setFormatter(logs.Formatter())
    return caplog


@pytest.mark.parametrize("trouble", [down, full])
def test_an_entry_that_the_database_could_not_take_can_be_sent_again(browser, patient, trouble):
    address = f"/patients/{patient.id}/type/"
    typed = {"task": "cancellation", "medium": "paper", "y_runs": "down", "rows": ROWS}
    typed |= {"note": 'Said "<no>" & stopped'} | hidden_fields(browser.get(address))
    typed |= hidden_fields(browser.post(address, typed))
    with trouble():
        page = browser.post(address, typed)
    assert page.status_code == 503
    assert "The database is down or full" in page.text
    assert "no-store" in page["Cache-Control"]
    assert not models.Test.objects.exists()
    for _ in range(2):
        assert browser.post(address, hidden_fields(page)).status_code == 302
    test = models.Test.objects.get()
    assert (len(test.current.responses.x), test.session.note) == (400, typed["note"])


def test_other_pages_say_so_too_and_hand_back_no_password(browser):
    visitor = Client(raise_request_exception=False)
    with down():
        pages = [
            browser.get("/"),
            visitor.get("/sign-in/"),
            visitor.get("/no-such-page/"),
            sign_in(visitor),
            browser.post("/import/", {"a": "b", "files": SimpleUploadedFile("a.csv", b"1")}),
        ]
        assert browser.get("/healthz").status_code == 503
    assert {page.status_code for page in pages} == {503}
    assert all("down or full" in page.text and not hidden_fields(page) for page in pages)
    assert browser.get("/healthz").status_code == browser.get("/").status_code == 200


def test_a_sign_in_that_cannot_be_stored_is_not_blamed_on_the_request(browser, monkeypatch):
    monkeypatch.setattr(sessions, "CLOCK_STEP", 0)

    def refuse_writes(execute, sql, *more):
        if sql.startswith("UPDATE"):
            raise OperationalError
        return execute(sql, *more)

    with connection.execute_wrapper(refuse_writes):
        assert browser.get("/").status_code == 503


def test_the_log_names_the_fault_and_not_the_patient(signed_in, patient, monkeypatch, log):
    def clash(*_):
        try:
            raise ValueError(patient.family_name)
        except ValueError:
            Patient.objects.create(record_number=patient.record_number)

    monkeypatch.setattr(views, "open_patient", clash)
    signed_in.raise_request_exception = False
    with transaction.atomic():
        page = signed_in.get(f"/patients/{patient.id}/edit/?name=Okafor")
        transaction.set_rollback(True)
    assert (page.status_code, "Something went wrong" in page.text) == (500, True)
    with log.at_level(logging.WARNING, "django.request"):
        signed_in.get("/patients/Okafor/")
    assert "500 GET /patients/<uuid:patient_id>/edit/" in log.text
    assert all(word in log.text for word in ("in clash", "ValueError", "IntegrityError", "404 GET"))
    assert not re.search(f"(?i)Okafor|{patient.record_number}|{patient.id}", log.text)


def test_refusals_have_pages_of_their_own(signed_in, clinician):
    strict = Client(enforce_csrf_checks=True)
    pages = {
        "Page not found": signed_in.get("/no-such-page/"),
        "This is for administrators": signed_in.get("/administration/"),
        "out of date": sign_in(strict),
        "too much to send": signed_in.post("/patients/", {"text": ["a"] * 10_000}),
    }
    assert [page.status_code for page in pages.values()] == [404, 403, 403, 400]
    assert all(words in page.text for words, page in pages.items())
