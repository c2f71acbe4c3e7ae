"""A test typed or pasted as rows. The sheet is shown, with its sides named, before it is saved."""

import hashlib
from dataclasses import replace
from typing import Any
from uuid import UUID

from django import forms
from django.http import Http404, HttpResponse
from django.shortcuts import redirect, render

from neglectweb import formats
from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import open_test, session_to_join
from neglectweb.assessments.forms import EntryForm
from neglectweb.assessments.kinds import KINDS
from neglectweb.assessments.models import Medium, Status, Test
from neglectweb.assessments.writes import Entry, correct_test, save_test, score
from neglectweb.common.forms import ReasonField, posted, showing_refusals
from neglectweb.patients.access import open_patient, visible_patients, with_record_number
from neglectweb.patients.models import Patient
from neglectweb.responses import BisectionResponses, HitResponses, Responses
from neglectweb.sheets.models import Task

COLUMNS = {"hits": ("x,y,hit", "x,hit"), "bisection": ("left,right,mark",)}


class RowsForm(forms.Form):
    task = forms.ChoiceField(label="Kind of test", choices=Task)
    label = forms.CharField(label="Name of the sheet (optional)", max_length=150, required=False)
    medium = forms.ChoiceField(label="Done on", choices=Medium)
    y_runs = forms.ChoiceField(
        label="Larger y is",
        choices=[("down", "Lower on the sheet"), ("up", "Higher on the sheet")],
    )
    rows = forms.CharField(
        help_text="For targets: x, y, hit. For lines: left, right, mark.",
        widget=forms.Textarea({"rows": 12, "class": "rows", "spellcheck": "false"}),
        max_length=500_000,
        strip=False,  # the errors count rows as the user sees them
    )

    def __init__(self, user: User, patient: Patient, data: Any, **options: Any) -> None:
        super().__init__(data, **options)
        self.user, self.patient = user, patient

    def clean(self) -> None:
        data = self.cleaned_data
        if not {"task", "rows", "y_runs", "medium"} <= data.keys():
            return
        kind = Task(data["task"]).kind
        try:
            found = formats.read_pasted(data["rows"], *COLUMNS[kind], y_up=data["y_runs"] == "up")
        except formats.FileError as error:
            raise forms.ValidationError({"rows": [str(p) for p in error.problems]}) from None
        if len(found) > 1:
            problem = f"These rows hold {len(found)} tests. Paste one, or use “Upload a file”."
            raise forms.ValidationError({"rows": problem})
        if found[0].responses.kind != kind:
            raise forms.ValidationError({"task": "The rows are from another kind of test."})
        if self._of_another_patient(found[0]):
            problem = "These rows name another patient. Check whose test this is."
            raise forms.ValidationError({"rows": problem})
        self.notes = found[0].notes
        self.responses = self.amended(found[0].responses)
        self.result = score(self.responses, data["medium"])

    def _of_another_patient(self, found: formats.FoundTest) -> bool:
        """A code or a heading that is nobody's record number passes."""
        name, patient = found.participant, self.patient
        if name and not patient.is_named(name):
            owner = visible_patients(self.user).filter(pk__in=with_record_number(name)).first()
            if owner != patient and (owner or found.named_by == "record"):
                return True
        return any(patient.differences(found))

    def amended(self, responses: Responses) -> Responses:
        return responses

    def entry(self) -> Entry:
        data = self.cleaned_data
        return Entry(data["task"], self.responses, medium=data["medium"], label=data["label"])

    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self.responses).encode()).hexdigest()

    def is_checked(self) -> bool:
        """Whether the user has seen the picture of exactly these responses."""
        return self.is_valid() and self.data.get("checked") == self.fingerprint()

    def preview(self) -> dict[str, Any]:
        if not self.is_valid():
            return {}
        kind = KINDS[self.responses.kind]
        chart = kind.picture(self.responses, self.result)
        return {"chart": chart, "finding": kind.describe(self.result)}


class NewRowsForm(RowsForm, EntryForm):
    pass


class CorrectedRowsForm(RowsForm):
    reason = ReasonField("Reason for the correction")
    seen = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, user: User, test: Test, data: Any, responses: Responses) -> None:
        revision = test.current
        initial = forms.model_to_dict(revision, ("task", "label", "medium"))
        up = isinstance(responses, HitResponses) and responses.y_up
        initial |= {"rows": _rows(responses), "y_runs": "up" if up else "down"}
        super().__init__(
            user, test.session.patient, data, initial=initial | {"seen": revision.number}
        )
        self.former, self.revision = responses, revision

    def entry(self) -> Entry:
        """It is still that sheet while the task and the positions are the same."""
        entry = super().entry()
        same = (entry.task, _places(self.responses)) == (self.revision.task, _places(self.former))
        return replace(entry, sheet=self.revision.sheet) if same else entry

    def amended(self, responses: Responses) -> Responses:
        """Keep what rows cannot say: gap figures, false alarms, repeats and taps."""
        former = self.former
        if not (isinstance(former, HitResponses) and isinstance(responses, HitResponses)):
            return responses
        if _places(former) == _places(responses):
            if former.hit != responses.hit:  # the taps on screen would now contradict the score
                former = replace(former, taps=None, tap_radius=None)
            return replace(former, hit=responses.hit, y_up=responses.y_up)
        if former.gaps or former.false_alarms or former.repeats or former.taps:
            problem = "This test has other marks on the same sheet, so only its hits can change."
            raise forms.ValidationError({"rows": problem})
        return responses


def _places(responses: Responses) -> object:
    if isinstance(responses, BisectionResponses):
        return responses.left, responses.right
    return responses.x, responses.y


def _rows(responses: Responses) -> str:
    columns: dict[str, Any]
    if isinstance(responses, BisectionResponses):
        columns = {"left": responses.left, "right": responses.right, "mark": responses.mark}
    else:
        columns = {"x": responses.x, "y": responses.y, "hit": [int(h) for h in responses.hit]}
    columns = {name: values for name, values in columns.items() if values}
    rows = (columns, *zip(*columns.values(), strict=True))
    return "\n".join(
        ", ".join("skipped" if cell is None else str(cell).removesuffix(".0") for cell in row)
        for row in rows
    )


@needs(Right.WRITE)
def enter(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Opened the form to type a test")
    session = session_to_join(request, patient)
    form = NewRowsForm(request.user, patient, posted(request))
    if form.is_checked():
        with form.saving():
            sitting, key = session or form.new_session(request.user), form.cleaned_data["key"]
            return redirect(save_test(request.user, patient.id, sitting, form.entry(), key))
    context = {"title": "Type or paste a test", "patient": patient, "session": session}
    return render(request, "assessments/typed.html", context | {"form": form} | form.preview())


@needs(Right.WRITE)
def correct(request: Request, test_id: UUID) -> HttpResponse:
    test = open_test(request.user, test_id, "Opened the form to correct a test")
    revision = test.current
    if revision.responses is None or revision.status != Status.SCORED:
        raise Http404
    form = CorrectedRowsForm(request.user, test, posted(request), revision.responses)
    if form.is_checked():
        with showing_refusals(form):
            reason, seen = form.cleaned_data["reason"], form.cleaned_data["seen"]
            return redirect(correct_test(request.user, test.id, form.entry(), reason, seen))
        form.data = {**request.POST.dict(), "seen": revision.number}
    context = {"title": "Correct the responses", "patient": test.session.patient, "form": form}
    context |= {"back": test.get_absolute_url(), **form.preview()}
    return render(request, "assessments/typed.html", context)
