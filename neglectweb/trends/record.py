"""All that the patient's page and the report say of one patient, from a fixed number of queries."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import groupby

from django.utils import timezone

from neglectweb.assessments.access import counted_tests
from neglectweb.assessments.models import Session, Test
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
        named = zip(("previous", "first"), one.earlier[-1:] + one.earlier[:-1][:1], strict=False)
        before = [(name, self.by_revision[earlier.revision_id]) for name, earlier in named]
        return Latest(
            one.task,
            test,
            [Since(name, earlier, change_in_words(earlier, test)) for name, earlier in before],
            [self.by_revision[p.revision_id] for p in one.sittings[-1] if p != one.latest],
            last if last.session.time > test.session.time else None,
        )

    def sessions(self) -> list[tuple[Session, Ward | None, list[Test]]]:
        """The latest first."""
        grouped = [(s, list(tests)) for s, tests in groupby(self.tests, lambda t: t.session)]
        return [(s, self.patient.ward_at(s.time), tests) for s, tests in reversed(grouped)]

    def trend(self, since_onset: bool = False, height: int | None = None) -> Chart | None:
        """With `height`, the two most recent panels share that much room."""
        panels: dict[tuple[int, str], Panel] = {}
        for test, mark in zip(self.tests, self._marks, strict=True):
            now, task = test.current, Task(test.current.task)
            title, reach = f"{task.label}: severity", 0.4
            scored = mark._replace(value=now.severity, low=now.severity_low, high=now.severity_high)
            if task is Task.BISECTION:
                title, reach, result = f"{task.label}: weighting bias", 0.8, now.result
                if isinstance(result, BisectionResult) and result.trials and result.ewb is None:
                    title, reach = "Centred lines: mean error (mm)", 20
                    error = {"low": result.dbe_low_mm, "high": result.dbe_high_mm}
                    scored = mark._replace(value=result.dbe_mm, **error)  # type: ignore[arg-type]
            key = (Task.values.index(task), title)
            panels.setdefault(key, Panel(title, [], reach)).marks.append(scored)
        caption = "Zero is no bias. Bars are 95% intervals, and the bands are ward stays."
        ordered = [panels[key] for key in sorted(panels)]
        if height:
            ordered = sorted(ordered, key=lambda panel: panel.marks[-1].time, reverse=True)[:2]
        each = height // len(ordered) if height and ordered else 200
        return self._chart("Severity over time", caption, ordered, since_onset, each)

    def search_trend(self, since_onset: bool) -> Chart | None:
        searches = [
            (mark, result.search)
            for test, mark in zip(self.tests, self._marks, strict=True)
            if isinstance(result := test.current.result, HitsResult) and result.search
        ]
        panels = [
            Panel(title, marks)
            for name, title in SEARCH_MEASURES.items()
            if (
                marks := [
                    m._replace(value=v) for m, s in searches if (v := getattr(s, name)) is not None
                ]
            )
        ]
        caption = "From tests done on a screen. An orderly search has a high R and few crossings."
        return self._chart("Search over time", caption, panels, since_onset, 110)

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
    def _marks(self) -> list[Mark]:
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
            marks.append(Mark(_local(test.session.time), sheet, test.get_absolute_url(), words))
        return marks


def _local(time: datetime) -> datetime:
    return timezone.localtime(time).replace(tzinfo=None)
