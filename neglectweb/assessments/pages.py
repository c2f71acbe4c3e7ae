"""The pages that show a test and a session."""

from typing import Any
from uuid import UUID

from django.http import Http404, HttpResponse
from django.shortcuts import render

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import open_test


@needs(Right.READ)
def result(request: Request, test_id: UUID, number: int | None = None) -> HttpResponse:
    test = open_test(request.user, test_id, "Viewed a result")
    history = list(test.revisions.select_related("author", "session").order_by("-number"))
    revision = next((r for r in history if r.number == (number or history[0].number)), None)
    if revision is None:
        raise Http404
    patient, kind = test.session.patient, revision.kind
    # A former revision shows the date and conditions that it had, unless in another's record.
    former = revision.session
    then = former if former and former.patient_id == patient.id else test.session
    context: dict[str, Any] = {
        "patient": patient,
        "test": test,
        "session": test.session,
        "then": then,
        "ward": patient.ward_at(then.time),
        "revision": revision,
        "history": history,
        "superseded": revision != history[0],
    }
    if revision.result:
        context["charts"] = kind.charts(revision.responses, revision.result)
        context["groups"] = kind.statistics(revision.result)
    return render(request, "assessments/result.html", context)
