from dataclasses import fields
from uuid import UUID

from django.contrib import messages
from django.forms import Form, model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.audit.trail import Action, record, record_list
from neglectweb.common.forms import posted, showing_refusals
from neglectweb.patients import identity, stays
from neglectweb.patients.access import (
    open_patient,
    search_patients,
    visible_patients,
    with_record_number,
)
from neglectweb.patients.forms import (
    DischargeForm,
    EditPatientForm,
    MoveForm,
    NewPatientForm,
    OtherPatientForm,
    StaysForm,
    TakeOverForm,
)
from neglectweb.patients.writes import Details, add_patient, edit_patient

MOST_FOUND = 30
DONE = {"admit": "Admitted.", "transfer": "Transferred.", "discharge": "Discharged."}


@needs(Right.READ)
def search(request: Request) -> HttpResponse:
    """Sent by POST, so that a name never stands in an address or a log."""
    text = request.POST.get("text", "")[:200].replace("\0", "")
    found = list(
        search_patients(request.user, text).prefetch_related("stays__ward")[: MOST_FOUND + 1]
    )
    for patient in found:
        patient.stay_list = list(patient.stays.all())
    if text:
        record_list(request.user, "Searched for a patient", [p.id for p in found[:MOST_FOUND]])
    context = {"text": text, "found": found[:MOST_FOUND], "more": len(found) > MOST_FOUND}
    return render(request, "patients/search.html", context)


@needs(Right.WRITE)
def add(request: Request) -> HttpResponse:
    form = NewPatientForm(request.user, posted(request), initial={"ward": request.GET.get("ward")})
    context = {"title": "Add a patient", "form": form, "button": "Add patient", "back": "/"}
    if form.is_valid():
        details = form.details()
        alike, elsewhere = identity.likely_duplicates(request.user, details)
        taken = with_record_number(details.record_number).exists()
        if taken or ((alike or elsewhere) and "different" not in request.POST):
            for patient in alike:
                record(request.user, Action.READ, "Was shown as a likely duplicate", patient.id)
            context |= {"alike": alike, "elsewhere": elsewhere, "taken": taken}
        else:
            with showing_refusals(form):
                ward, admitted = form.cleaned_data["ward"], form.cleaned_data["admitted"]
                return redirect(add_patient(request.user, details, ward, admitted))
    return render(request, "patients/details.html", context | {"draft": True})


@needs(Right.WRITE)
def take_over(request: Request) -> HttpResponse:
    form = TakeOverForm(request.user, posted(request))
    if form.is_valid():
        with showing_refusals(form):
            patient = identity.take_over(request.user, **form.cleaned_data)
            messages.success(request, "The patient is now on your ward.")
            return redirect(patient)
    lead = (
        "For a patient who has come from another ward without a transfer. Your ward will see "
        "their whole record, and this is audited."
    )
    context = {"title": "Take over a patient", "lead": lead, "button": "Take over", "back": "/"}
    return render(request, "forms/page.html", context | {"form": form})


@needs(Right.WRITE)
def edit(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Opened the patient's details")
    initial = model_to_dict(patient, ["version", *(field.name for field in fields(Details))])
    form = EditPatientForm(posted(request), initial=initial)
    if form.is_valid():
        with showing_refusals(form):
            edit_patient(request.user, patient.id, form.details(), form.cleaned_data["version"])
            messages.success(request, "The details are saved.")
            return redirect(patient)
        form.data = {**request.POST.dict(), "version": patient.version}
    context = {"title": "Edit details", "form": form, "patient": patient}
    return render(request, "patients/details.html", context)


@needs(Right.WRITE)
def move(request: Request, patient_id: UUID, step: str) -> HttpResponse:
    patient = open_patient(request.user, patient_id, f"Opened the form to {step}")
    sent = posted(request)
    form: Form = DischargeForm(sent) if step == "discharge" else MoveForm(patient, sent)
    if form.is_valid():
        with showing_refusals(form):
            getattr(stays, step)(request.user, patient.id, **form.cleaned_data)
            messages.success(request, DONE[step])
            return redirect(patient)
    context = {"title": f"{step.title()} the patient", "button": step.title()}
    return render(request, "forms/page.html", context | {"form": form, "patient": patient})


@needs(Right.WRITE)
def correct_stays(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Opened the stays")
    form = StaysForm(posted(request), stays.moves(patient.stay_list), patient.version)
    if form.is_valid():
        with showing_refusals(form):
            reason, seen = form.cleaned_data["reason"], form.cleaned_data["version"]
            stays.correct_stays(request.user, patient.id, form.moves, reason, seen)
            messages.success(request, "The stays are corrected.")
            still_seen = visible_patients(request.user).filter(pk=patient.id).exists()
            return redirect(patient if still_seen else "/")
        form.data = {**request.POST.dict(), "version": patient.version}
    lead = (
        "Change a row, add a move that was missed, or choose “(no move)” to remove one. Moves are "
        "put in order of time, and each test follows the ward of its date."
    )
    context = {"title": "Correct the stays", "lead": lead, "form": form, "patient": patient}
    return render(request, "patients/stays.html", context)


@needs(Right.WRITE)
def merge(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Opened the form to merge")
    label = "Record number of the duplicate"
    form = OtherPatientForm(request.user, patient, posted(request), label)
    if duplicate := form.confirmed_patient():
        with showing_refusals(form):
            identity.merge(request.user, patient.id, duplicate.id, form.cleaned_data["reason"])
            messages.success(request, "The two records are now one.")
            return redirect(patient)
    context = {
        "title": "Merge a duplicate into this record",
        "lead": "The duplicate's tests and stays move to this record. This cannot be undone.",
        "question": f"Is this the same person as {patient}?",
        "confirm": "Yes, merge the records",
        "same_person": True,
    }
    return render(request, "patients/other.html", context | {"form": form, "patient": patient})
