"""How long a sign-in lasts, and the second factor that it may still owe."""

import secrets
import time
from collections.abc import Callable
from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib import auth, messages
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.exceptions import SessionInterrupted
from django.contrib.sessions.models import Session
from django.db import transaction
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect
from django.urls import reverse

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Right
from neglectweb.audit.trail import Action, record

IDLE_SECONDS, LONGEST_SECONDS = 15 * 60, 12 * 3600
CLOCK_STEP = 30  # seconds; activity is stored no more often, so most pages write no session

# Keys of the session.
ID, STARTED, ACTIVE = "sign_in_id", "sign_in_started", "sign_in_active"
GAVE_CODE, BY_PROVIDER = "sign_in_gave_code", "sign_in_by_provider"
HANDED_OVER = "screen_lock"  # present while a patient holds the device


def start(request: HttpRequest, user: User, **_: Any) -> None:
    now = time.time()
    # allauth completes no sign-in of a user who has a second factor without a code from it.
    request.session.update(
        {ID: secrets.token_hex(8), STARTED: now, ACTIVE: now, GAVE_CODE: is_mfa_enabled(user)}
    )
    request.session.clear_expired()


@transaction.atomic
def end(request: HttpRequest, why: str = "") -> None:
    request.why_signed_out = why  # type: ignore[attr-defined]
    auth.logout(request)


def audit_sign_out(request: HttpRequest, user: User | None, **_: Any) -> None:
    if user:
        record(user, Action.SIGN_IN, f"Signed out {getattr(request, 'why_signed_out', '')}".strip())


def end_all(user: User, but: str | None = None) -> None:
    """End the user's sign-ins on every device, except the one with the session key `but`."""
    sessions = Session.objects.exclude(pk=but or "")
    theirs = [s.pk for s in sessions if s.get_decoded().get(auth.SESSION_KEY) == str(user.id)]
    Session.objects.filter(pk__in=theirs).delete()


def seconds_left(request: HttpRequest) -> dict[str, float]:
    """Until the idle time-out and until the final one."""
    now, session = time.time(), request.session
    return {
        "idle": session.get(ACTIVE, 0) + IDLE_SECONDS - now,
        "final": session.get(STARTED, 0) + LONGEST_SECONDS - now,
    }


def note_activity(request: HttpRequest) -> None:
    request.session[ACTIVE] = time.time()
    # Saved now: at the end of a slow request it would undo what other tabs had stored meanwhile.
    try:
        request.session.save()
    except UpdateError as error:
        raise SessionInterrupted from error
    request.session.modified = False


def needs_second_factor(request: HttpRequest) -> bool:
    if settings.SECOND_FACTOR == "passwords":
        return not request.session.get(BY_PROVIDER)
    return settings.SECOND_FACTOR == "everyone"


class SignInMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if request.user.is_authenticated:
            self._keep_time(request)
            request.seconds_left = seconds_left(request)  # type: ignore[attr-defined]
        return self.get_response(request)

    def _keep_time(self, request: HttpRequest) -> None:
        left, handed_over = seconds_left(request), HANDED_OVER in request.session
        # A script's request is not activity. The page reports taps and keys by itself.
        active = handed_over or request.headers.get("Sec-Fetch-Mode", "navigate") == "navigate"
        if left["final"] <= 0:
            self._time_out(request, f"after {LONGEST_SECONDS // 3600} hours")
        elif left["idle"] <= 0 and not handed_over:
            self._time_out(request, f"after {IDLE_SECONDS // 60} minutes without activity")
        elif active and left["idle"] < IDLE_SECONDS - CLOCK_STEP:
            note_activity(request)

    def _time_out(self, request: HttpRequest, why: str) -> None:
        end(request, why)
        messages.info(request, f"You were signed out {why}.")

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponseBase | None:
        if (
            request.user.is_authenticated
            and needs_second_factor(request)
            and not request.session.get(GAVE_CODE)
            and getattr(view, "right", None) is not Right.PUBLIC
            and request.path != reverse("mfa_activate_totp")
        ):
            return redirect("mfa_activate_totp")
        return None
