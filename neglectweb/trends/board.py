"""The ward board: each current patient, their latest findings and what needs doing."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Revision
from neglectweb.common.models import SiteSettings
from neglectweb.findings import Finding
from neglectweb.patients.access import visible_patients
from neglectweb.patients.models import Patient, Ward
from neglectweb.trends.series import Series, compared, points, revisions, series_by_patient

MOST_PATIENTS = 150
FLAGS = {  # the most pressing first
    "worsened": "Worsened",
    "switched": "Changed side",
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


@dataclass(frozen=True)
class Row:
    patient: Patient
    lines: list[Line]
    flags: list[str]
    days: int | None  # since the last test that was done
    not_testable: bool  # at the last try
    severity: float  # 0 to 1, and 0 unless neglect is shown

    @property
    def about(self) -> str:
        age = self.patient.age
        return self.patient.record_number + ("" if age is None else f" · {age} years")

    @property
    def last_tested(self) -> str:
        return {None: "", 0: "Today", 1: "Yesterday"}.get(self.days, f"{self.days} days ago")

    @property
    def flag_names(self) -> list[tuple[str, str]]:
        return [(flag, FLAGS[flag]) for flag in self.flags]


ORDERS = {
    "flags": lambda row: [flag not in row.flags for flag in FLAGS],
    "name": lambda _: 0,
    "severity": lambda row: -row.severity,
    "tested": lambda row: (row.days is not None, -(row.days or 0)),
}
FILTERS = {
    "all": ("All", lambda _: True),
    "neglect": ("Neglect", lambda row: any(line.finding.tone == "neglect" for line in row.lines)),
    **{flag: (name, lambda row, flag=flag: flag in row.flags) for flag, name in FLAGS.items()},
}


def rows(user: User, ward: Ward) -> list[Row]:
    """In order of name. One more than `MOST_PATIENTS` means that there are more still."""
    current = visible_patients(user).filter(stays__ward=ward, stays__end=None)
    patients = list(current.order_by("-stays__start")[: MOST_PATIENTS + 1])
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
    lines, flags, severity = [], set(), 0.0
    done: list[datetime] = []
    for one in own:
        if one.latest is None:
            continue
        latest = stored[one.latest.revision_id]
        full = latest.kind.full_scale
        lines.append(Line(one.task.label, latest.finding, _spark(one, full)))
        done.append(one.latest.time)
        if latest.finding.tone == "neglect":
            severity = max(severity, abs(one.latest.severity or 0) / full)
        if one.previous:
            change = compared(stored[one.previous.revision_id], latest)
            flags |= {change.verdict, "switched" if change.side_switch else ""}
    days = (timezone.localdate() - timezone.localdate(max(done))).days if done else None
    flags.add("never" if days is None else "due" if days >= retest_days else "")
    tried = max((one.points[-1].time for one in own), default=None)
    ordered = [flag for flag in FLAGS if flag in flags]
    return Row(patient, lines, ordered, days, bool(tried and tried not in done), severity)


def _spark(one: Series, full: float) -> str:
    sizes = [
        abs(p.severity) / full for p in (*one.earlier, one.latest) if p and p.severity is not None
    ]
    sizes = sizes[-SPARK_POINTS:]
    if len(sizes) < 2:
        return ""
    step = SPARK_WIDTH / (len(sizes) - 1)
    return " ".join(
        f"{i * step:.0f},{SPARK_HEIGHT * (1 - min(size / 0.8, 1)):.1f}"
        for i, size in enumerate(sizes)
    )
