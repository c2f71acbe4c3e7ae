"""Writing the audit trail. Call `record` inside the transaction that makes the change."""

from collections.abc import Iterable
from uuid import NAMESPACE_OID, UUID, uuid5

from django.contrib.auth.base_user import AbstractBaseUser

from neglectweb.audit.models import Action, Entry, Listed

__all__ = ["COMMAND_LINE", "Action", "entry", "record", "record_list"]

COMMAND_LINE = "command line"


def entry(
    actor: AbstractBaseUser | str,
    action: Action,
    what: str,
    patient_id: UUID | None = None,
    subject_id: UUID | None = None,
) -> Entry:
    """An unsaved entry. `what` is our own wording: never a patient's details or a typed reason."""
    if not actor:
        raise ValueError("An audit entry needs an actor.")
    return Entry(
        user_id=None if isinstance(actor, str) else actor.pk,
        actor=str(actor),
        action=action,
        what=what,
        patient_id=patient_id,
        subject_id=subject_id,
    )


def record(
    actor: AbstractBaseUser | str,
    action: Action,
    what: str,
    patient_id: UUID | None = None,
    subject_id: UUID | None = None,
) -> None:
    entry(actor, action, what, patient_id, subject_id).save()


def record_list(
    actor: AbstractBaseUser, what: str, patient_ids: Iterable[UUID], subject_id: UUID | None = None
) -> None:
    """One entry for a page that lists patients. A search of the trail finds it under each."""
    ids = sorted(patient_ids)
    shown = entry(actor, Action.LIST, what, None, subject_id)
    shown.list_id = uuid5(NAMESPACE_OID, " ".join(map(str, ids)))
    if not Listed.objects.filter(list_id=shown.list_id).exists():
        rows = (Listed(list_id=shown.list_id, patient_id=id_) for id_ in ids)
        Listed.objects.bulk_create(rows, ignore_conflicts=True)
    shown.save()
