"""From a picture of a marked sheet to the entry page, where a person confirms what was found."""

import base64
from functools import partial
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

import msgspec
from csp.decorators import csp_exempt
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import open_test, session_to_join
from neglectweb.assessments.models import Test
from neglectweb.bedside.proposals import Proposal
from neglectweb.bedside.views import entry_page
from neglectweb.common.forms import posted, showing_refusals
from neglectweb.common.models import StoredFile
from neglectweb.layouts import LineLayout
from neglectweb.patients.access import open_patient
from neglectweb.patients.models import Patient
from neglectweb.photographs.apart import apart
from neglectweb.photographs.forms import PicturesForm, WhichSheetForm
from neglectweb.photographs.models import Page, Photograph
from neglectweb.photographs.proposals import Found, Protocol, collate
from neglectweb.photographs.writes import keep, waiting
from neglectweb.sheets import drawing
from neglectweb.sheets.generated import sheet_for
from neglectweb.sheets.models import Sheet, Task


@needs(Right.WRITE)
def upload(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Opened the page to photograph a sheet")
    unfinished = waiting(request.user, patient).exclude(sheet=None)[:5]
    photograph = Photograph(user=request.user, patient=patient)
    return _take(request, patient, photograph, "upload", {"unfinished": unfinished})


@needs(Right.WRITE)
def pages(request: Request, patient_id: UUID, photograph_id: UUID) -> HttpResponse:
    """Collects the pages of a bisection form, one or many at a time."""
    patient = open_patient(request.user, patient_id, "Opened photographed pages", photograph_id)
    own = waiting(request.user, patient).filter(sheet__task=Task.BISECTION)
    photograph = get_object_or_404(own, pk=photograph_id)
    protocol = _protocol(photograph)
    numbers = range(1, len(protocol.readings) + len(protocol.problems) + 1)
    context = {
        "protocol": protocol,
        "tiles": [(n, n - 1 in protocol.readings, n in protocol.missing) for n in numbers],
        "taken": len(numbers) - len(protocol.missing),
    }
    return _take(request, patient, photograph, "pages", context)


def _take(
    request: Request, patient: Patient, photograph: Photograph, name: str, context: dict[str, Any]
) -> HttpResponse:
    form, sheet = PicturesForm(posted(request), request.FILES or None), photograph.sheet
    if form.is_valid():
        from neglectweb.photographs.reading import read_files

        with showing_refusals(form), form.on_disk() as files:
            batch = apart(partial(read_files, files, sheet.form if sheet else None))
            sheet = sheet_for(batch.form) if batch.form else None
            if not batch.pages:
                raise ValidationError(batch.refusals())
            photograph.sheet = sheet
            keep(request.user, photograph, [Page(**fields) for fields in batch.pages])
            for refusal in batch.refusals():
                messages.warning(request, refusal)
            return _next_step(request, photograph)
    context |= {"form": form, "photograph": photograph} | _around(request, patient, sheet)
    return render(request, f"photographs/{name}.html", context)


@needs(Right.WRITE)
def which(request: Request, patient_id: UUID, photograph_id: UUID) -> HttpResponse:
    """Asks which sheet an unrecognised picture shows and, if need be, which way up it is."""
    patient = open_patient(request.user, patient_id, "Opened a photographed sheet", photograph_id)
    photograph = get_object_or_404(waiting(request.user, patient), pk=photograph_id)
    if photograph.sheet and photograph.sheet.task == Task.BISECTION:
        return _next_step(request, photograph)
    form, page = WhichSheetForm(posted(request)), get_object_or_404(photograph.pages)
    sheet, choices = None, []
    if form.is_valid():
        from neglectweb.photographs.reading import read_as

        sheet, way_up = form.cleaned_data["sheet"], form.cleaned_data["way_up"]
        blank = drawing.picture(sheet)[0]
        with showing_refusals(form):
            reading = apart(partial(read_as, bytes(page.picture), blank, sheet.layout, way_up))
            if reading.fields:
                photograph.sheet = sheet
                read = Page(id=page.id, picture=page.picture, **reading.fields)
                keep(request.user, photograph, [read])
                return _next_step(request, photograph)
            if not (choices := reading.choices):
                raise ValidationError(reading.refusal)
    context = {
        "form": form,
        "sheets": Sheet.objects.library().filter(task=Task.CANCELLATION, picture__isnull=False),
        "choices": [base64.b64encode(choice).decode() for choice in choices],
        "picture_url": _picture_url(photograph, page.id),
    }
    template = "photographs/way_up.html" if choices else "photographs/which.html"
    return render(request, template, context | _around(request, patient, sheet))


@needs(Right.WRITE)
def check(request: Request, patient_id: UUID, photograph_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Checked a photographed sheet", photograph_id)
    if test := Test.objects.filter(pk=photograph_id, session__patient=patient).first():
        return redirect(test)  # Save was sent again after a lost reply
    photograph = get_object_or_404(waiting(request.user, patient), pk=photograph_id)
    if photograph.sheet is None:
        return _next_step(request, photograph)
    source = _source(photograph) if request.method == "POST" else StoredFile()
    shown = photograph.pages.values_list("number", "id", "found")
    urls = {number - 1: _picture_url(photograph, page_id) for number, page_id, _ in shown}
    if photograph.sheet.task == Task.BISECTION:
        protocol = _protocol(photograph)
        proposal = Proposal(
            source,
            photograph.id,
            protocol.notes,
            readings=protocol.readings,
            line_notes=protocol.problems,
            line_pictures=urls,
        )
    else:
        found = msgspec.convert(shown[0][2], Found)
        proposal = Proposal(source, photograph.id, picture_url=urls[0], **vars(found))
    response = entry_page(request, patient, photograph.sheet, proposal)
    if response.status_code == 302:
        photograph.delete()
    return response


@needs(Right.WRITE)
def picture(request: Request, patient_id: UUID, photograph_id: UUID, page_id: int) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Viewed a photographed sheet", photograph_id)
    photograph = get_object_or_404(waiting(request.user, patient), pk=photograph_id)
    page = get_object_or_404(photograph.pages, pk=page_id)
    return HttpResponse(bytes(page.straightened or page.picture), "image/jpeg")


@needs(Right.READ)
@csp_exempt()  # type: ignore[arg-type]
def kept(request: Request, test_id: UUID) -> HttpResponse:
    """Exempt from the content policy for the PDF viewer's sake: the site itself wrote this file."""
    revision = open_test(request.user, test_id, "Viewed the photograph of a test").current
    if not (revision.photographed and (source := revision.source)):
        raise Http404
    return HttpResponse(bytes(source.data), source.media_type)


def _next_step(request: Request, photograph: Photograph) -> HttpResponse:
    step = "check" if photograph.sheet else "which"
    if photograph.sheet and photograph.sheet.task == Task.BISECTION:
        step = "pages" if _protocol(photograph).missing else "check"
    address = reverse(f"photographs:{step}", args=[photograph.patient_id, photograph.id])
    return redirect(address + _query(request, photograph.patient))


def _query(request: Request, patient: Patient) -> str:
    session = session_to_join(request, patient)
    return f"?{urlencode({'session': session.id})}" if session else ""


def _around(request: Request, patient: Patient, sheet: Sheet | None) -> dict[str, Any]:
    """What every one of these pages needs, the way out to manual entry included."""
    query = _query(request, patient)
    by_hand = (
        reverse("bedside:enter", args=[patient.id, sheet.id])
        if sheet
        else reverse("bedside:choose", args=[patient.id])
    )
    return {"patient": patient, "sheet": sheet, "query": query, "by_hand": by_hand + query}


def _picture_url(photograph: Photograph, page_id: int) -> str:
    return reverse("photographs:picture", args=[photograph.patient_id, photograph.id, page_id])


def _protocol(photograph: Photograph) -> Protocol:
    if not (photograph.sheet and isinstance(layout := photograph.sheet.layout, LineLayout)):
        raise Http404
    found = photograph.pages.values_list("number", "found")
    return collate(len(layout.lines), [(number, marks or []) for number, marks in found])


def _source(photograph: Photograph) -> StoredFile:
    """What is kept with the test."""
    taken = [bytes(data) for data in photograph.pages.values_list("picture", flat=True)]
    if len(taken) == 1:
        return StoredFile(name="photograph.jpg", media_type="image/jpeg", data=taken[0])
    from neglectweb import pictures

    return StoredFile(name="pages.pdf", media_type="application/pdf", data=pictures.bind(taken))
