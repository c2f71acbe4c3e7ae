"""Tests and sessions follow their patient: whoever may see the patient may see them."""

from collections.abc import Iterable
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Request
from neglectweb.assessments.models import Session, Status, Test
from neglectweb.patients.access import open_patient
from neglectweb.patients.models import Patient


def counted_tests(patients: Iterable[Patient]) -> QuerySet[Test]:
    """The tests, oldest first, of patients who came from `patients.access`; none struck out."""
    return (
        Test.objects.filter(session__patient__in=patients)
        .exclude(current__status=Status.STRUCK_OUT)
        .select_related("session", "current")
        .order_by("session__time", "session_id", "-current__task", "current__created")
    )


def open_test(user: User, test_id: UUID, what: str) -> Test:
    """The test for a page, with the read audited. Its patient is `test.session.patient`."""
    test = get_object_or_404(Test.objects.select_related("session", "current"), pk=test_id)
    test.session.patient = open_patient(user, test.session.patient_id, what, test.id)
    return test


def open_session(user: User, session_id: UUID, what: str) -> Session:
    session = get_object_or_404(Session, pk=session_id)
    session.patient = open_patient(user, session.patient_id, what, session.id)
    return session


def session_to_join(request: Request, patient: Patient) -> Session | None:
    """The session that `?session=` names, when a test is being added to one."""
    if not (text := request.GET.get("session")):
        return None
    try:
        return get_object_or_404(patient.sessions, pk=UUID(text))
    except ValueError:
        raise Http404 from None
