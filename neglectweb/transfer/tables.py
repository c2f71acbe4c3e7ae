"""The exported tables: scores, raw responses, and the dictionary of their columns."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from itertools import chain
from typing import Any
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from neglectweb.assessments.models import Session, Test
from neglectweb.formats.spreadsheets import Block, Cell, Worksheet
from neglectweb.responses import BisectionResponses, HitResponses
from neglectweb.transfer.measures import MEASURES
from neglectweb.transfer.models import PseudonymKey
from neglectweb.transfer.plans import batches


@dataclass(frozen=True)
class Column:
    name: str
    meaning: str
    of: Callable[[Any], Cell]


def _age_band(test: Test) -> str | None:
    age = test.session.patient.age_on(timezone.localdate(test.session.time))
    if age is None:
        return None
    return "90 or over" if age >= 90 else f"{age // 10 * 10} to {age // 10 * 10 + 9}"


def _days_since_onset(test: Test) -> int | None:
    onset = test.session.patient.onset_date
    return (timezone.localdate(test.session.time) - onset).days if onset else None


def _ward(test: Test) -> str | None:
    ward = test.session.patient.ward_at(test.session.time)
    return ward.name if ward else None


def _field(name: str, meaning: str, owner: Callable[[Test], object]) -> Column:
    return Column(name, meaning, lambda test: getattr(owner(test), name))


def _patient(name: str, meaning: str) -> Column:
    return _field(name, meaning, lambda test: test.session.patient)


def _session(name: str, meaning: str) -> Column:
    return _field(name, meaning, lambda test: test.session)


def _revision(name: str, meaning: str) -> Column:
    return _field(name, meaning, lambda test: test.current)


def _research(key: PseudonymKey, first_days: dict[UUID, date]) -> tuple[Column, ...]:
    def days_since_first(test: Test) -> int:
        return (timezone.localdate(test.session.time) - first_days[test.session.patient_id]).days

    # Letters lead the codes, or a spreadsheet would take 12E4 for a number.
    return (
        Column("test_id", "A code for the test", lambda test: f"T{key.code(test.id)}"),
        Column(
            "pseudonym",
            "A code for the patient, the same in every export from this site",
            lambda test: f"P{key.code(test.session.patient_id)}",
        ),
        Column("days_since_onset", "Days from the stroke to the test, if known", _days_since_onset),
        Column(
            "days_since_first_test", "Days from their first test in this export", days_since_first
        ),
    )


IDENTIFIED = (
    Column("test_id", "The test's id on this site", lambda test: str(test.id)),
    _patient("record_number", "The patient's record number: read it as text"),
    _patient("family_name", "The patient's family name"),
    _patient("given_name", "The patient's given name"),
    _patient("birth_date", "The date of birth"),
    _patient("onset_date", "The date of the stroke"),
    Column(
        "date",
        "When the test was done, in the site's time zone",
        lambda test: timezone.localtime(test.session.time).replace(microsecond=0),
    ),
    Column("ward", "The patient's ward at that time", _ward),
    Column("test_name", "The sheet, or what the test was called", lambda test: test.current.label),
)
TEST = (
    _revision("task", "cancellation, auditory, tactile, perimetry or bisection"),
    _revision("medium", "paper, screen or other"),
)
RESEARCH_ONLY = (Column("age_band", "Age at the test, in bands of ten years", _age_band),)
FREE_TEXT = (
    _session("examiner", "Who gave the test"),
    _session("note", "The note on the session"),
    _revision("not_testable", "Why the patient could not be tested"),
)
RESULT = (
    _patient("lesion_side", "right, left or both hemispheres"),
    _patient("simulated", "1 for a demonstration patient, who does not exist"),
    *(
        _session(
            field.name,
            f"{str(field.verbose_name).capitalize()}: "
            + ", ".join(code for code, _ in field.choices or () if code),
        )
        for field in Session._meta.fields
        if field.name in Session.CONDITIONS
    ),
    _revision("status", "scored, or not_testable; struck-out tests are never exported"),
    _revision(
        "verdict",
        "left_neglect, right_neglect, no_bias_shown, no_norms or not_scorable; on a gap sheet "
        "with neglect within objects alone, left_within_objects or right_within_objects",
    ),
    _revision("scorer_version", "The version of the scoring"),
    Column(
        "alpha",
        "The two-sided level of a hit/miss verdict",
        lambda t: getattr(t.current.result, "alpha", None),
    ),
    *(Column(m.name, m.meaning, lambda test, m=m: m.of(test.current.result)) for m in MEASURES),  # type: ignore[misc]
)
RESPONSE = {
    "row_type": "target, left_gap, right_gap, false_alarm, tap, or line (of a bisection test)",
    "x": "Position, growing to the patient's right",
    "y": "Position up or down",
    "hit": "1 if the target was found, or the gap figure was marked as whole",
    "marked_broken": "1 if the figure was marked as having a gap",
    "repeated_marks": "Marks on the target after its first",
    "time_ms": "The time of the tap since the start",
    "y_direction": "Which way y grows: down or up",
    "sheet_width": "In the units of x",
    "sheet_height": "In the units of y",
    "tap_radius": "A tap counts for the nearest target within this distance",
    "left": "The line's left end, in mm from the page's centre",
    "right": "The line's right end, in mm from the page's centre",
    "mark": "The patient's mark, in mm from the page's centre; empty if skipped",
}


class Export:
    def __init__(self, tests: QuerySet[Test], *, identified: bool) -> None:
        """`tests` come from `counted_tests`, oldest first."""
        self.tests, self.identified = tests, identified
        self._by_patient: dict[UUID, list[UUID]] = {}
        first_days: dict[UUID, date] = {}
        for patient_id, id_, time in tests.values_list("session__patient", "id", "session__time"):
            self._by_patient.setdefault(patient_id, []).append(id_)
            first_days.setdefault(patient_id, timezone.localdate(time))
        self.patient_ids = list(self._by_patient)
        self._about: tuple[Column, ...] = (*IDENTIFIED, *TEST)
        if not identified:
            key = PseudonymKey.load()
            self.patient_ids.sort(key=key.code)  # the order of admission could tell who is who
            self._about = (*_research(key, first_days), *TEST)
        self._score_columns = (*self._about, *(FREE_TEXT if identified else RESEARCH_ONLY), *RESULT)

    def scores(self) -> Worksheet:
        columns = self._score_columns
        rows = ([[column.of(test) for column in columns]] for test in self._tests("responses_json"))
        return Worksheet("Scores", [column.name for column in columns], rows)

    def responses(self) -> Worksheet:
        header = [*(column.name for column in self._about), *RESPONSE]
        return Worksheet("Responses", header, map(self._responses, self._tests("result_json")))

    def dictionary(self) -> Worksheet:
        rows = [
            (column.name, "both" if column in self._about else "scores", column.meaning)
            for column in self._score_columns
        ]
        rows += [(name, "responses", meaning) for name, meaning in RESPONSE.items()]
        return Worksheet("Dictionary", ("column", "table", "meaning"), [rows])

    def _tests(self, unused: str) -> Iterator[Test]:
        """A few at a time, so that memory does not grow with the export."""
        tests = self.tests.select_related("session__patient").defer(f"current__{unused}")
        in_order = chain.from_iterable(self._by_patient[id_] for id_ in self.patient_ids)
        patient = None
        for ids in batches(in_order, 200):
            loaded = tests.in_bulk(ids)
            for test in (loaded[id_] for id_ in ids if id_ in loaded):
                if patient != test.session.patient:
                    patient = test.session.patient
                test.session.patient = patient  # one copy, so that the stays are loaded once
                yield test

    def _responses(self, test: Test) -> Block:
        responses = test.current.responses
        if responses is None:
            return []
        about = [column.of(test) for column in self._about]
        rows = (
            _hit_rows(responses) if isinstance(responses, HitResponses) else _line_rows(responses)
        )
        return [[*about, *map(row.get, RESPONSE)] for row in rows]


def _line_rows(responses: BisectionResponses) -> Iterator[dict[str, Cell]]:
    for left, right, mark in zip(responses.left, responses.right, responses.mark, strict=True):
        yield {"row_type": "line", "left": left, "right": right, "mark": mark}


def _hit_rows(responses: HitResponses) -> Iterator[dict[str, Cell]]:
    width, height = responses.size or (None, None)
    sheet: dict[str, Cell] = {
        "y_direction": "up" if responses.y_up else "down",
        "sheet_width": width,
        "sheet_height": height,
        "tap_radius": None if responses.taps is None else responses.tap_radius,
    }

    def row(kind: str, x: float, y: float | None, **cells: Cell) -> dict[str, Cell]:
        return {"row_type": kind, "x": x, "y": y, **cells, **sheet}

    repeats, broken = Counter(responses.repeats), set(responses.marked_broken)
    for at, (x, hit) in enumerate(zip(responses.x, responses.hit, strict=True)):
        y = responses.y[at] if responses.y else None
        yield row("target", x, y, hit=hit, marked_broken=at in broken, repeated_marks=repeats[at])
    for gap in responses.gaps:
        yield row(
            f"{gap.side}_gap", gap.x, gap.y, hit=gap.marked_whole, marked_broken=gap.marked_broken
        )
    for point in responses.false_alarms:
        yield row("false_alarm", point.x, point.y)
    for tap in responses.taps or ():
        yield row("tap", tap.x, tap.y, time_ms=tap.time_ms)
