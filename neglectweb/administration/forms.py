from typing import Any

from django import forms
from django.conf import settings
from django.core.exceptions import ValidationError
from django.forms.utils import flatatt
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from neglectweb.accounts.forms import USERNAME_INPUT
from neglectweb.accounts.models import User
from neglectweb.audit.models import Action
from neglectweb.common.forms import DayField
from neglectweb.common.models import SiteSettings
from neglectweb.patients.models import Ward


class UserForm(forms.ModelForm):
    wards = forms.ModelMultipleChoiceField(
        Ward.objects.all(),
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="They see each patient who is or was on one of these, and no one else.",
    )
    # What the form showed, so that saving it cannot give back what has been taken away since.
    seen = forms.CharField(widget=forms.HiddenInput, required=False, strip=False)
    field_order = ["name", "username", "email", "role", "may_export", "wards"]

    class Meta:
        model = User
        fields = ["name", "username", "email", "role", "may_export"]
        widgets = {
            "username": forms.TextInput(USERNAME_INPUT | {"autocomplete": "off"}),
            "role": forms.RadioSelect,
        }
        labels = {"email": "Work email address"}
        help_texts = {
            "email": "With one, they can sign in through the hospital's own service.",
            "role": "Clinicians enter tests. Administrators do too, and also use these pages.",
            "may_export": "To download their wards’ patients as files, with or without names.",
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not settings.OIDC_PROVIDER:
            del self.fields["email"]

    def clean_email(self) -> str:
        email = self.cleaned_data["email"].lower()
        if email and User.objects.filter(email=email).exclude(pk=self.instance.pk).exists():
            raise ValidationError("Another user has this address.")
        return email


class WardForm(forms.ModelForm):
    join = forms.BooleanField(
        label="I work on this ward, and will see its patients", required=False
    )

    class Meta:
        model = Ward
        fields = ["name", "is_open"]
        help_texts = {"is_open": "Untick it when the ward closes. Its records stay."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        del self.fields["is_open" if self.instance._state.adding else "join"]

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if Ward.objects.filter(name__iexact=name).exclude(pk=self.instance.pk).exists():
            raise ValidationError("There is already a ward of this name.")
        return name


class SettingsForm(forms.ModelForm):
    class Meta:
        model = SiteSettings
        fields = ["hospital", "alpha", "retest_days"]
        widgets = {"alpha": forms.RadioSelect}


class UserSelect(forms.Widget):
    """Django's own select draws a template for each option: 100 ms for 500 users."""

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> SafeString:
        users = User.objects.order_by("name").values_list("id", "name", "username")
        options = format_html_join(
            "",
            '<option value="{}"{}>{} ({})</option>',
            ((pk, " selected" if str(pk) == value else "", *names) for pk, *names in users),
        )
        select = '<select name="{}"{}><option value="">Anyone</option>{}</select>'
        return format_html(select, name, flatatt(attrs or {}), options)


class TrailForm(forms.Form):
    record_number = forms.CharField(label="Patient’s record number", required=False, max_length=50)
    user = forms.UUIDField(required=False, widget=UserSelect)
    kind = forms.ChoiceField(choices=[("", "Any"), *Action.choices], required=False)
    day = DayField(label="On or before", required=False)
    patient = forms.UUIDField(required=False, widget=forms.HiddenInput)
    before = forms.IntegerField(required=False, widget=forms.HiddenInput)
