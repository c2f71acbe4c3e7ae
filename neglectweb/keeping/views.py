"""The page that erases a patient. Their details come by POST, and never reach an address."""

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.models import Test
from neglectweb.common.forms import DayField, posted, showing_refusals
from neglectweb.keeping import erasure


class EraseForm(forms.Form):
    record_number = forms.CharField(max_length=50)
    birth_date = DayField(
        label="Date of birth", required=False, help_text="Leave empty if the record has none."
    )
    shown = forms.UUIDField(required=False, widget=forms.HiddenInput)  # whom they have checked
    certain = forms.BooleanField(
        label="The law requires this, and I understand that it cannot be undone", required=False
    )


@needs(Right.ADMINISTER)
def erase(request: Request) -> HttpResponse:
    form, found = EraseForm(posted(request)), None
    if form.is_valid():
        given = form.cleaned_data
        with showing_refusals(form):
            found = erasure.find(request.user, given["record_number"], given["birth_date"])
            if given["shown"] == found.id and given["certain"]:
                erasure.erase(request.user, found.id)
                return _erased(request, str(found.id))
            if given["shown"] == found.id:
                form.add_error("certain", "Tick this to erase the patient.")
    tests = Test.objects.filter(session__patient=found).count() if found else 0
    return render(request, "keeping/erase.html", {"form": form, "found": found, "tests": tests})


def _erased(request: Request, reference: str) -> HttpResponse:
    messages.success(request, f"The patient is erased. Their audit reference is {reference}.")
    if not erasure.overwrite_free_space():
        messages.warning(
            request,
            "The database was busy or short of space, so deleted rows may remain in its file. "
            "To clear them, restore a new backup into a new data folder.",
        )
    return redirect("keeping:erase")
