from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import counted_tests
from neglectweb.audit.trail import Action, record
from neglectweb.patients.access import open_patient, visible_patients


@needs(Right.READ)
def board(request: Request) -> HttpResponse:
    record(request.user, Action.READ, "Viewed the ward board")
    return render(request, "trends/board.html", {"patients": visible_patients(request.user)[:60]})


@needs(Right.READ)
def patient_page(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Viewed the patient's page")
    context = {"patient": patient, "tests": counted_tests([patient])}
    return render(request, "trends/patient.html", context)
