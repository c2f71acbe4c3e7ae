"""The forms that strike out, reinstate or move a test, or correct its session."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments import revisions
from neglectweb.assessments.access import open_session, open_test
from neglectweb.assessments.forms import SESSION_FIELDS, SessionForm
from neglectweb.assessments.models import Session, Test
from neglectweb.common.forms import ReasonField, posted, showing_refusals
from neglectweb.common.templatetags.pages import moment
from neglectweb.patients.forms import OtherPatientForm, StoredMomentField

EFFECTS = {
    "strike_out": "It will no longer count in the trend or the report, but stays in the record.",
    "reinstate": "It will count again in the trend and the report.",
}


class ReasonForm(forms.Form):
    reason = ReasonField()
    seen = forms.IntegerField(widget=forms.HiddenInput)


class SessionCorrectionForm(SessionForm):
    time = StoredMomentField(label="Date and time")  # type: ignore[assignment]
    reason = ReasonField("Reason for the correction")


def _about(test: Test) -> dict[str, object]:
    return {
        "lead": f"{test.current.label}, of {moment(test.session.time)}.",
        "patient": test.session.patient,
        "back": test.get_absolute_url(),
    }


@needs(Right.WRITE)
def set_status(request: Request, test_id: UUID, step: str) -> HttpResponse:
    verb = step.replace("_", " ")
    test = open_test(request.user, test_id, f"Opened the form to {verb} a test")
    form = ReasonForm(posted(request), initial={"seen": test.current.number})
    if form.is_valid():
        with showing_refusals(form):
            getattr(revisions, step)(request.user, test.id, **form.cleaned_data)
            return redirect(test)
        form.data = {**request.POST.dict(), "seen": test.current.number}
    context = _about(test) | {"form": form, "button": verb.capitalize()}
    context |= {"title": f"{verb.capitalize()} this test", "danger": step == "strike_out"}
    context["lead"] = f"{context['lead']} {EFFECTS[step]}"
    return render(request, "forms/page.html", context)


@needs(Right.WRITE)
def move(request: Request, test_id: UUID) -> HttpResponse:
    test = open_test(request.user, test_id, "Opened the form to move a test")
    label = "Record number of the right patient"
    form = OtherPatientForm(request.user, test.session.patient, posted(request), label)
    if patient := form.confirmed_patient():
        with showing_refusals(form):
            revisions.move_test(request.user, test.id, patient.id, form.cleaned_data["reason"])
            messages.success(request, "The test is now in this patient's record.")
            return redirect(test)
    context = {
        "title": "Move this test to another patient",
        "question": "Is this the patient who did the test?",
        "confirm": "Yes, move the test",
        "form": form,
    }
    return render(request, "patients/other.html", _about(test) | context)


@needs(Right.WRITE)
def correct_session(request: Request, session_id: UUID) -> HttpResponse:
    former = open_session(request.user, session_id, "Opened the form to correct a session")
    form = SessionCorrectionForm(posted(request), initial=former.details)
    form.fields["time"].initial = former.time
    form.order_fields(SESSION_FIELDS)
    form.fields["examiner"].help_text = ""
    if form.is_valid():
        session = Session(**{name: form.cleaned_data[name] for name in SESSION_FIELDS})
        with showing_refusals(form):
            revisions.correct_session(request.user, former, session, form.cleaned_data["reason"])
            return redirect(session)
    context = {"title": "Correct the session", "lead": "This applies to all of its tests."}
    context["back"] = former.get_absolute_url()
    return render(request, "forms/page.html", context | {"form": form, "patient": former.patient})
