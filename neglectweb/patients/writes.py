"""Adding and editing patients."""

from dataclasses import asdict, dataclass
from datetime import date, datetime
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import IntegrityError, transaction

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Right, require
from neglectweb.audit.trail import Action, record
from neglectweb.patients.access import lock_patient
from neglectweb.patients.models import Amendment, Patient, Stay, Ward


@dataclass(frozen=True)
class Details:
    record_number: str
    family_name: str = ""
    given_name: str = ""
    birth_date: date | None = None
    onset_date: date | None = None
    lesion_side: str = ""


@transaction.atomic
def add_patient(user: User, details: Details, ward: Ward, admitted: datetime) -> Patient:
    require(user, Right.WRITE)
    if not user.wards.filter(pk=ward.pk).exists():
        raise PermissionDenied("You can add patients to your own wards only.")
    patient = Patient(**asdict(details))
    _save(patient)
    Stay.objects.create(patient=patient, ward=ward, start=admitted)
    record(user, Action.CHANGE, f"Added the patient to {ward}", patient.id)
    return patient


@transaction.atomic
def edit_patient(user: User, patient_id: UUID, details: Details, version: int) -> Patient:
    patient = lock_patient(user, patient_id)
    changed = {k: v for k, v in asdict(details).items() if getattr(patient, k) != v}
    if not changed:
        return patient
    if patient.version != version:
        raise ValidationError(
            "Someone else changed this record while you were editing. The banner shows it as it "
            "is now; save again to replace its details with yours."
        )
    before = "; ".join(
        f"{name} {getattr(patient, name) or 'not recorded'}".replace("_", " ") for name in changed
    )
    for name, value in changed.items():
        setattr(patient, name, value)
    patient.version += 1
    _save(patient)
    amend(user, patient, "Edited the details", f"They were: {before}.")
    return patient


def amend(user: User, patient: Patient, what: str, detail: str, reason: str = "") -> None:
    """Leave a trace: in full on the record, and as `what` alone in the audit trail."""
    Amendment.objects.create(patient=patient, author=user, what=what, detail=detail, reason=reason)
    record(user, Action.CHANGE, what, patient.id)


def check_dates(birth: date | None, onset: date | None) -> None:
    if birth and onset and onset < birth:
        raise ValidationError({"onset_date": "The stroke cannot be before the date of birth."})


def _save(patient: Patient) -> None:
    patient.clean_fields(exclude=["record_key", "search_text", "merged_into"])
    check_dates(patient.birth_date, patient.onset_date)
    try:
        with transaction.atomic():
            patient.save()
    except IntegrityError:
        raise ValidationError({"record_number": "This record number is already in use."}) from None
