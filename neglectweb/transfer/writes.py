"""Storing an import: every test of it, or none."""

from collections.abc import Iterator
from dataclasses import fields
from typing import Any
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db import transaction

from neglectweb.accounts.rights import Right, require
from neglectweb.assessments.models import Revision, Step, Test
from neglectweb.assessments.writes import content, file_session
from neglectweb.audit.models import Entry as AuditEntry
from neglectweb.audit.trail import Action, entry
from neglectweb.common.models import StoredFile
from neglectweb.patients import stays
from neglectweb.patients.access import lock_patient
from neglectweb.patients.models import Patient, Ward
from neglectweb.patients.writes import Details, add_patient
from neglectweb.transfer.models import Upload
from neglectweb.transfer.plans import Plan, Planned, batches, mark_repeats


def store(plan: Plan, upload: Upload | None = None) -> Iterator[int]:
    """Yields how many tests have been scored so far, and stores them all after the last.

    Scoring takes most of the time, and holds no lock, so the ward can work meanwhile.
    """
    require(plan.user, Right.WRITE)
    scored, problems = [], []
    for done, test in enumerate(plan.to_add, 1):
        try:
            scored.append((test, content(test.entry)))
        except ValidationError as error:
            problems.append(test.problem(error.messages[0]))
        yield done
    if problems:
        raise ValidationError(problems)
    with transaction.atomic():
        if upload:
            locked = Upload.objects.select_for_update().filter(pk=upload.pk).first()
            if locked is None:
                raise ValidationError("This upload was cancelled, so nothing was stored.")
            if locked.outcome is not None:
                upload.outcome = locked.outcome
                return
        first = _store(plan, scored)
        if upload:
            upload.outcome = plan.counts | {"first": first and str(first.id)}
            upload.answers = {}
            upload.save()
            upload.files.all().delete()


def _store(plan: Plan, scored: list[tuple[Planned, dict[str, Any]]]) -> Test | None:
    user = plan.user
    known = sorted(patient.id for patient in plan.patients if not patient._state.adding)
    locked = {id_: lock_patient(user, id_) for id_ in known}
    mark_repeats(plan.tests)  # again, since someone may have stored the same file meanwhile
    scored = [(test, revision) for test, revision in scored if not test.repeat]
    own = set(user.wards.all())
    for patient in plan.patients:
        if patient.id not in locked:
            locked[patient.id] = _add(plan, patient, own)
    files = {test.file for test, _ in scored}
    StoredFile.objects.bulk_create(files, batch_size=1)
    # A file also holds the patients whose tests were repeats; their erasure finds it by this.
    held = {(locked[test.patient.id].id, test.file.id) for test in plan.tests if test.file in files}
    AuditEntry.objects.bulk_create(
        entry(user, Action.CHANGE, "Kept an imported file", *ids) for ids in held
    )
    first = None
    for batch in batches(scored):
        tests, revisions, trail = [], [], []
        for planned, revision_fields in batch:
            session, patient = planned.session, locked[planned.patient.id]
            file_session(session, patient)
            test = Test(id=uuid4(), session=session, current_id=uuid4())
            tests.append(test)
            revisions.append(
                Revision(
                    id=test.current_id,
                    test=test,
                    number=1,
                    step=Step.ENTERED,
                    author=user,
                    session=session,
                    source=planned.file,
                    **revision_fields,
                )
            )
            trail.append(entry(user, Action.CHANGE, "Imported a test", patient.id, test.id))
        Test.objects.bulk_create(tests)
        Revision.objects.bulk_create(revisions)
        AuditEntry.objects.bulk_create(trail)
        first = first or tests[0]
    return first


def _add(plan: Plan, new: Patient, own: set[Ward]) -> Patient:
    moves = plan.moves[new.record_key]
    details = Details(**{field.name: getattr(new, field.name) for field in fields(Details)})
    ward = next(move.ward for move in moves if move.ward in own)
    patient = add_patient(plan.user, details, ward, moves[0].time)
    if len(moves) > 1:
        stays.store(patient, moves)
    return patient
