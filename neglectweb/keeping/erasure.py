"""Removing a patient for good, where the law requires it."""

from datetime import date
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import OperationalError, connection, transaction
from django.db.models import Exists, OuterRef, Q, QuerySet

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Right, require
from neglectweb.assessments.models import Revision, Session, Step, Test
from neglectweb.audit.models import Entry
from neglectweb.audit.trail import Action, record
from neglectweb.common.models import StoredFile
from neglectweb.patients.access import with_record_number
from neglectweb.patients.models import Amendment, Patient, Stay
from neglectweb.transfer.models import Upload
from neglectweb.transfer.uploads import ORIGINAL

NO_MATCH = "No patient has both this record number and this date of birth."
ERASED = "Erased with another patient's record."


def find(user: User, record_number: str, birth_date: date | None) -> Patient:
    """On any ward, since an administrator may have none."""
    require(user, Right.ADMINISTER)
    patient = with_record_number(record_number).filter(birth_date=birth_date).first()
    record(user, Action.READ, "Looked for a patient to erase", patient.id if patient else None)
    if patient is None:
        raise ValidationError(NO_MATCH)
    return patient


@transaction.atomic
def erase(user: User, patient_id: UUID) -> None:
    require(user, Right.ADMINISTER)
    if not Patient.objects.select_for_update().filter(pk=patient_id, merged_into=None).first():
        raise ValidationError(NO_MATCH)
    records = Patient.objects.filter(Q(pk=patient_id) | Q(merged_into=patient_id))
    ids = list(records.values_list("pk", flat=True))
    sessions = Session.objects.filter(patient__in=ids)
    tests = Test.objects.filter(session__in=sessions)
    revisions = Revision.objects.filter(test__in=tests)
    moved_away = Revision.objects.filter(session__in=sessions).exclude(test__in=tests)

    files = _files(ids, revisions, moved_away)
    _forget_arrivals(revisions)
    _forget_departures(moved_away)
    revisions.delete()
    for rows in (tests, sessions, Stay.objects.filter(patient__in=ids), records):
        rows.delete()
    # Nothing says whom a file holds until it is confirmed. Its owner still has it.
    Upload.objects.filter(outcome__isnull=True).delete()
    files.exclude(Exists(Revision.objects.filter(source=OuterRef("pk")))).delete()
    files.update(name="", media_type="", data=b"")  # other patients' revisions point to these
    for id_ in ids:
        record(user, Action.CHANGE, "Erased the patient", id_)


def _files(
    ids: list[UUID], revisions: QuerySet[Revision], moved_away: QuerySet[Revision]
) -> QuerySet[StoredFile]:
    """A photograph follows its test to another patient. An imported file may name this one."""
    # The trail also knows of files in which all the patient's tests were skipped as repeats.
    audited = Entry.objects.filter(patient_id__in=ids).values("subject_id")
    named = Q(pk__in=moved_away.values("source")) | Q(pk__in=audited)
    files = StoredFile.objects.filter(
        Q(pk__in=revisions.values("source")) | Q(named, media_type=ORIGINAL)
    )
    return StoredFile.objects.filter(pk__in=list(files.values_list("pk", flat=True)))


def _forget_arrivals(revisions: QuerySet[Revision]) -> None:
    """The reason for moving a test here, which is in the other record too, often gives a name."""
    for move in revisions.filter(step=Step.MOVED):
        former = revisions.filter(test=move.test_id, number=move.number - 1)
        amendments = Amendment.objects.filter(patient__in=former.values("session__patient"))
        amendments.filter(reason=move.reason).update(reason=ERASED)


def _forget_departures(moved_away: QuerySet[Revision]) -> None:
    """Tests that are now another's keep their history, without what was typed in this record."""
    rewritten = {revision.id: revision for revision in moved_away}
    for revision in list(rewritten.values()):
        revision.session = None
        move = Revision.objects.get(test=revision.test_id, number=revision.number + 1)
        rewritten.setdefault(move.id, move)
    for revision in rewritten.values():
        revision.reason = revision.reason and ERASED
    # The database refuses to update a revision, so each is replaced under its own id.
    Revision.objects.filter(pk__in=rewritten).delete()
    Revision.objects.bulk_create(rewritten.values())


def overwrite_free_space() -> bool:
    """SQLite leaves deleted rows in its files until they are rebuilt. False if that failed."""
    if connection.vendor != "sqlite":
        return True
    try:
        with connection.cursor() as cursor:
            cursor.execute("VACUUM")
            # Waiting for a backup to finish would hold up every writer.
            cursor.execute("PRAGMA busy_timeout=5000")
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            return not cursor.fetchone()[0]
    except OperationalError:
        return False
    finally:
        connection.close()  # the next one has the usual time-out
