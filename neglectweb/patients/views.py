from dataclasses import fields
from uuid import UUID

from django.contrib import messages
from django.forms import Form, model_to_dict
from django.http import HttpResponse
from django.shortcuts import redirect, render

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.audit.trail import Action, record
from neglectweb.common.forms import posted, showing_refusals
from neglectweb.patients import stays
from neglectweb.patients.access import open_patient, search_patients
from neglectweb.patients.forms import DischargeForm, EditPatientForm, MoveForm, NewPatientForm
from neglectweb.patients.writes import Details, add_patient, edit_patient

MOST_FOUND = 30


@needs(Right.READ)
def search(request: Request) -> HttpResponse:
    """Sent by POST, so that a name never stands in an address or a log."""
    text = request.POST.get("text", "")[:200]
    found = list(
        search_patients(request.user, text).prefetch_related("stays__ward")[: MOST_FOUND + 1]
    )
    for patient in found:
        patient.stay_list = list(patient.stays.all())
    if text:
        record(request.user, Action.READ, "Searched for a patient")
    context = {"text": text, "found": found[:MOST_FOUND], "more": len(found) > MOST_FOUND}
    return render(request, "patients/search.html", context)


@needs(Right.WRITE)
def add(request: Request) -> HttpResponse:
    form = NewPatientForm(request.user, posted(request), initial={"ward": request.GET.get("ward")})
    if form.is_valid():
        with showing_refusals(form):
            ward, admitted = form.cleaned_data["ward"], form.cleaned_data["admitted"]
            return redirect(add_patient(request.user, form.details(), ward, admitted))
    context = {"title": "Add a patient", "form": form, "button": "Add patient", "back": "/"}
    return render(request, "patients/details.html", context)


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
    form: Form = (DischargeForm if step == "discharge" else MoveForm)(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            getattr(stays, step)(request.user, patient.id, **form.cleaned_data)
            messages.success(request, "The stays are up to date.")
            return redirect(patient)
    context = {"title": f"{step.title()} the patient", "button": step.title()}
    return render(request, "forms/page.html", context | {"form": form, "patient": patient})
