from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db.models import QuerySet

from neglectweb.accounts.models import User
from neglectweb.assessments.forms import SESSION_FIELDS, EntryForm
from neglectweb.assessments.models import Session
from neglectweb.layouts import TargetLayout
from neglectweb.printing.forms import KINDS, Form
from neglectweb.screen.models import Run
from neglectweb.sheets.generated import sheet_for
from neglectweb.sheets.models import Sheet, Task

# Browsers neither fill in nor offer to remember a one-time code, as they would a password.
NOT_REMEMBERED = {"autocomplete": "one-time-code"}


class LockForm(forms.Form):
    """Asks for a PIN if the user has no password with which to unlock."""

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not user.has_usable_password() or not user.password:
            self.fields["pin"] = forms.CharField(
                label="PIN to unlock this test",
                help_text="You have no password here, so choose 4 to 12 digits for this one test.",
                validators=[RegexValidator(r"^[0-9]{4,12}\Z", "Enter 4 to 12 digits.")],
                widget=forms.PasswordInput(NOT_REMEMBERED | {"inputmode": "numeric"}),
            )


class SheetField(forms.ModelChoiceField):
    def label_from_instance(self, obj: Any) -> str:
        """Without the form's code, since a fresh form has another."""
        return str(obj).removesuffix(obj.code).strip()


class StartForm(LockForm, EntryForm):
    sheet = SheetField(Sheet.objects.none(), empty_label=None)
    fresh = forms.BooleanField(
        label="Use a fresh, equivalent form, so that it cannot be learnt",
        initial=True,
        required=False,
    )
    marks = forms.ChoiceField(
        choices=[("visible", "Visible"), ("invisible", "Invisible")],
        initial="visible",
        widget=forms.RadioSelect,
        help_text="Invisible marks vanish at once, which shows whether the patient loses track.",
    )

    def __init__(self, user: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(user, *args, **kwargs)
        self.user = user
        self.fields["time"].disabled = True
        self.fields["time"].help_text = "Taken when you begin."
        self.fields["sheet"].queryset = self.sheets()  # type: ignore[attr-defined]
        self.fields["sheet"].initial = self.sheets().filter(code__startswith=KINDS["letters"]).first

    @staticmethod
    def sheets() -> QuerySet[Sheet]:
        return Sheet.objects.library().filter(task__in=[Task.CANCELLATION, Task.BISECTION])

    def clean_sheet(self) -> Sheet:
        sheet = self.cleaned_data["sheet"]
        layout = sheet.layout
        if isinstance(layout, TargetLayout) and len(set(layout.items)) < len(layout.items):
            raise ValidationError("This sheet repeats its positions, so it cannot be tapped.")
        return sheet

    def new_run(self, session: Session | None) -> Run:
        details, sheet = self.new_session(self.user), self.cleaned_data["sheet"]
        if self.cleaned_data["fresh"] and sheet.form:
            sheet = sheet_for(Form.fresh(sheet.form.kind, sheet.form.paper))
        return Run(
            id=self.cleaned_data["key"],
            session=session,
            conditions={name: getattr(details, name) for name in SESSION_FIELDS if name != "time"},
            sheet=sheet,
            marks_visible=self.cleaned_data["marks"] == "visible",
        )
