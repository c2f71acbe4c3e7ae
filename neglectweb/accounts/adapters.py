"""Our rules for allauth: invited users only, and every sign-in and failure audited."""

from typing import Any, NoReturn

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.authentication import get_authentication_records
from allauth.core.exceptions import ImmediateHttpResponse
from allauth.mfa.adapter import DefaultMFAAdapter
from allauth.socialaccount.adapter import DefaultSocialAccountAdapter
from allauth.socialaccount.models import SocialAccount, SocialLogin
from django.conf import settings
from django.contrib import messages
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from neglectweb.accounts import sessions
from neglectweb.accounts.models import User
from neglectweb.audit.trail import Action, record

TOO_MANY = "There have been too many wrong tries. Wait 10 minutes, or ask an administrator."


def audit_failure(user: User | None, why: str) -> None:
    """An unknown username is not recorded: it is often a password typed in the wrong box."""
    record(user or "unknown user", Action.SIGN_IN, f"Failed to sign in: {why}")


def audit_wrong_code(user: User, **_: Any) -> None:
    audit_failure(user, "wrong code")


def turn_away(request: HttpRequest, user: User | None, why: str, message: str) -> HttpResponse:
    audit_failure(user, why)
    messages.error(request, message)
    return redirect("account_login")


def _named(credentials: dict[str, Any]) -> User | None:
    return User.objects.filter(username=credentials.get("username", "").lower()).first()


class AccountAdapter(DefaultAccountAdapter):
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "The username or the password is wrong.",
        "too_many_login_attempts": TOO_MANY,
        "rate_limited": TOO_MANY,
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(self, *args: Any, **kwargs: Any) -> None:
        """Our pages say what happened in their own words."""

    def pre_authenticate(self, request: HttpRequest, **credentials: Any) -> None:
        try:
            super().pre_authenticate(request, **credentials)
        except ValidationError:
            audit_failure(_named(credentials), "too many tries")
            raise

    def authentication_failed(self, request: HttpRequest, **credentials: Any) -> None:
        user = _named(credentials)
        audit_failure(user, "wrong password" if user else "no such username")

    def respond_user_inactive(self, request: HttpRequest, user: User) -> HttpResponse:
        message = "Your access has been removed. Ask an administrator."
        return turn_away(request, user, "access removed", message)

    @transaction.atomic
    def login(self, request: HttpRequest, user: User) -> None:
        steps = {step["method"] for step in get_authentication_records(request, user)}
        by_provider = "socialaccount" in steps and "password" not in steps
        super().login(request, user)
        request.session[sessions.BY_PROVIDER] = by_provider
        request.session.save()
        how = "OpenID Connect" if by_provider else "a password"
        code = " and a code" if request.session[sessions.GAVE_CODE] else ""
        record(user, Action.SIGN_IN, f"Signed in with {how}{code}")

    def logout(self, request: HttpRequest) -> None:
        sessions.end(request)


class SecondFactorAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {
        "incorrect_code": "This code is wrong or has been used. Enter the next one from the app."
    }

    def get_totp_label(self, user: User) -> str:
        return user.username


class ProviderAdapter(DefaultSocialAccountAdapter):
    def pre_social_login(self, request: HttpRequest, sociallogin: SocialLogin) -> None:
        """The address must be an invited user's, and stays tied to whoever first came with it."""
        addresses = [
            address.email.lower()
            for address in sociallogin.email_addresses
            if address.verified or settings.OIDC_TRUST_EMAIL
        ]
        user = User.objects.filter(email__in=addresses).first()
        if user and user == sociallogin.user:
            return
        if not user or sociallogin.is_existing or SocialAccount.objects.filter(user=user).exists():
            message = "This account has not been invited to the site. Ask an administrator."
            why = "OpenID Connect account not invited" if addresses else "no verified email address"
            raise ImmediateHttpResponse(turn_away(request, user, why, message))
        if not user.is_active:
            raise ImmediateHttpResponse(AccountAdapter().respond_user_inactive(request, user))
        with transaction.atomic():
            sociallogin.user = sociallogin.account.user = user
            sociallogin.account.save()
            record(user, Action.SIGN_IN, "Tied their OpenID Connect account to this user")

    def on_authentication_error(self, request: HttpRequest, *args: Any, **kwargs: Any) -> NoReturn:
        raise ImmediateHttpResponse(provider_failed(request))


def provider_failed(request: HttpRequest) -> HttpResponse:
    message = "The sign-in service did not sign you in. Try again, or tell an administrator."
    return turn_away(request, None, "OpenID Connect did not complete", message)
