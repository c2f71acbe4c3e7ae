"""One person, one record: finding likely duplicates, taking a patient over, and merging."""

import contextlib
from collections.abc import Iterable
from datetime import date, datetime, timedelta
from difflib import SequenceMatcher
from uuid import UUID

from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.db.models import ManyToOneRel, Q
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Right, require
from neglectweb.audit.models import Entry
from neglectweb.audit.trail import Action, record
from neglectweb.common.templatetags.pages import day
from neglectweb.patients import stays
from neglectweb.patients.access import lock_patient, visible_patients, with_record_number
from neglectweb.patients.models import Patient, Stay, Ward, folded
from neglectweb.patients.stays import Move
from neglectweb.patients.writes import Details, amend

MOST_FAILURES = 5  # an hour, for each user: a birth date must not be found by guessing
FAILED = "Tried to take over a patient, with details that match no one"


def likely_duplicates(user: User, details: Details) -> tuple[list[Patient], bool]:
    """The user's own patients who may be this person, and whether another ward may have them."""
    family, given = folded(details.family_name), folded(details.given_name)
    born = [details.birth_date]
    with contextlib.suppress(ValueError):
        if date_ := details.birth_date:
            born.append(date_.replace(month=date_.day, day=date_.month))
    same_name = Q(search_text__startswith=f"{family} {given} ")
    same_number = Q(pk__in=with_record_number(details.record_number))
    own = visible_patients(user)
    visible = {
        *own.filter(same_name | same_number if given else same_number)[:5],
        *(p for p in own.filter(birth_date__in=born) if _names_alike(p, (family, given))),
    }
    # Of other wards' patients, only what the user has already typed in full can be confirmed. With
    # a number in use no one is added, so a birth date could be guessed there without end or trace.
    others = Patient.objects.filter(merged_into=None).exclude(pk__in=own)
    taken = with_record_number(details.record_number).exists()
    elsewhere = others.filter(
        same_number if taken else same_name & Q(birth_date=details.birth_date)
    )
    return sorted(visible, key=str), elsewhere.exists()


def _names_alike(patient: Patient, names: Iterable[str]) -> bool:
    known = folded(patient.family_name), folded(patient.given_name)
    return any(SequenceMatcher(None, a, b).ratio() >= 0.8 for a in known for b in names if a and b)


def take_over(
    user: User, record_number: str, birth_date: date, ward: Ward, time: datetime, reason: str
) -> Patient:
    """Bring a patient whom the user cannot yet see to one of the user's wards."""
    require(user, Right.WRITE)
    if not user.wards.filter(pk=ward.pk).exists():
        raise PermissionDenied("You can take patients to your own wards only.")
    with transaction.atomic():
        User.objects.select_for_update().get(pk=user.pk)  # guesses sent at once are counted in turn
        hour_ago = timezone.now() - timedelta(hours=1)
        if Entry.objects.filter(user=user, what=FAILED, time__gt=hour_ago).count() >= MOST_FAILURES:
            raise ValidationError(
                "Too many tries. Wait an hour, or ask the patient's ward to transfer them."
            )
        matches = with_record_number(record_number).filter(birth_date=birth_date)
        patient = matches.select_for_update().first()
        if patient is None:
            record(user, Action.READ, FAILED)
            refusal = ValidationError(
                "No patient has both this record number and this date of birth."
            )
        elif (stay := patient.current_stay) and stay.ward == ward:
            return patient
        else:
            try:
                stays.add_move(user, patient, Move(time, ward))
            except ValidationError as error:  # it tells that the patient exists, so it is audited
                record(user, Action.READ, "Tried to take over the patient", patient.id)
                refusal = error
            else:
                amend(user, patient, "Took over the patient", f"To {ward}.", reason)
                return patient
    raise refusal  # only now, so that the audit entry is kept


@transaction.atomic
def merge(user: User, kept_id: UUID, duplicate_id: UUID, reason: str) -> Patient:
    """Move all that belongs to the duplicate. Its record number then leads to the kept record."""
    if kept_id == duplicate_id:
        raise ValidationError("That is this patient's own record number.")
    # Always locked in the same order, so that two merges cannot wait on each other.
    locked = {pk: lock_patient(user, pk) for pk in sorted((kept_id, duplicate_id))}
    kept, duplicate = locked[kept_id], locked[duplicate_id]
    together = _one_timeline([*kept.stay_list, *duplicate.stay_list])
    detail = (
        f"It was {duplicate}, record number {duplicate.record_number}, born "
        f"{day(duplicate.birth_date) or 'on an unknown date'}, with these stays: "
        f"{stays.in_words(stays.moves(duplicate.stay_list))}."
    )
    duplicate.stays.all().delete()
    for relation in Patient._meta.get_fields(include_hidden=True):
        if isinstance(relation, ManyToOneRel):
            rows, name = relation.field.model._default_manager, relation.field.name
            rows.filter(**{name: duplicate}).update(**{name: kept})
    for name in ("family_name", "given_name", "birth_date", "onset_date", "lesion_side"):
        setattr(kept, name, getattr(kept, name) or getattr(duplicate, name))
    kept.save()
    stays.store(kept, together)
    duplicate.merged_into = kept
    duplicate.save()
    amend(user, kept, "Merged a duplicate record into this one", detail, reason)
    record(user, Action.CHANGE, "Merged this record into another", duplicate.id, kept.id)
    return kept


def _one_timeline(both: list[Stay]) -> list[Move]:
    """Where stays overlap, the later one holds. Every ward keeps a stay, and so its access."""
    listed: list[Move] = []
    for time in sorted({time for stay in both for time in (stay.start, stay.end) if time}):
        held = [stay for stay in both if stay.covers(time)]
        ward = max(held, key=lambda stay: stay.start).ward if held else None
        passed = [stay.ward for stay in both if stay.start == time and stay.ward != ward]
        for place in (*passed, ward):
            if not listed or listed[-1].ward != place:
                listed.append(Move(time, place))
    return listed
