"""Whose tests these are: the open patient's, or those of the patients whom the files name."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass, field
from datetime import UTC, date, datetime, time, timedelta
from uuid import uuid4

from django.core.exceptions import ValidationError
from django.db.models.functions import Coalesce
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Session
from neglectweb.common.forms import validate_past
from neglectweb.formats import FoundTest
from neglectweb.formats.errors import quoted
from neglectweb.patients.access import visible_patients
from neglectweb.patients.models import Patient, Ward, folded, record_key
from neglectweb.patients.stays import Move
from neglectweb.transfer.plans import Plan, Planned, batches, finish, moment
from neglectweb.transfer.uploads import Source

DETAILS = {
    "family_name": "family name",
    "given_name": "given name",
    "birth_date": "date of birth",
    "onset_date": "date of stroke",
}
LONG_AGO = timedelta(days=30)
LONGEST_NUMBER = 12


@dataclass(frozen=True)
class Filing:
    """What the user adds to files for many patients. Files go by their place in the list."""

    ward: Ward | None = None  # for new patients whose file names none
    ignore_wards: bool = False
    keep_on_ward: bool = False  # even a new patient last tested long ago
    record_numbers: dict[int, str] = field(default_factory=dict)
    dates: dict[int, date] = field(default_factory=dict)


def differences(found: FoundTest, patient: Patient) -> Iterator[str]:
    """The details by which a file's patient is someone else."""
    return (DETAILS[name] for name in patient.differences(found))


def check_same_patient(user: User, found: FoundTest, patient: Patient) -> None:
    """A code or a heading that is nobody's record number passes: the user says who it is."""
    name = found.participant
    if name and not patient.is_named(name):
        owner = _visible(user, {record_key(name)}).get(record_key(name))
        if owner != patient and (owner or found.named_by == "record"):
            raise ValidationError(
                f"The file names another patient, {quoted(name)}, so nothing was stored. Open that "
                "patient’s record, or use Import files."
            )
    by_number_alone = record_key(name or "") == patient.record_key and not _is_confirmed(
        found, patient
    )
    if by_number_alone and _also_padded([patient.record_key]):
        raise ValidationError(f"Nothing was stored: {_lost_zeros(patient.record_key)}.")
    if detail := next(differences(found, patient), None):
        raise ValidationError(
            f"The file names another patient, so nothing was stored: its {detail} is different."
        )


def plan_for_patient(
    user: User, patient: Patient, sources: list[Source], session: Session, time_given: bool
) -> Plan:
    """`session` takes the tests with no date; those of another day get a copy of it."""
    now, tests = timezone.now(), []
    sessions: dict[datetime, Session] = {}
    for source in sources:
        for found in source.tests:
            check_same_patient(user, found, patient)
            joins = not session._state.adding and found.date == timezone.localdate(session.time)
            own = session
            if found.date and not joins:
                own = copy(session) if session._state.adding else Session()
                own.id, own.time = uuid4(), moment(found.date, found.time, now)
                own = sessions.setdefault(own.time, own)
            given = time_given or bool(found.date)
            tests.append(Planned(source.file, found, patient, own, time_given=given))
    return finish(Plan(user, tests))


def plan_for_many(user: User, sources: list[Source], filing: Filing) -> Plan:
    now, problems = timezone.now(), []
    numbers = {found.participant for source in sources for found in source.tests}
    keys = {record_key(number) for number in {*numbers, *filing.record_numbers.values()} if number}
    patients = _visible(user, keys)
    by_patient: dict[str, list[Planned]] = defaultdict(list)
    sessions: dict[tuple[str, datetime], Session] = {}
    for place, source in enumerate(sources):
        for found in source.tests:
            number = found.participant or filing.record_numbers.get(place)
            day = found.date or filing.dates.get(place)
            if not number or not day:
                problems.append(
                    f"{source.file.name}: A test has no {'date' if number else 'patient'}."
                )
                continue
            key, when = record_key(number), moment(day, found.time, now)
            if key not in patients:
                patients[key] = Patient(record_number=number, record_key=key)
            session = sessions.setdefault((patients[key].record_key, when), Session(time=when))
            test = Planned(source.file, found, patients[key], session, time_given=bool(found.date))
            problems += map(test.problem, _take_details(test))
            by_patient[key].append(test)

    plan = Plan(user, [test for tests in by_patient.values() for test in tests])
    new = {key: tests for key, tests in by_patient.items() if tests[0].new_patient}
    problems += _clashes(new)
    for key, twin in _also_padded(by_patient).items():
        for test in by_patient[key]:
            known = twin in by_patient or _is_confirmed(test.found, test.patient)
            if test.found.participant and (test.new_patient or not known):
                problems.append(test.problem(_lost_zeros(key)))
                break
    wards = {} if filing.ignore_wards else {folded(ward.name): ward for ward in Ward.objects.all()}
    own = set(user.wards.all())
    for key, tests in by_patient.items():
        if key in new:
            problems += _plan_stays(plan, tests, wards, filing, own)
        else:
            _note_other_wards(tests, wards)
    return finish(plan, problems)


def _visible(user: User, keys: set[str]) -> dict[str, Patient]:
    """The user's patients by record key, which may be one that a patient had before a merge."""
    found: dict[str, Patient] = {}
    for batch in batches(keys):
        numbered = Patient.objects.filter(record_key__in=batch)
        ids = dict(numbered.values_list("record_key", Coalesce("merged_into", "id")))
        visible = visible_patients(user).in_bulk(ids.values())
        found |= {key: visible[id_] for key, id_ in ids.items() if id_ in visible}
    return found


def _take_details(test: Planned) -> Iterator[str]:
    patient = test.patient
    whose = f"record number {quoted(patient.record_number)}"
    against = "earlier rows" if test.new_patient else "the patient's record"
    for detail in differences(test.found, patient):
        yield f"the {detail} for {whose} differs from {against}"
    if not test.new_patient:
        return
    for name in DETAILS:
        if not getattr(patient, name) and (value := getattr(test.found, name)):
            setattr(patient, name, value)
    try:
        patient.clean_fields(exclude=["record_key", "search_text", "merged_into"])
        for day in filter(None, (patient.birth_date, patient.onset_date)):
            validate_past(day)
    except ValidationError as error:
        yield f"a detail of {whose} cannot be stored: {error.messages[0]}"
    if patient.birth_date and patient.onset_date and patient.onset_date < patient.birth_date:
        yield f"the stroke of {whose} is dated before the birth"


def _clashes(new: dict[str, list[Planned]]) -> Iterator[str]:
    for batch in batches(new):
        # Adding the patient by hand would be refused in the same words, so this reveals no more.
        for key in Patient.objects.filter(record_key__in=batch).values_list(
            "record_key", flat=True
        ):
            test = new[key][0]
            yield test.problem(
                f"record number {quoted(test.patient.record_number)} is already in use; the "
                "patient must first be admitted or transferred to one of your wards"
            )


def _also_padded(keys: Iterable[str]) -> dict[str, str]:
    """Those that someone has with more zeros in front, which a spreadsheet would have dropped."""
    padded = {
        key.zfill(length): key
        for key in keys
        if key.isdigit()
        for length in range(len(key) + 1, LONGEST_NUMBER + 1)
    }
    in_use = Patient.objects.filter(merged_into=None).values_list("record_key", flat=True)
    return {padded[k]: k for ks in batches(padded) for k in in_use.filter(record_key__in=ks)}


def _is_confirmed(found: FoundTest, patient: Patient) -> bool:
    """By something besides the number. `differences` says whether it agrees."""
    return any(getattr(found, n) and getattr(patient, n) for n in ("family_name", "birth_date"))


def _lost_zeros(number: str) -> str:
    return (
        f"record number {quoted(number)} may be another patient's without its leading zeros; "
        "write it in full, or add the patient first and put their name or birth date in the file"
    )


def _plan_stays(
    plan: Plan, tests: list[Planned], wards: dict[str, Ward], filing: Filing, own: set[Ward]
) -> Iterator[str]:
    """Each run of tests on one ward becomes a stay."""
    moves: list[Move] = []
    last = datetime.min.replace(tzinfo=UTC)
    for test in sorted(tests, key=lambda test: test.session.time):
        name = None if filing.ignore_wards else test.found.ward
        ward = wards.get(folded(name)) if name else moves[-1].ward if moves else filing.ward
        if ward is None:
            yield test.problem(f"there is no ward {quoted(name)}" if name else "no ward is given")
            return
        if not moves or moves[-1].ward != ward:
            dawn = _start_of(test.session.time)
            moves.append(Move(dawn if last < dawn else test.session.time, ward))
        last = test.session.time
    if own.isdisjoint(move.ward for move in moves):
        yield tests[0].problem("you can add patients to your own wards only")
    if not filing.keep_on_ward and last < timezone.now() - LONG_AGO:
        moves.append(Move(_start_of(last) + timedelta(days=1), None))
    plan.moves[tests[0].patient.record_key] = moves


def _note_other_wards(tests: list[Planned], wards: dict[str, Ward]) -> None:
    for test in tests:
        named = wards.get(folded(test.found.ward or ""))
        if named and named != test.patient.ward_at(test.session.time):
            test.notes.append(f"The file says {named}; the recorded stays differ, and are kept.")


def _start_of(when: datetime) -> datetime:
    return timezone.make_aware(datetime.combine(timezone.localdate(when), time.min))
