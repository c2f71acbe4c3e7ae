"""Entering and correcting a test on its sheet, with the score shown as it goes."""

from typing import Any, cast
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from neglectweb import findings
from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments import writes
from neglectweb.assessments.access import open_test, session_to_join
from neglectweb.assessments.forms import EntryForm
from neglectweb.assessments.models import Status
from neglectweb.bedside.counts import Counts
from neglectweb.bedside.lines import Lines
from neglectweb.bedside.marking import Marking
from neglectweb.bedside.proposals import Proposal
from neglectweb.bedside.targets import Targets
from neglectweb.common.forms import ReasonField, posted, showing_refusals
from neglectweb.layouts import LineLayout
from neglectweb.patients.access import open_patient
from neglectweb.patients.models import Patient
from neglectweb.responses import Medium
from neglectweb.sheets.models import Sheet, Task


class CorrectionForm(forms.Form):
    reason = ReasonField("Reason for the correction")
    seen = forms.IntegerField(widget=forms.HiddenInput)


def marking_for(sheet: Sheet) -> Marking:
    layout = sheet.layout
    if isinstance(layout, LineLayout):
        return Lines(layout)
    repeated = len(set(layout.items)) < len(layout.items)
    # A figure on a printed sheet is marked once, even if its file lists it twice.
    printed = sheet.picture_id and sheet.task == Task.CANCELLATION
    return Counts(layout) if repeated and not layout.has_gaps and not printed else Targets(layout)


@needs(Right.WRITE)
def enter(request: Request, patient_id: UUID, sheet_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Opened a sheet to enter a test")
    return entry_page(request, patient, _finished(sheet_id))


def entry_page(
    request: Request, patient: Patient, sheet: Sheet, proposal: Proposal | None = None
) -> HttpResponse:
    """Show the page for a new test, or save what it sent and redirect to the result."""
    session, marking = session_to_join(request, patient), marking_for(sheet)
    initial = {"key": proposal.key, **marking.proposed(proposal)} if proposal else None
    form = EntryForm(posted(request), initial=initial)
    form.fields.update(marking.fields())
    medium: Medium = "paper" if sheet.task in (Task.CANCELLATION, Task.BISECTION) else "other"
    if form.is_valid():
        with form.saving():
            entry = writes.Entry(
                sheet.task,
                marking.read(form.cleaned_data),
                medium=medium,
                sheet=sheet,
                source=proposal.source if proposal else None,
            )
            sitting = session or form.new_session(request.user)
            key = form.cleaned_data["key"]
            return redirect(writes.save_test(request.user, patient.id, sitting, entry, key))
    context = {"patient": patient, "session": session, "proposal": proposal}
    return _page(request, sheet, marking, medium, form, context)


@needs(Right.WRITE)
def correct(request: Request, test_id: UUID) -> HttpResponse:
    test = open_test(request.user, test_id, "Opened a test to correct it")
    now, sheet, before = test.current, test.current.sheet, test.current.responses
    if before is None or (now.status == Status.STRUCK_OUT and request.method != "POST"):
        return redirect(test)
    if sheet is None or (initial := (marking := marking_for(sheet)).stored(before)) is None:
        return redirect("assessments:retype", test.id)
    form = CorrectionForm(posted(request), initial={"seen": now.number, **initial})
    form.fields.update(marking.fields())
    medium, overtaken = cast(Medium, now.medium), False
    if form.is_valid():
        reason, seen = form.cleaned_data["reason"], form.cleaned_data["seen"]
        with showing_refusals(form):
            if now.status == Status.STRUCK_OUT:
                raise ValidationError(f"{now.author} has struck this test out: {now.reason}")
            responses = marking.read(form.cleaned_data, before)
            overtaken = seen != now.number
            entry = writes.Entry(now.task, responses, medium=medium, sheet=sheet, label=now.label)
            return redirect(writes.correct_test(request.user, test.id, entry, reason, seen))
    if overtaken:  # they are now shown the other's result, so a second Save is a choice
        form.data = {**dict(form.data.items()), "seen": now.number}
    context = {"patient": test.session.patient, "test": test, "overtaken": overtaken}
    return _page(request, sheet, marking, medium, form, context)


def _page(
    request: Request,
    sheet: Sheet,
    marking: Marking,
    medium: Medium,
    form: forms.Form,
    context: dict[str, Any],
) -> HttpResponse:
    score_url = reverse("bedside:score", args=[sheet.id], query={"medium": medium})
    context |= {"sheet": sheet, "form": form, "score_url": score_url}
    context |= marking.context(form, context.get("proposal"))
    return render(request, f"bedside/{marking.name}.html", context)


@needs(Right.WRITE)
@require_POST
def score(request: Request, sheet_id: UUID) -> HttpResponse:
    """The finding for the page as it stands. It concerns no patient, and stores nothing."""
    marking = marking_for(_finished(sheet_id))
    medium: Medium = "paper" if request.GET.get("medium") == "paper" else "other"
    form = forms.Form(request.POST)
    form.fields.update(marking.fields())
    if form.is_valid():
        with showing_refusals(form):
            finding = findings.describe(writes.score(marking.read(form.cleaned_data), medium))
    if form.errors:
        finding = _unfinished(form, marking, medium)
    return render(request, "assessments/finding.html", {"finding": finding})


def _unfinished(form: forms.Form, marking: Marking, medium: Medium) -> findings.Finding:
    """No verdict is given on part of a test."""
    name, errors = next(iter(form.errors.items()))
    problem = f"{form[name].label}: {errors[0]}" if name in form.fields else str(errors[0])
    if doubt := marking.doubt(form.cleaned_data):
        return findings.Finding("Check the readings", "none", "", (doubt,))
    if part := marking.so_far(form.cleaned_data):
        sentence = findings.describe(writes.score(part, medium)).sentence
        return findings.Finding("So far", "none", sentence, (problem,))
    return findings.Finding("No score yet", "none", problem)


def _finished(sheet_id: UUID) -> Sheet:
    return get_object_or_404(Sheet.objects.exclude(version=0), pk=sheet_id)
