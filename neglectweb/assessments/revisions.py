"""Putting right a test that was filed wrongly. Each step adds a revision; nothing is lost."""

from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Session, Status, Step, Test
from neglectweb.assessments.writes import add_revision, check_unchanged, file_session, lock_test
from neglectweb.common.templatetags.pages import moment
from neglectweb.patients.access import lock_patient
from neglectweb.patients.writes import amend


@transaction.atomic
def strike_out(user: User, test_id: UUID, reason: str, seen: int) -> None:
    test = lock_test(user, test_id)
    if test.current.status != Status.STRUCK_OUT:
        check_unchanged(test, seen)
        add_revision(user, test, Step.STRUCK_OUT, reason, status=Status.STRUCK_OUT)


@transaction.atomic
def reinstate(user: User, test_id: UUID, reason: str, seen: int) -> None:
    test = lock_test(user, test_id)
    if test.current.status == Status.STRUCK_OUT:
        check_unchanged(test, seen)
        status = Status.NOT_TESTABLE if test.current.not_testable else Status.SCORED
        add_revision(user, test, Step.REINSTATED, reason, status=status)


@transaction.atomic
def move_test(user: User, test_id: UUID, patient_id: UUID, reason: str) -> None:
    from_id = Test.objects.get(pk=test_id).session.patient_id
    # Always locked in the same order, so that two moves cannot wait on each other.
    locked = {pk: lock_patient(user, pk) for pk in sorted((from_id, patient_id))}
    test = lock_test(user, test_id)
    if test.session.patient_id == patient_id:
        raise ValidationError("The test is already in this patient's record.")
    if test.session.patient_id != from_id:
        raise ValidationError("Someone else has just moved this test. Open it again.")
    former = test.session
    # Tests that are moved one by one stay together, in the same sitting.
    session = locked[patient_id].sessions.filter(**former.details, tests__isnull=False).first()
    if session is None:
        session = Session(**former.details)
        file_session(session, locked[patient_id])
    add_revision(user, test, Step.MOVED, reason, session=session)
    detail = f"{test.current.label}, of {moment(former.time)}."
    amend(user, locked[from_id], "Moved a test to another patient", detail, reason)


@transaction.atomic
def correct_session(user: User, former: Session, session: Session, reason: str) -> None:
    """The tests move to a new session, so that their history shows the former one."""
    patient = lock_patient(user, former.patient_id)
    tests = list(former.tests.select_related("session", "current"))
    if not tests:
        raise ValidationError("This session has been corrected since you opened it. Open it again.")
    if session.details == former.details:
        raise ValidationError("Nothing has been changed.")
    file_session(session, patient)
    for test in tests:
        add_revision(user, test, Step.SESSION_CORRECTED, reason, session=session)
