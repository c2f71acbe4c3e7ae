from typing import Any

from allauth.account.adapter import get_adapter
from allauth.account.forms import LoginForm
from allauth.mfa.base.forms import AuthenticateForm
from allauth.mfa.totp.forms import ActivateTOTPForm
from django import forms
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError

from neglectweb.accounts.adapters import TOO_MANY, audit_failure
from neglectweb.accounts.models import User

USERNAME_INPUT = {"autocomplete": "username", "autocapitalize": "none", "spellcheck": "false"}


def _password_field(label: str, autocomplete: str, help_text: str = "") -> forms.CharField:
    widget = forms.PasswordInput({"autocomplete": autocomplete})
    return forms.CharField(label=label, strip=False, widget=widget, help_text=help_text)


def _code_field() -> forms.CharField:
    attributes = {"autocomplete": "one-time-code", "inputmode": "numeric", "class": "code"}
    return forms.CharField(label="Code from the app", widget=forms.TextInput(attributes))


class SignInForm(LoginForm):
    password = _password_field("Password", "current-password")

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["login"].widget = forms.TextInput(USERNAME_INPUT | {"autofocus": ""})


class CodeForm(AuthenticateForm):
    code = _code_field()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["code"].widget.attrs["autofocus"] = True

    def clean_code(self) -> str:
        try:
            return super().clean_code()
        except ValidationError as refusal:
            if refusal.message == TOO_MANY:  # allauth signals wrong codes only
                audit_failure(self.user, "too many tries")
            raise


class FirstCodeForm(ActivateTOTPForm):
    code = _code_field()


class NewPasswordForm(forms.ModelForm):
    """Once it is valid, its instance holds the new password, unsaved."""

    password1 = _password_field(
        "New password", "new-password", "At least 12 characters. A few unrelated words work well."
    )
    password2 = _password_field("New password again", "new-password")

    class Meta:
        model = User
        fields: list[str] = []

    def _post_clean(self) -> None:
        super()._post_clean()  # type: ignore[misc]
        password, again = map(self.cleaned_data.get, ("password1", "password2"))
        if not password:
            return
        try:
            validate_password(password, self.instance)
        except ValidationError as refusal:
            self.add_error("password1", refusal)
        if again and again != password:
            self.add_error("password2", "The two passwords differ.")
        if not self.errors:
            self.instance.set_password(password)


class FirstAdministratorForm(NewPasswordForm):
    class Meta(NewPasswordForm.Meta):
        fields = ["name", "username"]
        widgets = {"username": forms.TextInput(USERNAME_INPUT)}


class ChangePasswordForm(NewPasswordForm):
    current_password = _password_field("Current password", "current-password")
    field_order = ["current_password"]

    def clean_current_password(self) -> None:
        # Through allauth, so that wrong tries count against the account as at sign-in.
        if not get_adapter().reauthenticate(self.instance, self.cleaned_data["current_password"]):
            raise ValidationError("This is not your password.")
