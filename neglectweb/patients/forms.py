from dataclasses import fields
from typing import Any

from django import forms

from neglectweb.accounts.models import User
from neglectweb.common.forms import DayField, NowOrEarlierField
from neglectweb.patients.models import LesionSide, Ward
from neglectweb.patients.writes import Details


class DetailsForm(forms.Form):
    record_number = forms.CharField(max_length=50)
    family_name = forms.CharField(max_length=100)
    given_name = forms.CharField(max_length=100, required=False)
    birth_date = DayField(label="Date of birth")
    onset_date = DayField(label="Date of stroke", required=False, help_text="If known.")
    lesion_side = forms.ChoiceField(label="Side of lesion", choices=LesionSide, required=False)

    def details(self) -> Details:
        return Details(**{field.name: self.cleaned_data[field.name] for field in fields(Details)})


class NewPatientForm(DetailsForm):
    ward = forms.ModelChoiceField(Ward.objects.none(), empty_label="Choose a ward")
    admitted = NowOrEarlierField("Admitted")

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        wards = user.wards.filter(is_open=True)
        self.fields["ward"].queryset = wards  # type: ignore[attr-defined]
        if len(wards) == 1:
            self.initial["ward"] = wards[0]


class EditPatientForm(DetailsForm):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A patient who came from a file may have nothing but a record number.
        for name in ("family_name", "birth_date"):
            self.fields[name].required = bool(self.initial[name])


class MoveForm(forms.Form):
    ward = forms.ModelChoiceField(
        Ward.objects.filter(is_open=True), label="To ward", empty_label="Choose a ward"
    )
    time = NowOrEarlierField("When")


class DischargeForm(forms.Form):
    time = NowOrEarlierField("When")
