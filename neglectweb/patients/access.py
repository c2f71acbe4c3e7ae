"""Who may see whom.

Staff see the whole record of each patient who has or had a stay on one of their wards, and nothing
of anyone else. To them, any other patient does not exist: the answer is always "not found".
"""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Coalesce
from django.shortcuts import get_object_or_404

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Right, require
from neglectweb.audit.trail import Action, record
from neglectweb.patients.models import Patient, Stay, folded, record_key


def visible_patients(user: User) -> QuerySet[Patient]:
    require(user, Right.READ)
    return Patient.objects.filter(
        Exists(Stay.objects.filter(patient=OuterRef("pk"), ward__staff=user))
    )


def open_patient(
    user: User, patient_id: UUID, what: str, subject_id: UUID | None = None
) -> Patient:
    """The patient for a page, with the read audited as `what`."""
    patient = get_object_or_404(visible_patients(user), pk=patient_id)
    record(user, Action.READ, what, patient.id, subject_id)
    return patient


def lock_patient(user: User, patient_id: UUID) -> Patient:
    """The patient for a write. Other writes to this record wait until the transaction ends."""
    require(user, Right.WRITE)
    return get_object_or_404(visible_patients(user).select_for_update(), pk=patient_id)


def with_record_number(number: str) -> QuerySet[Patient]:
    """The patient who has this number, or had it before a merge. It looks on every ward."""
    numbered = Patient.objects.filter(record_key=record_key(number))
    return Patient.objects.filter(pk__in=numbered.values_list(Coalesce("merged_into", "id")))


def search_patients(user: User, text: str) -> QuerySet[Patient]:
    """Patients whose names or record number hold every word of `text`."""
    words = [word for word in map(folded, text.replace(",", " ").split()) if word]
    if not words:
        return Patient.objects.none()
    named = Q(*(Q(search_text__contains=word) for word in words))
    numbered = Q(pk__in=list(with_record_number(text).values_list("pk", flat=True)))
    return visible_patients(user).filter(named | numbered).order_by("search_text")
