"""Your account: the password and the second factor."""

from base64 import b64encode

from allauth.mfa.adapter import get_adapter
from allauth.mfa.models import Authenticator
from allauth.mfa.totp.internal.flows import activate_totp
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from neglectweb.accounts import sessions
from neglectweb.accounts.forms import ChangePasswordForm, CodeForm, FirstCodeForm
from neglectweb.accounts.rights import Request, Right, may, needs
from neglectweb.audit.trail import Action, record
from neglectweb.common.forms import posted


@needs(Right.READ)
def account(request: Request) -> HttpResponse:
    context = {
        "has_second_factor": is_mfa_enabled(request.user),
        "needs_second_factor": sessions.needs_second_factor(request),
    }
    return render(request, "account/account.html", context)


@needs(Right.READ)
def change_password(request: Request) -> HttpResponse:
    user = request.user
    form = ChangePasswordForm(posted(request), instance=user)
    if form.is_valid():
        with transaction.atomic():
            user.save(update_fields=["password"])
            update_session_auth_hash(request, user)
            record(user, Action.CHANGE, "Changed their password", None, user.id)
        messages.success(request, "Your password is changed. Your other devices are signed out.")
        return redirect("account")
    context = {"title": "Change your password", "form": form, "back": reverse("account")}
    return render(request, "forms/page.html", context)


@needs(Right.READ)
def add_second_factor(request: Request) -> HttpResponse:
    user = request.user
    if is_mfa_enabled(user):
        if not request.session.get(sessions.GAVE_CODE):
            sessions.end(request, "to give a code")
        return redirect("account")
    form = FirstCodeForm(posted(request), user=user)
    if form.is_valid():
        with transaction.atomic():
            activate_totp(request, form)
            sessions.end_all(user, but=request.session.session_key)
            record(user, Action.CHANGE, "Set up a second factor", None, user.id)
        request.session[sessions.GAVE_CODE] = True
        messages.success(request, "From now on, signing in will ask for a code from the app.")
        setting_up = may(user, Right.ADMINISTER) and not user.wards.exists()
        return redirect("administration:home" if setting_up else "/")
    adapter = get_adapter()
    address = adapter.build_totp_url(user, form.secret)
    context = {
        "title": "Set up your second factor",
        "lead": "A code from your phone keeps the records safe if someone learns your password.",
        "button": "Finish",
        "back": None if sessions.needs_second_factor(request) else reverse("account"),
        "form": form,
        "picture": b64encode(adapter.build_totp_svg(address).encode()).decode(),
    }
    return render(request, "account/second_factor.html", context)


@needs(Right.READ)
def remove_second_factor(request: Request) -> HttpResponse:
    user = request.user
    form = CodeForm(posted(request), user=user)
    if form.is_valid():
        with transaction.atomic():
            Authenticator.objects.filter(user=user).delete()
            record(user, Action.CHANGE, "Removed their second factor", None, user.id)
        request.session[sessions.GAVE_CODE] = False
        return redirect("account")  # and from there to a new one, where one is required
    context = {
        "title": "Remove this phone",
        "lead": "Enter one last code from it. You can then set up another phone.",
        "button": "Remove",
        "back": reverse("account"),
    }
    return render(request, "forms/page.html", context | {"form": form})
