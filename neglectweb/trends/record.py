"""All that the patient's page and the report say of one patient, from a fixed number of queries."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from django.utils import timezone

from neglectweb.assessments.access import counted_tests
from neglectweb.assessments.models import Revision, Session, Test
from neglectweb.charts.base import Chart
from neglectweb.charts.trend import Band, Mark, Panel, trend
from neglectweb.findings import Finding
from neglectweb.patients.models import Patient, Ward
from neglectweb.sheets.models import Sheet, Task
from neglectweb.trends.series import Series, change_in_words, point, series
from scoring import BisectionResult, HitsResult

SEARCH_MEASURES = {
    "best_r": "Orderly sweep (best R)",
    "intersection_rate": "Crossings for each mark",
    "revisits_delayed": "Returns to a marked target",
    "q_score": "Speed with accuracy (Q score)",
}


@dataclass(frozen=True)
class Since:
    name: str
    test: Test
    change: Finding


@dataclass(frozen=True)
class Latest:
    """Where a patient stands on one task."""

    task: Task
    test: Test
    changes: list[Since]
    alongside: list[Test]  # other sheets of the same sitting
    tried_since: Test | None  # a later try that was not testable


class Record:
    def __init__(self, patient: Patient) -> None:
        self.patient = patient
        self.tests = list(counted_tests([patient]).defer("current__responses_json"))
        ids = {test.current.sheet_id for test in self.tests}
        sheets = Sheet.objects.defer("layout_json").in_bulk(ids | {None})
        for test in self.tests:
            test.current.sheet = sheets.get(test.current.sheet_id)
        self.by_revision = {test.current.id: test for test in self.tests}

    @cached_property
    def latest(self) -> list[Latest]:
        return [self._latest(one) for one in series(map(point, self.tests))]

    def _latest(self, one: Series) -> Latest:
        last = self.by_revision[one.points[-1].revision_id]
        if one.latest is None:
            return Latest(one.task, last, [], [], None)
        test = self.by_revision[one.latest.revision_id]
        changes = []
        # Where a test was passed over for want of a score, "previous" and "first" would mislead.
        kind = "" if len(one.earlier) == len(one.sittings) - 1 else " comparable"
        named = zip(("previous", "first"), one.earlier[-1:] + one.earlier[:-1][:1], strict=False)
        for name, earlier in named:
            before = self.by_revision[earlier.revision_id]
            changes.append(Since(name + kind, before, change_in_words(before, test)))
        alongside = [self.by_revision[p.revision_id] for p in one.sittings[-1] if p != one.latest]
        tried_since = last if last.session.time > one.sittings[-1][-1].time else None
        return Latest(one.task, test, changes, alongside, tried_since)

    def sessions(self) -> list[tuple[Session, Ward | None, list[Test]]]:
        """The latest first."""
        grouped = [(s, list(tests)) for s, tests in groupby(self.tests, lambda t: t.session)]
        return [(s, self.patient.ward_at(s.time), tests) for s, tests in reversed(grouped)]

    def trend(self, since_onset: bool = False, height: int | None = None) -> Chart | None:
        """With `height`, the two most recent panels with scores share that much room."""
        ordered = [panel for task in Task for panel in self._panels(task)]
        values = [mark.value for panel in ordered for mark in panel.marks]
        if set(values) <= {None}:
            return None
        caption = "Zero is no bias. Bars are 95% intervals, and the bands are ward stays."
        caption += " A dotted line is a test without a score." if None in values else ""
        if height:
            scored = [panel for panel in ordered if any(m.value is not None for m in panel.marks)]
            ordered = sorted(scored, key=lambda panel: panel.marks[-1].time, reverse=True)[:2]
        each = height // len(ordered) if height else 210
        return self._chart("Severity over time", caption, ordered, since_onset, each)

    def _panels(self, task: Task) -> list[Panel]:
        """One for each measure of the task. A test without a score is a gap in the first."""
        own = [(test.current, mark) for test, mark in self._marks if test.current.task == task]
        panels: dict[str, Panel] = {}
        gaps = []
        for now, mark in own:
            measures = _measures(now)
            gaps += [] if measures else [mark]
            for name, reach, value, low, high in measures:
                panel = panels.setdefault(name, Panel(f"{task.label}: {name}", [], reach))
                panel.marks.append(mark._replace(value=value, low=low, high=high))
        ordered = list(panels.values()) or ([Panel(task.label, [], 0.4)] if gaps else [])
        for first in ordered[:1]:
            first.marks[:] = sorted(first.marks + gaps, key=lambda mark: mark.time)
        return ordered

    def search_trend(self, since_onset: bool) -> Chart | None:
        searches = [
            (mark, result.search)
            for test, mark in self._marks
            if isinstance(result := test.current.result, HitsResult) and result.search
        ]
        panels = []
        for name, title in SEARCH_MEASURES.items():
            marks = [mark._replace(value=getattr(search, name)) for mark, search in searches]
            if marks := [mark for mark in marks if mark.value is not None]:
                panels.append(Panel(title, marks))
        caption = "From tests done on a screen. An orderly search has a high R and few crossings."
        return self._chart("Search over time", caption, panels, since_onset, 120)

    def _chart(
        self, title: str, caption: str, panels: list[Panel], since_onset: bool, height: int
    ) -> Chart | None:
        if not panels:
            return None
        bands = [
            Band(str(stay.ward), _local(stay.start), _local(stay.end) if stay.end else datetime.max)  # noqa: DTZ901
            for stay in self.patient.stay_list
        ]
        onset = self.patient.onset_date if since_onset else None
        return trend(title, caption, panels, bands, onset, height)

    @cached_property
    def _marks(self) -> list[tuple[Test, Mark]]:
        marks = []
        for test in self.tests:
            now = test.current
            # Fresh forms of one kind are equivalent, so they share a symbol.
            sheet = now.label.removesuffix(now.sheet.code).strip() if now.sheet else now.label
            if now.medium == "screen":
                sheet += ", on screen"
            words = (
                f"Not testable: {now.not_testable}" if now.not_testable else now.finding.headline
            )
            mark = Mark(_local(test.session.time), sheet, test.get_absolute_url(), words)
            marks.append((test, mark))
        return marks


class Measure(NamedTuple):
    name: str
    reach: float
    value: float
    low: float | None = None
    high: float | None = None


def _measures(now: Revision) -> list[Measure]:
    result, found = now.result, []
    if now.severity is not None:
        name = "severity" if isinstance(result, HitsResult) else "weighting bias"
        reach = 0.8 * now.kind.full_scale
        found.append(Measure(name, reach, now.severity, now.severity_low, now.severity_high))
    elif isinstance(result, BisectionResult) and result.dbe_mm is not None:
        error = result.dbe_mm, result.dbe_low_mm, result.dbe_high_mm
        found.append(Measure("mean error (mm)", 20, *error))
    if isinstance(result, HitsResult) and result.allocentric_a is not None:
        found.append(Measure("within objects", 0.8, result.allocentric_a))
    return found


def _local(time: datetime) -> datetime:
    return timezone.localtime(time).replace(tzinfo=None)
