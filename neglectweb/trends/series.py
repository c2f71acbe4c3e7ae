"""A patient's tests in order of time, one series for each task. Nothing here refits a result."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import NamedTuple
from uuid import UUID

import scoring
from neglectweb.assessments.access import counted_tests
from neglectweb.assessments.models import Revision, Test
from neglectweb.findings import Finding, change
from neglectweb.patients.models import Patient
from neglectweb.sheets.models import Task

WITHIN_OBJECTS = ("left_within_objects", "right_within_objects")
NEGLECT = ("left_neglect", "right_neglect", *WITHIN_OBJECTS)
JUDGED = (*NEGLECT, "no_bias_shown")
SITTING = timedelta(hours=1)


class Point(NamedTuple):
    """A test as a list needs it: a board's thousand model objects would take too long to make."""

    patient_id: UUID
    revision_id: UUID
    time: datetime
    task: str
    sheet: UUID | None  # shared by the forms of one kind, and by a sheet's versions
    label: str
    verdict: str  # empty if not testable
    severity: float | None

    @property
    def same_sheet(self) -> UUID | str:
        return self.sheet or self.label

    @property
    def weight(self) -> tuple[bool, bool, bool, float]:
        """Of one sitting's tests, the one that shows most neglect leads."""
        scored = self.verdict not in ("", "not_scorable")
        return self.verdict in NEGLECT, scored, self.severity is not None, abs(self.severity or 0)


def point(test: Test) -> Point:
    now, session = test.current, test.session
    family = now.sheet.family if now.sheet else None
    fields = (now.task, family, now.label, now.verdict, now.severity)
    return Point(session.patient_id, now.id, session.time, *fields)


def points(patients: Iterable[Patient]) -> list[Point]:
    revision = ("task", "sheet__family", "label", "verdict", "severity")
    rows = counted_tests(patients).values_list(
        "session__patient", "current", "session__time", *(f"current__{name}" for name in revision)
    )
    return list(map(Point._make, rows))


def revisions(wanted: Iterable[Point | None]) -> dict[UUID, Revision]:
    ids = {point.revision_id for point in wanted if point}
    return Revision.objects.only("task", "status", "result_json").in_bulk(ids)


@dataclass(frozen=True)
class Series:
    task: Task
    points: list[Point]  # oldest first

    @cached_property
    def sittings(self) -> list[list[Point]]:
        """The tests that were done. Different sheets within the hour count as one sitting, also
        when each was entered by itself: an easier sheet minutes later is no recovery."""
        sittings: list[list[Point]] = []
        for point in self.points:
            if not point.verdict:
                continue
            if sittings and _joins(sittings[-1], point):
                sittings[-1].append(point)
            else:
                sittings.append([point])
        return sittings

    @cached_property
    def latest(self) -> Point | None:
        return lead(self.sittings[-1]) if self.sittings else None

    @cached_property
    def earlier(self) -> list[Point]:
        """What to compare the latest with: of each earlier sitting, its own sheet if possible."""
        if self.latest is None:
            return []
        chosen = [lead(sitting, like=self.latest) for sitting in self.sittings[:-1]]
        # A test without a comparable score must not hide a change since the one before it.
        scored = [p for p in chosen if p.verdict != "not_scorable"]
        alike = [p for p in scored if (p.severity is None) == (self.latest.severity is None)]
        return alike or scored or chosen

    @property
    def previous(self) -> Point | None:
        return self.earlier[-1] if self.earlier else None


def _joins(sitting: list[Point], point: Point) -> bool:
    if point.time - sitting[0].time > SITTING:
        return False
    return point.time == sitting[-1].time or all(p.same_sheet != point.same_sheet for p in sitting)


def lead(sitting: list[Point], like: Point | None = None) -> Point:
    if len(sitting) == 1:
        return sitting[0]
    return max(sitting, key=lambda p: (bool(like and p.same_sheet == like.same_sheet), p.weight))


def series(tests: Iterable[Point]) -> list[Series]:
    by_task = defaultdict(list)
    for point in tests:
        by_task[point.task].append(point)
    return [Series(task, by_task[task]) for task in Task if task in by_task]


def series_by_patient(tests: Iterable[Point]) -> defaultdict[UUID, list[Series]]:
    grouped = defaultdict(list)
    for point in tests:
        grouped[point.patient_id].append(point)
    return defaultdict(list, {patient: series(own) for patient, own in grouped.items()})


def compared(before: Revision, after: Revision) -> scoring.Change:
    if before.task != after.task:  # hearing and sight are scored alike, but are unlike things
        return scoring.Change("not_comparable", reason="different_kinds")
    if before.result is None or after.result is None:
        return scoring.Change("not_comparable", reason="not_scorable")
    return scoring.compare(before.result, after.result)


def change_in_words(before: Test, after: Test) -> Finding:
    first, second = before.current, after.current
    outcome = compared(first, second)
    differences = []
    if first.medium != second.medium:
        media = f"{first.get_medium_display()}, then {second.get_medium_display().lower()}"
        differences.append(f"{media}: the medium alone may change the score.")
    alike = outcome.same_layout
    if first.sheet and second.sheet:
        alike = first.sheet.equivalent_to(second.sheet)
    if outcome.difference is not None and not alike:
        differences.append("The sheets differ, and one may be harder.")
    earlier = dict(before.session.conditions)
    differences += [
        f"{name.capitalize()}: {earlier[name].lower()}, then {value.lower()}."
        for name, value in after.session.conditions
        if earlier.get(name, value) != value
    ]
    return change.describe(outcome, first.result, second.result, tuple(differences))


def disagreement(tests: Iterable[Test]) -> str:
    """Where one session's tests point different ways, and what may explain it."""
    judged = [test.current for test in tests if test.current.verdict in JUDGED]
    sides = {now.verdict.split("_")[0] for now in judged}
    if len(sides) < 2:
        return ""
    if {"left", "right"} <= sides:
        advice = "Check that no sheet was entered the wrong way round."
    else:
        advice = "Neglect often shows on one task only, so a clear result does not rule it out."
    shown = "; ".join(f"{now.finding.headline.lower()} on {now.label}" for now in judged)
    return f"These tests disagree: {shown}. {advice}"
