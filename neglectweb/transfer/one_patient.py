"""Uploading for the open patient: choose a file, pick the person if it has several, check, save."""

from collections import deque
from dataclasses import replace
from functools import partial
from uuid import UUID

from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils import timezone

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.models import Session
from neglectweb.common.forms import showing_refusals
from neglectweb.formats import FoundTest
from neglectweb.patients.access import open_patient
from neglectweb.patients.models import Patient
from neglectweb.responses import HitResponses
from neglectweb.transfer import uploads
from neglectweb.transfer.forms import PersonForm, SaveForm
from neglectweb.transfer.matching import plan_for_patient
from neglectweb.transfer.models import Upload
from neglectweb.transfer.previews import Preview, choose_files, with_files_read
from neglectweb.transfer.uploads import Source
from neglectweb.transfer.writes import store

MOST_TESTS = 30


@needs(Right.WRITE)
def choose(request: Request, patient_id: UUID) -> HttpResponse:
    return choose_files(request, open_patient(request.user, patient_id, "Opened the upload page"))


@needs(Right.WRITE)
def check(request: Request, patient_id: UUID, upload_id: UUID) -> HttpResponseBase:
    patient = open_patient(request.user, patient_id, "Previewed an upload")
    upload = uploads.own_upload(request.user, upload_id, patient)
    if upload.outcome is not None:
        return _saved(upload, patient)
    return with_files_read(request, upload, partial(_pick_person, request, upload, patient))


def _pick_person(
    request: Request, upload: Upload, patient: Patient, sources: list[Source]
) -> HttpResponse:
    named = {t.participant: t for source in sources for t in source.tests if t.participant}
    people = [name for name in named if patient.is_named(name)]
    stranger = None
    if named and not people:
        first = next(iter(named))
        # Record numbers that are not this patient's need no choosing between: the plan stops them.
        single = len(named) == 1 or named[first].named_by == "record"
        person = first if single else upload.answers.get("person")
        if person not in named:
            form = PersonForm(list(named), request.POST if "person" in request.POST else None)
            if form.is_valid():
                uploads.answer(upload, **form.cleaned_data)
                return redirect(upload)
            context = {"form": form, "patient": patient, "upload": upload, "people": len(named)}
            return render(request, "transfer/person.html", context)
        people = [person]
        stranger = person if single or named[person].named_by == "code" else None
    own = [
        Source(source.file, [t for t in source.tests if t.participant in (None, *people)])
        for source in sources
    ]
    if theirs := [source.file.name for source in own if not source.tests]:
        raise ValidationError([f"{name}: The file names another patient." for name in theirs])
    return _preview(request, upload, patient, own, stranger)


def _preview(
    request: Request, upload: Upload, patient: Patient, sources: list[Source], stranger: str | None
) -> HttpResponse:
    user = request.user
    tests = [test for source in sources for test in source.tests]
    if len(tests) > MOST_TESTS:
        raise ValidationError(f"For more than {MOST_TESTS} tests at a time, use Import files.")
    form = SaveForm(tests, stranger, request.POST if "save" in request.POST else None)
    session = upload.session or Session(time=timezone.now())
    plan = plan_for_patient(user, patient, sources, session, time_given=bool(upload.session))
    if form.is_valid():
        given = form.cleaned_data
        with showing_refusals(form):
            confirmed = plan_for_patient(
                user,
                patient,
                [
                    Source(s.file, [_directed(t, given.get("y_up")) for t in s.tests])
                    for s in sources
                ],
                upload.session or form.new_session(user),
                time_given=bool(upload.session or request.POST.get("time")),
            )
            if not confirmed.to_add:
                raise ValidationError(
                    "This is already in the patient’s record, so nothing was added. If it is "
                    "another test with the same responses, give its own date."
                )
            for test in confirmed.tests:
                test.task = given.get("task") or test.task
            deque(store(confirmed, upload), maxlen=0)
            if len(tests) > 1:
                messages.success(request, f"Saved {len(confirmed.to_add)} of {len(tests)} tests.")
            return _saved(upload, patient)
    context = {
        "form": form,
        "patient": patient,
        "upload": upload,
        "session": upload.session,
        "previews": [Preview(test) for test in plan.tests],
    }
    return render(request, "transfer/preview.html", context)


def _directed(test: FoundTest, direction: str | None) -> FoundTest:
    if not (test.y_assumed and isinstance(test.responses, HitResponses)):
        return test
    return replace(test, responses=replace(test.responses, y_up=direction == "up"), y_assumed=False)


def _saved(upload: Upload, patient: Patient) -> HttpResponse:
    if upload.outcome and upload.outcome["added"] == 1:
        return redirect("assessments:result", upload.outcome["first"])
    return redirect(patient)
