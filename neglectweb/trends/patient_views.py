from collections import defaultdict
from itertools import combinations
from typing import Any
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import render

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import counted_tests, open_session
from neglectweb.assessments.models import Revision, Session, Status, Test
from neglectweb.charts import overlay
from neglectweb.common.templatetags.pages import moment
from neglectweb.findings import change
from neglectweb.findings.words import interval, number
from neglectweb.patients.access import open_patient
from neglectweb.patients.models import Patient
from neglectweb.trends.record import Record
from neglectweb.trends.series import change_in_words, compared, disagreement, lead, point, series
from scoring import HitsResult

LISTED_SESSIONS = 20


@needs(Right.READ)
def patient_page(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Viewed the patient's page")
    record = Record(patient)
    since_onset = request.GET.get("axis") == "onset"
    sessions = record.sessions()
    struck_out = Test.objects.filter(session__patient=patient, current__status=Status.STRUCK_OUT)
    context = {
        "patient": patient,
        "latest": record.latest,
        "limit": change.LIMIT if any(latest.changes for latest in record.latest) else "",
        "charts": list(filter(None, (record.trend(since_onset), record.search_trend(since_onset)))),
        "since_onset": since_onset,
        "sessions": sessions if "all" in request.GET else sessions[:LISTED_SESSIONS],
        "session_count": len(sessions),
        "struck_out": struck_out.select_related("session", "current").order_by("-session__time"),
        "amendments": patient.amendments.select_related("author"),
    }
    return render(request, "trends/patient.html", context)


def _shown(test: Test) -> dict[str, Any]:
    now = test.current
    return {"test": test, "chart": now.result and now.kind.picture(now.responses, now.result)}


@needs(Right.READ)
def session_page(request: Request, session_id: UUID) -> HttpResponse:
    session = open_session(request.user, session_id, "Viewed a session")
    tests = list(counted_tests([session.patient]).filter(session=session))
    context = {
        "patient": session.patient,
        "session": session,
        "ward": session.patient.ward_at(session.time),
        "shown": [_shown(test) for test in tests],
        "disagreement": disagreement(tests),
    }
    return render(request, "trends/session.html", context)


class TwoSessionsForm(forms.Form):
    before = forms.ChoiceField(label="Earlier session")
    after = forms.ChoiceField(label="Later session")

    def __init__(self, patient: Patient, data: dict[str, Any]) -> None:
        tests: dict[Session, list[Revision]] = defaultdict(list)  # the latest first
        listed = counted_tests([patient]).only("session", "current__task", "current__label")
        for test in listed.reverse():
            tests[test.session].insert(0, test.current)
        self.sessions = {str(session.id): session for session in tests}
        tasks = {key: {now.task for now in tests[s]} for key, s in self.sessions.items()}
        # Unless told otherwise, the most recent two that have a task in common.
        pairs = ((a, b) for a, b in combinations(tasks, 2) if tasks[a] & tasks[b])
        usual = dict(zip(("after", "before"), next(pairs, tasks), strict=False))
        super().__init__(usual | data)
        choices = [
            (str(session.id), f"{moment(session.time)}: {', '.join(map(str, done))}")
            for session, done in tests.items()
        ]
        for field in self.fields.values():
            field.choices = choices  # type: ignore[attr-defined]

    def clean(self) -> None:
        if len(set(self.cleaned_data.values())) == 1 and not self.errors:
            self.add_error("after", "Choose two different sessions.")

    def in_order(self) -> list[Session]:
        return sorted(
            (self.sessions[key] for key in self.cleaned_data.values()), key=lambda s: s.time
        )


@needs(Right.READ)
def compare_page(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Compared two sessions")
    form = TwoSessionsForm(patient, request.GET.dict())
    context: dict[str, Any] = {"patient": patient, "limit": change.LIMIT}
    if len(form.sessions) > 1:
        context["form"] = form
        if form.is_valid():
            context["tasks"] = _side_by_side(patient, *form.in_order())
    return render(request, "trends/compare.html", context)


def _side_by_side(patient: Patient, before: Session, after: Session) -> list[dict[str, Any]]:
    """Each later test beside the earlier one most like it; then whatever was not repeated."""
    both = counted_tests([patient]).filter(session__in=(before, after))
    tests = {point(test): test for test in both.select_related("current__sheet")}
    blocks = []
    for one in series(tests):
        earlier = [p for p in one.points if tests[p].session == before]
        later = [p for p in one.points if tests[p].session == after]
        pairs = [(lead(earlier, like=p) if earlier else None, p) for p in later]
        unrepeated = [(p, None) for p in earlier if all(p != first for first, _ in pairs)]
        for pair in (*pairs, *unrepeated):
            first, second = (tests[p] if p else None for p in pair)
            sides = [(s, _shown(t) if t else None) for s, t in ((before, first), (after, second))]
            comparison = _comparison(first, second) if first and second else {}
            blocks.append({"task": one.task.label, "sides": sides, **comparison})
    return blocks


def _comparison(before: Test, after: Test) -> dict[str, Any]:
    results = (before.current.result, after.current.result)
    curves = [
        r.horizontal.curve for r in results if isinstance(r, HitsResult) and r.horizontal.curve
    ]
    names = [f"Earlier: {moment(before.session.time)}", f"Later: {moment(after.session.time)}"]
    return {
        "change": change_in_words(before, after),
        "chart": overlay.curves(names, curves) if len(curves) == 2 else None,
        "columns": ("Measure", "Later minus earlier", "95% interval", "More than chance?"),
        "measures": [
            (
                change.MEASURES[measure.name],
                number(measure.difference, sign=True),
                interval(measure.low, measure.high, sign=True),
                "Yes" if measure.changed else "No",
            )
            for measure in compared(before.current, after.current).measures
        ],
    }
