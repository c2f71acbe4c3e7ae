"""Admitting, transferring and discharging. The patient's lock keeps stays from overlapping."""

from datetime import datetime
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction

from neglectweb.accounts.models import User
from neglectweb.audit.trail import Action, record
from neglectweb.common.templatetags.pages import moment
from neglectweb.patients.access import lock_patient
from neglectweb.patients.models import Patient, Stay, Ward


@transaction.atomic
def admit(user: User, patient_id: UUID, ward: Ward, time: datetime) -> None:
    patient = lock_patient(user, patient_id)
    last = patient.stay_list[-1]
    if last.end is None:
        raise ValidationError(f"The patient is already on {last.ward}.")
    if time < last.end:
        raise ValidationError(f"The patient was on {last.ward} until {moment(last.end)}.")
    Stay.objects.create(patient=patient, ward=ward, start=time)
    record(user, Action.CHANGE, f"Admitted the patient to {ward}", patient.id)


@transaction.atomic
def transfer(user: User, patient_id: UUID, ward: Ward, time: datetime) -> None:
    patient = lock_patient(user, patient_id)
    left = _end_stay(patient, time)
    if left.ward == ward:
        raise ValidationError(f"The patient is already on {ward}.")
    Stay.objects.create(patient=patient, ward=ward, start=time)
    record(user, Action.CHANGE, f"Transferred the patient from {left.ward} to {ward}", patient.id)


@transaction.atomic
def discharge(user: User, patient_id: UUID, time: datetime) -> None:
    patient = lock_patient(user, patient_id)
    left = _end_stay(patient, time)
    record(user, Action.CHANGE, f"Discharged the patient from {left.ward}", patient.id)


def _end_stay(patient: Patient, time: datetime) -> Stay:
    stay = patient.current_stay
    if stay is None:
        raise ValidationError("The patient has already been discharged.")
    if time < stay.start:
        raise ValidationError(f"The patient came to {stay.ward} later, on {moment(stay.start)}.")
    stay.end = time
    stay.save()
    return stay
