"""Staff, patients and tests for the tests, made through the site's own writes."""

import itertools
import uuid
from datetime import date, timedelta

from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Session
from neglectweb.assessments.writes import Entry, save_test
from neglectweb.patients.models import Ward
from neglectweb.patients.writes import Details, add_patient
from neglectweb.responses import BisectionResponses, HitResponses

PASSWORD = "correct horse battery"
numbers = itertools.count(1)


def days_ago(days):
    return timezone.now().replace(second=0, microsecond=0) - timedelta(days=days)


def make_ward(name="Stroke unit"):
    return Ward.objects.get_or_create(name=name)[0]


def make_user(username, *wards, **fields):
    user = User(username=username, name=username.title(), **fields)
    user.set_password(PASSWORD)
    user.save()
    user.wards.set(wards)
    return user


def make_patient(user, ward=None, admitted=30, **details):
    usual = {
        "record_number": f"R{next(numbers):05}",
        "family_name": "Okafor",
        "given_name": "Ada",
        "birth_date": date(1950, 3, 4),
    }
    ward = ward or user.wards.first()
    return add_patient(user, Details(**usual | details), ward, days_ago(admitted))


def hits(missed_columns=4):
    """60 targets in 12 columns, with the leftmost columns missed (negative: the rightmost)."""
    cells = [(column, row) for column in range(12) for row in range(5)]
    return HitResponses(
        x=tuple(20.0 * column for column, _ in cells),
        y=tuple(35.0 * row for _, row in cells),
        hit=tuple(missed_columns <= column < 12 + missed_columns for column, _ in cells),
    )


def bisection(left_weight=0.2):
    """The 32-line protocol, marked by someone who gives the left end this weight."""
    lines = list(itertools.product((-40.0, -80.0), (40.0, 80.0))) * 8
    return BisectionResponses(
        left=tuple(left for left, _ in lines),
        right=tuple(right for _, right in lines),
        mark=tuple(
            left_weight * left + (1 - left_weight) * right + i * 3 % 5 - 2
            for i, (left, right) in enumerate(lines)
        ),
    )


def make_test(user, patient, responses=None, ago=1, session=None, **entry):
    if "not_testable" not in entry:
        responses = responses or hits()
    task = "bisection" if isinstance(responses, BisectionResponses) else "cancellation"
    session = session or Session(time=days_ago(ago), examiner=str(user))
    entry = Entry(**{"task": task, "responses": responses} | entry)
    return save_test(user, patient.id, session, entry, uuid.uuid4())
