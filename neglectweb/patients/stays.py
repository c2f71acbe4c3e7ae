"""Where a patient was, and when.

Stays are made from moves in order of time, under the patient's lock, so they cannot overlap.
"""

from collections.abc import Iterable
from datetime import datetime
from itertools import pairwise, zip_longest
from typing import NamedTuple
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction

from neglectweb.accounts.models import User
from neglectweb.audit.trail import Action, record
from neglectweb.common.templatetags.pages import moment
from neglectweb.patients.access import lock_patient
from neglectweb.patients.models import Patient, Stay, Ward
from neglectweb.patients.writes import amend


class Move(NamedTuple):
    time: datetime
    ward: Ward | None  # None is a discharge

    def __str__(self) -> str:
        return f"{self.ward or 'discharged'} ({moment(self.time)})"


def moves(stays: list[Stay]) -> list[Move]:
    listed = []
    for stay, following in zip_longest(stays, stays[1:]):
        listed.append(Move(stay.start, stay.ward))
        if stay.end and not (following and following.start == stay.end):
            listed.append(Move(stay.end, None))
    return listed


def in_words(listed: Iterable[Move]) -> str:
    return "; ".join(map(str, listed))


@transaction.atomic
def admit(user: User, patient_id: UUID, ward: Ward, time: datetime) -> None:
    patient = lock_patient(user, patient_id)
    if stay := patient.current_stay:
        raise ValidationError(f"The patient is already on {stay.ward}.")
    add_move(user, patient, Move(time, ward))


@transaction.atomic
def transfer(user: User, patient_id: UUID, ward: Ward, time: datetime) -> None:
    patient = lock_patient(user, patient_id)
    if patient.current_stay is None:
        raise ValidationError("The patient has been discharged. Admit them instead.")
    add_move(user, patient, Move(time, ward))


@transaction.atomic
def discharge(user: User, patient_id: UUID, time: datetime) -> None:
    add_move(user, lock_patient(user, patient_id), Move(time, None))


def add_move(user: User, patient: Patient, move: Move) -> None:
    """The caller holds the patient's lock."""
    listed = moves(patient.stay_list)
    last = listed[-1]
    if move.ward == last.ward:
        raise ValidationError(
            f"The patient is already {f'on {last.ward}' if last.ward else 'discharged'}."
        )
    # Typed times have no seconds, so the same minute as the last move counts as after it.
    if move.time < last.time.replace(second=0, microsecond=0):
        raise ValidationError(
            f"That is before the patient's last move, on {moment(last.time)}. To change an "
            "earlier part of the record, use “Correct the stays”."
        )
    store(patient, [*listed, Move(max(move.time, last.time), move.ward)])
    if last.ward and move.ward:
        what = f"Transferred the patient from {last.ward} to {move.ward}"
    else:
        what = f"Admitted to {move.ward}" if move.ward else f"Discharged from {last.ward}"
    record(user, Action.CHANGE, what, patient.id)


@transaction.atomic
def correct_stays(user: User, patient_id: UUID, listed: list[Move], reason: str, seen: int) -> None:
    """Replace all moves. `seen` is the patient's version that the user was looking at."""
    patient = lock_patient(user, patient_id)
    before = moves(patient.stay_list)
    if patient.version != seen:
        raise ValidationError(
            f"Someone else has just changed this record. The stays are now: {in_words(before)}. "
            "Save again to replace them with yours."
        )
    listed = sorted(listed, key=lambda move: move.time)
    if listed == before:
        raise ValidationError("Nothing has been changed.")
    if not listed or listed[0].ward is None:
        raise ValidationError("The earliest move must be an admission to a ward.")
    for move, following in pairwise(listed):
        if move.ward == following.ward:
            raise ValidationError(f"Two moves in a row are the same: {move} and {following}.")
    store(patient, listed)
    amend(user, patient, "Corrected the stays", f"They were: {in_words(before)}.", reason)


def store(patient: Patient, listed: list[Move]) -> None:
    patient.stays.all().delete()
    Stay.objects.bulk_create(
        Stay(patient=patient, ward=move.ward, start=move.time, end=following and following.time)
        for move, following in zip_longest(listed, listed[1:])
        if move.ward
    )
    vars(patient).pop("stay_list", None)
    patient.version += 1
    patient.save(update_fields=["version"])
