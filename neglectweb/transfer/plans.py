"""What an import would store, worked out in full before any of it is."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime, time
from itertools import islice
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Revision, Session
from neglectweb.assessments.writes import Entry
from neglectweb.common.forms import EARLIEST
from neglectweb.common.models import StoredFile
from neglectweb.formats import FoundTest, Problem
from neglectweb.formats.errors import listed, quoted
from neglectweb.layouts import TargetLayout
from neglectweb.matching import targets_and_gaps
from neglectweb.patients.models import Patient
from neglectweb.patients.stays import Move
from neglectweb.responses import HitResponses
from neglectweb.sheets.models import Sheet, Task
from scoring import MIN_TARGETS

NOON = time(12)


@dataclass
class Planned:
    """One test of an import. Its patient and session are unsaved if they are new."""

    file: StoredFile
    found: FoundTest
    patient: Patient
    session: Session
    task: str = Task.CANCELLATION  # of a hit/miss test whose file does not say
    sheet: Sheet | None = None
    time_given: bool = True  # or else its file has no date, and it may be any earlier upload
    stored_as: UUID | None = None  # the id of the test that it repeats
    repeat: bool = False
    notes: list[str] = field(default_factory=list)

    @property
    def new_patient(self) -> bool:
        return self.patient._state.adding

    @property
    def entry(self) -> Entry:
        found = self.found
        named = (found.task or "").lower()
        if found.responses.kind == Task.BISECTION.kind:
            task: str = Task.BISECTION
        elif named in Task.values and named != Task.BISECTION:
            task = named
        else:
            task = self.sheet.task if self.sheet else self.task
        label = found.label or ("" if named in Task.values else found.task or "")
        return Entry(
            task,
            found.responses,
            medium=found.medium or "paper",
            sheet=self.sheet,
            label="" if self.sheet else label,
            source=self.file,
        )

    def problem(self, cause: str) -> str:
        return Problem(self.found.row, cause).in_file(self.file.name)


@dataclass
class Plan:
    user: User
    tests: list[Planned]
    moves: dict[str, list[Move]] = field(default_factory=dict)  # of new patients, by record key

    @property
    def to_add(self) -> list[Planned]:
        return [test for test in self.tests if not test.repeat]

    @property
    def patients(self) -> list[Patient]:
        return list({test.patient.record_key: test.patient for test in self.tests}.values())

    @property
    def counts(self) -> dict[str, int]:
        added = len(self.to_add)
        return {
            "added": added,
            "repeats": len(self.tests) - added,
            "new_patients": len(self.moves),
            "matched_patients": len(self.patients) - len(self.moves),
        }


def finish(plan: Plan, problems: Iterable[str] = ()) -> Plan:
    """Check every test, and find its sheet and whether it is already stored."""
    faults = [test.problem(cause) for test in plan.tests for cause in _faults(test)]
    if messages := list(dict.fromkeys([*problems, *faults])):
        raise ValidationError(messages)
    _find_sheets(plan.tests)
    mark_repeats(plan.tests)
    return plan


def moment(day: date, clock: time | None, now: datetime) -> datetime:
    if clock is None:
        if day == timezone.localdate(now):
            return now
        clock = NOON
    joined = datetime.combine(day, clock)
    return joined if joined.tzinfo else timezone.make_aware(joined)


def mark_repeats(tests: list[Planned]) -> None:
    """The same responses from the same patient at the same time are the same test.

    Every revision counts, so a test that has since been corrected or struck out does not return.
    """
    stored: dict[Any, list[tuple[UUID, datetime, str]]] = defaultdict(list)
    for ids in batches({test.patient.id for test in tests if not test.new_patient}):
        revisions = Revision.objects.filter(session__patient__in=ids).exclude(responses_json="")
        for test_id, patient_id, when, name, task, text in revisions.values_list(
            "test", "session__patient", "session__time", "source__name", "task", "responses_json"
        ).iterator():
            responses = Revision(task=task, responses_json=text).responses
            stored[patient_id, responses].append((test_id, when, name))
    # One file may hold two perfect sheets from one day; a second file with them is a copy.
    in_file: Counter[Any] = Counter()
    in_import: Counter[Any] = Counter()
    for test in tests:
        whose = (test.patient.id, test.found.responses)
        alike = stored.get(whose, ())
        earlier = sorted({id_ for id_, when, name in alike if _same_time(test, when, name)})
        key = (*whose, test.session.time)
        in_file[key, test.file.id] += 1
        nth = in_file[key, test.file.id]
        test.stored_as = earlier[nth - 1] if nth <= len(earlier) else None
        test.repeat = nth <= max(len(earlier), in_import[key])
        in_import[key] = max(nth, in_import[key])


def batches(items: Iterable[Any], size: int = 500) -> Iterator[list[Any]]:
    """A query takes only so many parameters."""
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch


def _same_time(test: Planned, stored: datetime, file_name: str) -> bool:
    if not test.time_given and file_name == test.file.name:
        return True
    if timezone.localdate(stored) != timezone.localdate(test.session.time):
        return False
    return test.found.time is None or abs((stored - test.session.time).total_seconds()) < 60


def _faults(test: Planned) -> Iterator[str]:
    found, born = test.found, test.patient.birth_date
    day = timezone.localdate(test.session.time)
    if test.session.time > timezone.now():
        yield f"the test's date, {day}, is in the future"
    if day < (born or EARLIEST):
        yield f"the test's date, {day}, is before the patient's birth"
    if isinstance(found.responses, HitResponses) and len(found.responses.x) < MIN_TARGETS:
        whose = f" of {quoted(found.participant)}" if found.participant else ""
        yield f"a test needs {MIN_TARGETS} targets; this one{whose} has {len(found.responses.x)}"
    if found.unsure_rows:
        rows = f"row{'s' * (len(found.unsure_rows) > 1)} {listed(found.unsure_rows)}"
        yield (
            f"in the test that starts here, the scan reader was unsure of {rows}. Check those "
            "marks on the sheet, correct them and set unsure to 0"
        )


def _find_sheets(tests: list[Planned]) -> None:
    """A test with exactly the targets of a stored sheet was done on that sheet."""
    sheets = {}
    for sheet in (Sheet.objects.library() | Sheet.objects.printed()).exclude(task=Task.BISECTION):
        if isinstance(layout := sheet.layout, TargetLayout):
            targets = tuple((item.x, item.y) for item in targets_and_gaps(layout)[0])
            sheets[targets, len(layout.items), (layout.width, layout.height)] = sheet
    for test in tests:
        if isinstance(r := test.found.responses, HitResponses) and r.y and r.size and not r.y_up:
            test.sheet = sheets.get(
                (tuple(zip(r.x, r.y, strict=True)), len(r.x) + len(r.gaps), r.size)
            )
