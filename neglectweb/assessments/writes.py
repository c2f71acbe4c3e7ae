"""Storing tests. Each write checks permission, saves and audits in one transaction."""

import uuid
from dataclasses import dataclass
from typing import Any
from uuid import UUID

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

import scoring
from neglectweb.accounts.models import User
from neglectweb.assessments.kinds import KINDS
from neglectweb.assessments.models import Revision, Session, Status, Step, Test
from neglectweb.audit.trail import COMMAND_LINE, Action, record
from neglectweb.common.models import SiteSettings, StoredFile
from neglectweb.common.templatetags.pages import day
from neglectweb.patients.access import lock_patient
from neglectweb.patients.models import Patient
from neglectweb.responses import Medium, Responses, Result
from neglectweb.sheets.models import Sheet, Task


@dataclass(frozen=True)
class Entry:
    """A test as it comes from any page or file: responses, or why there are none."""

    task: str
    responses: Responses | None = None
    not_testable: str = ""
    medium: Medium = "paper"
    sheet: Sheet | None = None
    label: str = ""
    source: StoredFile | None = None  # the file or picture it was read from; saved with it


class KeyAlreadyUsed(ValidationError):  # noqa: N818
    """The form's key has stored something else. The page must offer a fresh key."""


def score(responses: Responses, medium: Medium) -> Result:
    """Score at this site's significance level."""
    try:
        return responses.score(alpha=SiteSettings.load().alpha, medium=medium)
    except scoring.ScoringError as error:
        raise ValidationError(str(error)) from None


def content(entry: Entry) -> dict[str, Any]:
    """The fields of a revision that hold an entry and its result."""
    task = Task(entry.task)
    fields = {
        "task": task,
        "medium": entry.medium,
        "sheet": entry.sheet,
        "label": (entry.label or str(entry.sheet or task.label))[:150],
        "not_testable": entry.not_testable,
    }
    if (entry.responses is None) != bool(entry.not_testable):
        raise ValidationError("Give either the responses or the reason why there are none.")
    if entry.responses is None:
        texts = ("responses_json", "result_json", "scorer_version", "verdict")
        figures = ("severity", "severity_low", "severity_high")
        empty = dict.fromkeys(texts, "") | dict.fromkeys(figures)
        return fields | empty | {"status": Status.NOT_TESTABLE}
    if entry.responses.kind != task.kind:
        raise ValidationError(f"These responses are not from a test of {task.label.lower()}.")
    result = score(entry.responses, entry.medium)
    return {
        **fields,
        **KINDS[task.kind].summary(result)._asdict(),
        "status": Status.SCORED,
        "responses_json": msgspec.json.encode(entry.responses).decode(),
        "result_json": msgspec.json.encode(result).decode(),
        "scorer_version": scoring.VERSION,
    }


def save_test(user: User, patient_id: UUID, session: Session, entry: Entry, key: UUID) -> Test:
    """Store a new test in a new or a stored session. Sending the same again stores nothing more."""
    fields = content(entry)  # scored first, so that no one waits for the lock meanwhile
    with transaction.atomic():
        patient = lock_patient(user, patient_id)
        if first := Revision.objects.filter(test=key, number=1).first():
            entered = ("task", "responses_json", "not_testable")
            same = all(getattr(first, name) == fields[name] for name in entered)
            if same and first.test.session.patient_id == patient.id:
                return first.test
            raise KeyAlreadyUsed(
                "This form has already saved a test, with other responses. Save again to store "
                "these as a further test, or open the saved result and correct it."
            )
        session = _as_corrected(session, patient)
        file_session(session, patient)
        _keep(entry.source)
        revision = Revision(
            number=1, step=Step.ENTERED, author=user, session=session, source=entry.source, **fields
        )
        revision.test = test = Test.objects.create(id=key, session=session, current_id=revision.id)
        revision.save(force_insert=True)
        test.current = revision
        record(user, Action.CHANGE, "Entered a test", patient.id, test.id)
    return test


def correct_test(user: User, test_id: UUID, entry: Entry, reason: str, seen: int) -> Test:
    """`seen` is the number of the revision that the user was looking at."""
    fields = content(entry)
    with transaction.atomic():
        test = lock_test(user, test_id)
        last = test.current
        resent = (last.number, last.author_id, last.reason) == (seen + 1, user.id, reason)
        if resent and all(getattr(last, name) == value for name, value in fields.items()):
            return test
        check_unchanged(test, seen)
        if last.status == Status.STRUCK_OUT:
            raise ValidationError("This test is struck out. Reinstate it before you correct it.")
        _keep(entry.source)
        source_id = entry.source.id if entry.source else last.source_id
        add_revision(user, test, Step.CORRECTED, reason, source_id=source_id, **fields)
    return test


def lock_test(user: User, test_id: UUID) -> Test:
    patient = lock_patient(user, get_object_or_404(Test, pk=test_id).session.patient_id)
    # Read again under the lock: it may have been corrected or moved while we waited.
    tests = Test.objects.select_related("session", "current")
    return get_object_or_404(tests, pk=test_id, session__patient=patient)


def check_unchanged(test: Test, seen: int) -> None:
    last = test.current
    if last.number != seen:
        raise ValidationError(
            f"{last.author or 'The site'} changed this test while you had it open "
            f"({last.get_step_display().lower()}: {last.reason}). Look at the result as it is now "
            "before you save again."
        )


def add_revision(user: User | None, test: Test, step: Step, reason: str, **changes: Any) -> None:
    """Copy the current revision with `changes`. The caller holds the patient's lock."""
    if not reason.strip():
        raise ValidationError("Give a reason.")
    last = test.current
    revision = Revision(**{f.attname: getattr(last, f.attname) for f in Revision._meta.fields})
    stamp = {"id": uuid.uuid4(), "number": last.number + 1, "created": timezone.now()}
    for name, value in (changes | stamp | {"step": step, "reason": reason, "author": user}).items():
        setattr(revision, name, value)
    revision.save(force_insert=True)
    test.current, test.session = revision, changes.get("session", test.session)
    test.save()
    what = f"Revised a test: {step.label.lower()}"
    record(user or COMMAND_LINE, Action.CHANGE, what, test.session.patient_id, test.id)


def file_session(session: Session, patient: Patient) -> None:
    """Store a new session in the patient's record, or check that a stored one is theirs."""
    if not session._state.adding:
        if not patient.sessions.filter(pk=session.pk).exists():
            raise ValidationError("That session is not this patient's.")
        return
    if session.time > timezone.now():
        raise ValidationError("The session cannot be in the future.")
    if patient.birth_date and timezone.localdate(session.time) < patient.birth_date:
        raise ValidationError(f"The session's date, {day(session.time)}, is before birth.")
    session.patient = patient
    session.save(force_insert=True)


def _as_corrected(session: Session, patient: Patient) -> Session:
    """A session that was corrected while a test was being added to it has been replaced."""
    if session._state.adding or session.tests.exists():
        return session
    moved_on = Test.objects.filter(session__patient=patient, revisions__session=session).first()
    return moved_on.session if moved_on else session


def _keep(source: StoredFile | None) -> None:
    if source and source._state.adding:
        source.save(force_insert=True)
