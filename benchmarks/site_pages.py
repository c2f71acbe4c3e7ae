"""Runs inside a filled site, and lists the requests with which to time each of its pages."""

import json
import random
from collections.abc import Iterator
from datetime import timedelta
from typing import Any

from django.db import connection
from django.test import Client
from django.urls import URLPattern, URLResolver, get_resolver, reverse
from django.utils import timezone

from neglectweb.accounts.models import Role, User
from neglectweb.assessments.models import Test
from neglectweb.patients.models import Patient, Ward

NAMED = {
    "trends:board": "Ward board",
    "trends:summary": "Ward summary",
    "trends:patient": "Patient",
    "trends:compare": "Two sessions",
    "trends:report": "Report",
    "assessments:result": "Result",
    "bedside:enter": "Bedside entry",
    "administration:audit": "Audit trail",
}
SAMPLE = 24


def _routes(patterns: list[Any], prefix: str = "") -> Iterator[tuple[str, URLPattern]]:
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            inner = f"{pattern.namespace}:" if pattern.namespace else prefix
            yield from _routes(pattern.url_patterns, inner)
        else:
            yield f"{prefix}{pattern.name}", pattern


def _ids(user: User, patient: Patient, turn: int) -> dict[str, object]:
    tests = Test.objects.filter(session__patient=patient).order_by("session__time", "current__task")
    test = tests[turn % 10]
    return {
        "patient_id": patient.id,
        "session_id": test.session_id,
        "test_id": test.id,
        "sheet_id": test.current.sheet_id,
        "ward_id": Ward.objects.get(name="Acute stroke unit").id,
        "user_id": user.id,
        "number": 1,
    }


def print_plan() -> None:
    user = User.objects.create(username="timer", role=Role.ADMINISTRATOR, may_export=True)
    user.wards.set(Ward.objects.all())
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")  # as PostgreSQL does by itself on a site in use
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    former = Patient.objects.exclude(stays__end=None).order_by("record_number")
    patients = random.Random(1).sample(list(former), SAMPLE)
    samples = [_ids(user, patient, turn) for turn, patient in enumerate(patients)]

    pages: dict[str, list[tuple[str, dict[str, str] | None]]] = {}
    for name, route in _routes(get_resolver().url_patterns):
        wanted = route.pattern.converters.keys()
        if wanted <= samples[0].keys():
            paths = [reverse(name, kwargs={key: ids[key] for key in wanted}) for ids in samples]
            answers = [client.get(path) for path in paths[:2]]
            if all(a.status_code == 200 and "html" in a.get("Content-Type", "") for a in answers):
                pages[NAMED.get(name, name)] = [(path, None) for path in paths]
    today = timezone.localdate()
    year = f"?first={today - timedelta(days=365)}&last={today}"
    pages["Ward summary of a whole year"] = [(pages["Ward summary"][0][0] + year, None)]
    numbers = [patient.record_number for patient in patients]
    names = [f"{patient.given_name} {patient.family_name}" for patient in patients]
    texts = [text for three in zip(numbers, names, "abcdefgh", strict=False) for text in three]
    search, audit = reverse("patients:search"), reverse("administration:audit")
    pages["Search"] = [(search, {"text": text}) for text in (*texts, "nobody")]
    pages["Audit trail by patient"] = [(audit, {"record_number": number}) for number in numbers]
    pages["Audit trail by user"] = [(f"{audit}?user={user.id}", None)]
    session = client.session.session_key
    print(json.dumps({"session": session, "tests": Test.objects.count(), "pages": pages}))
