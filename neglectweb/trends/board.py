"""The ward board: each current patient, their latest findings and what needs doing."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID

from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Revision
from neglectweb.common.models import SiteSettings
from neglectweb.findings import Finding
from neglectweb.findings.change import outcome
from neglectweb.patients.access import visible_patients
from neglectweb.patients.models import Patient, Ward
from neglectweb.responses import Result
from neglectweb.trends.series import (
    WITHIN_OBJECTS,
    Series,
    compared,
    points,
    revisions,
    series_by_patient,
)
from scoring import HitsResult

MOST_PATIENTS = 150
FLAGS = {  # the most pressing first
    "worsened": "Worsened",
    "switched": "Changed side",
    "nothing": "No response",
    "never": "Never tested",
    "due": "Retest due",
}
SPARK_WIDTH, SPARK_HEIGHT, SPARK_POINTS = 64, 22, 8


@dataclass(frozen=True)
class Line:
    """One task on a patient's row."""

    task: str
    finding: Finding
    spark: str  # the points of an SVG line: the amount of neglect at each of the last sittings
    when: str  # only where this is older than the patient's last test


@dataclass(frozen=True)
class Row:
    patient: Patient
    lines: list[Line]
    flags: list[str]
    days: int | None  # since the last test that was done
    not_testable: bool  # at the last try
    severity: float | None  # 0 to 1, where neglect is shown

    @property
    def about(self) -> str:
        age = self.patient.age
        return self.patient.record_number + ("" if age is None else f" · {age} years")

    @property
    def last_tested(self) -> str:
        return "" if self.days is None else _ago(self.days)

    @property
    def flag_names(self) -> list[tuple[str, str]]:
        return [(flag, FLAGS[flag]) for flag in self.flags]


ORDERS: dict[str, Callable[[Row], Any]] = {
    "flags": lambda row: [flag not in row.flags for flag in FLAGS],
    "name": lambda _: 0,
    "severity": lambda row: (row.severity is None, -(row.severity or 0)),
    "tested": lambda row: (row.days is not None, -(row.days or 0)),
}
FILTERS: dict[str, tuple[str, Callable[..., bool]]] = {
    "all": ("All", lambda _: True),
    "neglect": ("Neglect", lambda row: row.severity is not None),
    **{flag: (name, lambda row, flag=flag: flag in row.flags) for flag, name in FLAGS.items()},
}


def rows(user: User, ward: Ward) -> list[Row]:
    """The latest `MOST_PATIENTS` admissions, in order of name."""
    current = visible_patients(user).filter(stays__ward=ward, stays__end=None)
    patients = list(current.order_by("-stays__start")[:MOST_PATIENTS])
    tests = series_by_patient(points(patients))
    stored = revisions(
        p for own in tests.values() for one in own for p in (one.latest, one.previous)
    )
    retest_days = SiteSettings.load().retest_days
    patients.sort(key=lambda patient: patient.search_text)
    return [_row(patient, tests[patient.id], stored, retest_days) for patient in patients]


def _row(
    patient: Patient, own: list[Series], stored: dict[UUID, Revision], retest_days: int
) -> Row:
    done = max((one.sittings[-1][-1].time for one in own if one.sittings), default=None)
    days = _days_since(done) if done else None
    flags = {"never"} if days is None else {"due"} if days >= retest_days else set()
    lines, severities = [], []
    for one in own:
        if one.latest is None:
            continue
        latest = stored[one.latest.revision_id]
        full, age = latest.kind.full_scale, _days_since(one.latest.time)
        # The line follows neglect across the sheet, and would lie flat beside neglect of objects.
        spark = "" if one.latest.verdict in WITHIN_OBJECTS else _spark(one, full)
        lines.append(Line(one.task.label, latest.finding, spark, "" if age == days else _ago(age)))
        if latest.finding.tone == "neglect":
            severities.append(abs(one.latest.severity or 0) / full)
        if _no_response(latest.result):
            flags.add("nothing")
        if one.previous:
            flags.add(outcome(compared(stored[one.previous.revision_id], latest)))
    not_testable = any(done is None or one.points[-1].time > done for one in own)
    ordered = [flag for flag in FLAGS if flag in flags]
    return Row(patient, lines, ordered, days, not_testable, max(severities, default=None))


def _no_response(result: Result | None) -> bool:
    if isinstance(result, HitsResult):
        return not result.hits
    return result is not None and not result.trials


def _days_since(time: datetime) -> int:
    return (timezone.localdate() - timezone.localdate(time)).days


def _ago(days: int) -> str:
    return {0: "Today", 1: "Yesterday"}.get(days, f"{days:,} days ago")


def _spark(one: Series, full: float) -> str:
    sizes = [
        abs(p.severity) / full for p in (*one.earlier, one.latest) if p and p.severity is not None
    ]
    sizes = sizes[-SPARK_POINTS:]
    if len(sizes) < 2 or one.latest is None or one.latest.severity is None:
        return ""
    step = SPARK_WIDTH / (len(sizes) - 1)
    return " ".join(
        f"{i * step:.0f},{SPARK_HEIGHT * (1 - min(size / 0.8, 1)):.1f}"
        for i, size in enumerate(sizes)
    )
