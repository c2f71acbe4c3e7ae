"""Starting, copying and closing a test on screen."""

from datetime import datetime, timedelta
from uuid import UUID

import msgspec
from django.contrib.auth.hashers import check_password, make_password
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Session, Test
from neglectweb.assessments.writes import Entry, KeyAlreadyUsed, save_test
from neglectweb.audit.trail import Action, record
from neglectweb.layouts import LineLayout
from neglectweb.patients.access import lock_patient
from neglectweb.responses import Responses
from neglectweb.screen.models import Log, Run
from neglectweb.screen.plans import bisection_responses, cancellation_responses

MOST_TRIES = 5
# A closed run still unlocks a device that it locked, for as long as any sign-in can last.
KEPT_AFTER_CLOSING = timedelta(days=1)


def start_run(user: User, patient_id: UUID, run: Run, pin: str) -> Run:
    """Sending the same form again starts nothing more."""
    run.pin_hash = make_password(pin) if pin else ""
    with transaction.atomic():
        run.user, run.patient = user, lock_patient(user, patient_id)
        if first := user.runs.filter(pk=run.id, patient=run.patient, closed=None).first():
            return first
        if Run.objects.filter(pk=run.id).exists() or Test.objects.filter(pk=run.id).exists():
            raise KeyAlreadyUsed("This form has already started a test. Send it again for another.")
        Run.objects.filter(closed__lt=timezone.now() - KEPT_AFTER_CLOSING).delete()
        run.save(force_insert=True)
        record(user, Action.CHANGE, "Started a test on screen", patient_id, run.id)
    return run


def resume_run(run: Run, pin: str) -> None:
    run.pin_hash, run.unlock_tries = make_password(pin) if pin else "", 0
    run.save(update_fields=["pin_hash", "unlock_tries"])


def keep_log(run: Run, text: str) -> Log:
    """Store the browser's log unless a later one is already here. Returns the later of the two."""
    try:
        log = msgspec.json.decode(text, type=Log)
    except msgspec.DecodeError as error:
        raise ValidationError(f"The record of taps cannot be read: {error}.") from None
    changes = {"log_json": text, "edits": log.edits}
    # A test may begin long after it was set up. The device's own date is not trusted.
    if log.age_ms is not None and not run.log.parts:
        run.started = max(run.started, timezone.now() - timedelta(milliseconds=log.age_ms))
        changes["started"] = run.started
    earlier = Run.objects.filter(pk=run.id, edits__lte=log.edits)
    return log if earlier.update(**changes) else run.log


def try_to_unlock(run: Run, secret: str) -> bool:
    # The try is counted before it is checked, so that tries sent together cannot outrun the limit.
    runs = Run.objects.filter(pk=run.id)
    allowed = runs.filter(unlock_tries__lt=MOST_TRIES).update(unlock_tries=F("unlock_tries") + 1)
    if allowed and check_password(secret, run.pin_hash or run.user.password):
        runs.update(unlock_tries=0)
        return True
    run.refresh_from_db(fields=["unlock_tries"])
    record(run.user, Action.CHANGE, "Failed to unlock a test on screen", subject_id=run.id)
    return False


def if_same_day(session: Session | None, moment: datetime) -> Session | None:
    """A test on screen cannot be backdated, so it joins no session of another day."""
    day = timezone.localdate
    return session if session and day(session.time) == day(moment) else None


def save_run(run: Run, log: Log) -> Test:
    if not log.parts:
        raise ValidationError("The test has not begun, so there is nothing to save.")
    layout, label = run.sheet.layout, str(run.sheet)
    responses: Responses
    if isinstance(layout, LineLayout):
        responses = bisection_responses(layout, log)
    else:
        responses = cancellation_responses(layout, log)
        label += "" if run.marks_visible else ", invisible marks"
    entry = Entry(run.sheet.task, responses, medium="screen", sheet=run.sheet, label=label)
    session = if_same_day(run.session, run.started) or Session(time=run.started, **run.conditions)
    test = save_test(run.user, run.patient_id, session, entry, run.id)
    Run.objects.filter(pk=run.id).update(closed=timezone.now())
    return test


@transaction.atomic
def discard_run(run: Run) -> None:
    if Run.objects.filter(pk=run.id, closed=None).update(closed=timezone.now()):
        record(run.user, Action.CHANGE, "Discarded a test on screen", run.patient_id, run.id)
