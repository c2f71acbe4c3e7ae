"""How every form is drawn, and the fields that many forms share."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, datetime
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict
from django.utils import timezone

EARLIEST = date(1900, 1, 1)


class Renderer(TemplatesSetting):
    form_template_name = "forms/form.html"
    field_template_name = "forms/field.html"


def posted(request: HttpRequest) -> QueryDict | None:
    """The data to bind a form to: none until it has been sent."""
    return request.POST if request.method == "POST" else None


@contextmanager
def showing_refusals(form: forms.BaseForm) -> Iterator[None]:
    """Put what a write refuses on the form, so that the page returns with all that was typed."""
    try:
        yield
    except ValidationError as refusal:
        form.add_error(None, refusal)


def validate_past(value: date | datetime) -> None:
    day = value.date() if isinstance(value, datetime) else value
    if day < EARLIEST:
        raise ValidationError(f"Enter a date in {EARLIEST.year} or later.")
    if value > (timezone.now() if isinstance(value, datetime) else timezone.localdate()):
        raise ValidationError("This is in the future.")


class DayField(forms.DateField):
    default_validators = [validate_past]

    def __init__(self, **options: Any) -> None:
        # One format only: 03/04 must never be guessed at.
        super().__init__(
            input_formats=["%Y-%m-%d"],
            widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d"),
            **options,
        )


class MomentField(forms.DateTimeField):
    default_validators = [validate_past]

    def __init__(self, **options: Any) -> None:
        super().__init__(
            input_formats=["%Y-%m-%dT%H:%M"],
            widget=forms.DateTimeInput({"type": "datetime-local"}, format="%Y-%m-%dT%H:%M"),
            **options,
        )


class NowOrEarlierField(MomentField):
    def __init__(self, label: str) -> None:
        super().__init__(label=label, required=False, help_text="If left empty, this moment.")

    def clean(self, value: Any) -> datetime:
        return super().clean(value) or timezone.now()


class ReasonField(forms.CharField):
    def __init__(self, label: str = "Reason") -> None:
        super().__init__(label=label, max_length=500, error_messages={"required": "Give a reason."})
