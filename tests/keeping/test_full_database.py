import json
import uuid
from contextlib import contextmanager

import pytest
from django.db import connection
from django.urls import reverse

from neglectweb.assessments.models import Session, Test
from neglectweb.printing.forms import Form
from neglectweb.sheets.generated import sheet_for
from tests.keeping.writers import form_fields

# SQLite is really full at its limit. For PostgreSQL, a trigger raises the error of a full disk.
FILL = {
    "sqlite": ["VACUUM", "PRAGMA max_page_count = 1"],
    "postgresql": [
        "CREATE FUNCTION no_room() RETURNS trigger LANGUAGE plpgsql AS "
        "'BEGIN RAISE disk_full; END'",
        "CREATE TRIGGER no_room BEFORE INSERT ON assessments_revision EXECUTE FUNCTION no_room()",
    ],
}
CLEAR = {"sqlite": "PRAGMA max_page_count = 1000000", "postgresql": "DROP FUNCTION no_room CASCADE"}


@contextmanager
def full_database():
    for statement in FILL[connection.vendor]:
        connection.cursor().execute(statement)
    try:
        yield
    finally:
        connection.cursor().execute(CLEAR[connection.vendor])


@pytest.mark.django_db(transaction=True)
def test_a_full_database_stores_nothing_and_the_entry_can_be_sent_again(signed_in, patient):
    address = reverse("bedside:enter", args=[patient.id, sheet_for(Form("letters", 1)).id])
    note = '<"&>' + "字" * 1900  # more than a page of the database holds
    fields = {"key": uuid.uuid4(), "marks": json.dumps({"items": [1] * 60}), "note": note}
    signed_in.raise_request_exception = False
    with full_database():
        page = signed_in.post(address, fields)
    assert page.status_code == 503
    assert "The database is down or full" in page.text
    assert not Session.objects.exists()

    for _ in range(2):
        assert signed_in.post(address, form_fields(page.text)).status_code == 302
    assert Test.objects.get().session.note == note
