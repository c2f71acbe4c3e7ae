"""Which sheet is in the clinician's hand."""

from typing import NamedTuple
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import session_to_join
from neglectweb.assessments.models import Revision, Status, Test
from neglectweb.common.forms import posted
from neglectweb.patients.access import open_patient, visible_patients
from neglectweb.patients.models import Patient
from neglectweb.sheets.balance import contents
from neglectweb.sheets.forms import CodeForm
from neglectweb.sheets.generated import sheet_for
from neglectweb.sheets.models import Sheet

MOST_PRINTED, MOST_RECENT = 8, 4


class Choice(NamedTuple):
    sheet: Sheet
    contents: str
    url: str


@needs(Right.WRITE)
def choose(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Began to enter a test")
    session = session_to_join(request, patient)

    def url(sheet: Sheet) -> str:
        query = {"session": str(session.id)} if session else None
        return reverse("bedside:enter", args=[patient.id, sheet.id], query=query)

    form = CodeForm(posted(request))
    if form.is_valid():
        return redirect(url(sheet_for(form.cleaned_data["code"])))
    groups, shown = {}, set[Sheet]()
    for title, sheets in _offered(request, patient).items():
        if new := [sheet for sheet in sheets if sheet not in shown]:
            groups[title] = [Choice(sheet, contents(sheet.layout), url(sheet)) for sheet in new]
            shown.update(new)
    context = {"patient": patient, "session": session, "form": form, "groups": groups}
    return render(request, "bedside/choose.html", context)


def _offered(request: Request, patient: Patient) -> dict[str, list[Sheet]]:
    """Likeliest first. Forms look alike, so those that cannot be on paper are left out."""
    ward = patient.stays.filter(end=None).values("ward")
    on_ward = visible_patients(request.user).filter(stays__ward__in=ward, stays__end=None)
    printed = Sheet.objects.printed()
    entered = Revision.objects.filter(
        sheet=OuterRef("pk"), number=1, created__gt=OuterRef("printed")
    ).exclude(medium="screen")
    stand_ins = Q(printed=None, family__in=printed.values("family"))
    return {
        "Printed, and not yet entered": list(printed.filter(~Exists(entered))[:MOST_PRINTED]),
        "Used before for this patient": _recent(Test.objects.filter(session__patient=patient)),
        "Used on this ward": _recent(Test.objects.filter(session__patient__in=on_ward)),
        "From the library": list(Sheet.objects.library().exclude(stand_ins)),
    }


def _recent(tests: QuerySet[Test]) -> list[Sheet]:
    on_paper = tests.exclude(current__medium="screen").exclude(current__status=Status.STRUCK_OUT)
    ids = on_paper.order_by("-session__time").values_list("current__sheet", flat=True)[:100]
    used = list(dict.fromkeys(ids))
    sheets = Sheet.objects.filter(retired=False).exclude(listed=False, code="").in_bulk(used)
    return [sheets[id_] for id_ in used if id_ in sheets][:MOST_RECENT]
