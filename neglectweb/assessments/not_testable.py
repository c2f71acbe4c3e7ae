"""A test that could not be done is recorded with its reason, and never as a score of zero."""

from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import redirect, render

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import session_to_join
from neglectweb.assessments.forms import EntryForm
from neglectweb.assessments.writes import Entry, save_test
from neglectweb.common.forms import posted
from neglectweb.patients.access import open_patient
from neglectweb.sheets.models import Task

OTHER = "Another reason"
REASONS = ("Too drowsy", "Too unwell", "Did not understand the task", "Declined", OTHER)


class NotTestableForm(EntryForm):
    task = forms.ChoiceField(label="Test that was tried", choices=Task)
    why = forms.ChoiceField(
        label="Reason",
        choices=[(reason, reason) for reason in REASONS],
        widget=forms.RadioSelect,
        error_messages={"required": "Choose a reason."},
    )
    detail = forms.CharField(label="Details", max_length=400, required=False)

    def clean(self) -> None:
        if self.cleaned_data.get("why") == OTHER and self.cleaned_data.get("detail") == "":
            self.add_error("detail", "Say what the reason was.")

    def entry(self) -> Entry:
        parts = self.cleaned_data["why"], self.cleaned_data["detail"]
        reason = ": ".join(part for part in parts if part and part != OTHER)
        return Entry(self.cleaned_data["task"], not_testable=reason)


@needs(Right.WRITE)
def enter(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Opened the form for “not testable”")
    session = session_to_join(request, patient)
    form = NotTestableForm(posted(request))
    if form.is_valid():
        with form.saving():
            sitting, key = session or form.new_session(request.user), form.cleaned_data["key"]
            return redirect(save_test(request.user, patient.id, sitting, form.entry(), key))
    context = {"title": "Record as not testable", "patient": patient, "session": session}
    return render(request, "assessments/not_testable.html", context | {"form": form, "draft": True})
