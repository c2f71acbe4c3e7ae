"""Writing the audit trail. Call `record` inside the transaction that makes the change."""

from uuid import UUID

from django.contrib.auth.base_user import AbstractBaseUser

from neglectweb.audit.models import Action, Entry

__all__ = ["COMMAND_LINE", "Action", "entry", "record"]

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
