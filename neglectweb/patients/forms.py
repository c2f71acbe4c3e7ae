from dataclasses import fields
from datetime import datetime
from typing import Any

from django import forms

from neglectweb.accounts.models import User
from neglectweb.audit.trail import Action, record
from neglectweb.common.forms import DayField, MomentField, NowOrEarlierField, ReasonField
from neglectweb.patients.access import visible_patients, with_record_number
from neglectweb.patients.models import LesionSide, Patient, Ward
from neglectweb.patients.stays import Move
from neglectweb.patients.writes import Details, check_dates


class DetailsForm(forms.Form):
    family_name = forms.CharField(max_length=100)
    given_name = forms.CharField(max_length=100, required=False)
    record_number = forms.CharField(max_length=50)
    birth_date = DayField(label="Date of birth")
    onset_date = DayField(label="Date of stroke, if known", required=False)
    lesion_side = forms.ChoiceField(label="Side of lesion", choices=LesionSide, required=False)

    def clean(self) -> None:
        check_dates(self.cleaned_data.get("birth_date"), self.cleaned_data.get("onset_date"))

    def details(self) -> Details:
        return Details(**{field.name: self.cleaned_data[field.name] for field in fields(Details)})


class OwnWardForm(forms.Form):
    """Offers the user's own wards, already chosen where there is only one."""

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        wards = user.wards.filter(is_open=True)
        self.fields["ward"].queryset = wards  # type: ignore[attr-defined]
        if len(wards) == 1:
            self.initial["ward"] = wards[0]


def _ward(label: str) -> forms.ModelChoiceField:
    open_wards = Ward.objects.filter(is_open=True)
    return forms.ModelChoiceField(open_wards, label=label, empty_label="Choose a ward")


class NewPatientForm(OwnWardForm, DetailsForm):
    ward = _ward("Ward")
    admitted = NowOrEarlierField("Admitted")


class TakeOverForm(OwnWardForm):
    record_number = forms.CharField(max_length=50)
    birth_date = DayField(label="Date of birth")
    ward = _ward("To ward")
    time = NowOrEarlierField("When they arrived")
    reason = ReasonField()


class EditPatientForm(DetailsForm):
    version = forms.IntegerField(widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        # A patient who came from a file may have nothing but a record number.
        for name in ("family_name", "birth_date"):
            self.fields[name].required = bool(self.initial[name])


class MoveForm(forms.Form):
    ward = _ward("To ward")
    time = NowOrEarlierField("When")

    def __init__(self, patient: Patient, data: Any) -> None:
        super().__init__(data)
        # Only when first shown: after a second tap, the write says where the patient now is.
        if (stay := patient.current_stay) and not self.is_bound:
            field: Any = self.fields["ward"]
            field.queryset = field.queryset.exclude(pk=stay.ward_id)


class DischargeForm(forms.Form):
    time = NowOrEarlierField("When")


class StoredMomentField(MomentField):
    """Left as it was, it gives `initial` back exactly: with its seconds, and also from the hour
    that the clocks repeat, which could not be typed."""

    def clean(self, value: Any) -> datetime | None:
        if self.initial and value == self.widget.format_value(self.prepare_value(self.initial)):
            return self.initial
        return super().clean(value)


class StaysForm(forms.Form):
    """A row for each move, and two spare ones."""

    DISCHARGED = "discharged"
    MOST_ROWS = 200

    version = forms.IntegerField(widget=forms.HiddenInput)
    reason = ReasonField()

    def __init__(self, data: Any, moves: list[Move], version: int) -> None:
        super().__init__(data, initial={"version": version})
        self.wards = {str(ward.pk): ward for ward in Ward.objects.all()}
        choices = [("", "(no move)"), *self.wards.items(), (self.DISCHARGED, "Discharged")]
        sent = sum(name.startswith("ward_") for name in data or ())
        self.row_count = min(sent, self.MOST_ROWS) or len(moves) + 2
        for i in range(self.row_count):
            self.fields[f"ward_{i}"] = forms.ChoiceField(
                label=f"Move {i + 1}, to", choices=choices, required=False
            )
            self.fields[f"time_{i}"] = StoredMomentField(
                label=f"Move {i + 1}, when",
                required=False,
                initial=moves[i].time if i < len(moves) else None,
            )
        for i, move in enumerate(moves):
            self.initial[f"ward_{i}"] = move.ward.pk if move.ward else self.DISCHARGED

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"ward_{i}"], self[f"time_{i}"]) for i in range(self.row_count)]

    def clean(self) -> None:
        self.moves = []
        for i in range(self.row_count):
            ward, time = self.cleaned_data.get(f"ward_{i}"), self.cleaned_data.get(f"time_{i}")
            if ward and time:
                self.moves.append(Move(time, self.wards.get(ward)))
            elif ward and f"time_{i}" not in self.errors:
                self.add_error(f"time_{i}", "Enter the date and time.")


class OtherPatientForm(forms.Form):
    """Names a second patient. It is sent twice: once to see who that is, once to confirm."""

    record_number = forms.CharField(max_length=50)
    reason = ReasonField()
    confirmed = forms.UUIDField(required=False, widget=forms.HiddenInput)

    def __init__(self, user: User, patient: Patient, data: Any, label: str) -> None:
        super().__init__(data)
        self.user, self.patient = user, patient
        self.other: Patient | None = None
        self.fields["record_number"].label = label

    def clean_record_number(self) -> str:
        number = self.cleaned_data["record_number"]
        other = visible_patients(self.user).filter(pk__in=with_record_number(number)).first()
        if other is None:
            raise forms.ValidationError("No patient of your wards has this record number.")
        if other == self.patient:
            raise forms.ValidationError("This number already belongs to the patient shown above.")
        record(self.user, Action.READ, "Looked up the patient by record number", other.id)
        self.other = other
        return str(number)

    def confirmed_patient(self) -> Patient | None:
        if self.is_valid() and self.other and self.cleaned_data["confirmed"] == self.other.id:
            return self.other
        return None
