"""The pages for users."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple
from uuid import UUID

from allauth.mfa.models import Authenticator
from allauth.mfa.utils import is_mfa_enabled
from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from neglectweb.accounts import links
from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Request, Right, may, needs
from neglectweb.administration import writes
from neglectweb.administration.forms import UserForm
from neglectweb.common.forms import posted, showing_refusals
from neglectweb.patients.models import Ward


class Step(NamedTuple):
    write: Callable[[User, UUID], str | None]  # returns a one-time link, if it makes one
    title: str
    effect: str
    done: str = ""


STEPS = {
    "reset-password": Step(
        writes.reset_password,
        "Reset the password of {}",
        "Their password stops working and they are signed out. You get a one-time link to pass "
        "on. This also lifts a lock-out. Check who is asking first.",
    ),
    "reset-second-factor": Step(
        writes.reset_second_factor,
        "Reset the second factor of {}",
        "Codes from their phone stop working and they are signed out. They can then sign in with "
        "their password and set up a new phone. Check who is asking first.",
        "The second factor of {} is reset.",
    ),
    "remove": Step(
        writes.remove_user,
        "Remove {}",
        "They are signed out at once, on every device. What they entered stays, under their name.",
        "{} is removed.",
    ),
    "reinstate": Step(
        writes.reinstate_user,
        "Reinstate {}",
        "They can sign in again, with the role and the wards that they had.",
        "{} is reinstated.",
    ),
}


@needs(Right.ADMINISTER)
def overview(request: Request) -> HttpResponse:
    wards = defaultdict(list)
    for user_id, name in Ward.objects.values_list("staff", "name"):
        wards[user_id].append(name)
    with_code = set(Authenticator.objects.values_list("user", flat=True))
    users = [
        (user, ", ".join(wards[user.id]), user.id in with_code)
        for user in User.objects.order_by("-is_active", "name")
    ]
    context = {"users": users, "has_wards": Ward.objects.exists()}
    return render(request, "administration/users.html", context)


def _show_link(request: Request, person: User, path: str) -> HttpResponse:
    """Straight in the reply, so that the link is never stored."""
    context = {"person": person, "link": request.build_absolute_uri(path), "life": links.LIFE}
    return render(request, "administration/link.html", context)


@needs(Right.ADMINISTER)
def add(request: Request) -> HttpResponse:
    form = UserForm(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            if link := writes.add_user(request.user, form):
                return _show_link(request, form.instance, link)
            messages.success(request, f"{form.instance} can now sign in as {form.instance.email}.")
            return redirect("administration:home")
    context = {"title": "Add a user", "button": "Add user", "back": reverse("administration:home")}
    return render(request, "forms/page.html", context | {"form": form})


@needs(Right.ADMINISTER)
def edit(request: Request, user_id: UUID) -> HttpResponse:
    person = get_object_or_404(User, pk=user_id)
    context = {"title": str(person), "person": person, "back": reverse("administration:home")}
    initial = {"wards": person.wards.all(), "seen": writes.access_of(person)}
    form = UserForm(posted(request), instance=person, initial=initial)
    if form.is_valid():
        with showing_refusals(form):
            writes.edit_user(request.user, form)
            messages.success(request, f"The changes to {person} apply from now.")
            stepped_down = person == request.user and not may(person, Right.ADMINISTER)
            return redirect("/" if stepped_down else "administration:home")
    context |= {"form": form, "has_code": is_mfa_enabled(person)}
    return render(request, "administration/user.html", context)


@needs(Right.ADMINISTER)
def confirm(request: Request, user_id: UUID, step: str) -> HttpResponse:
    person, chosen = get_object_or_404(User, pk=user_id), STEPS[step]
    form = Form(posted(request))
    if form.is_valid():
        with showing_refusals(form):
            if link := chosen.write(request.user, person.id):
                return _show_link(request, person, link)
            messages.success(request, chosen.done.format(person))
            return redirect("administration:home")
    context = {
        "title": chosen.title.format(person),
        "lead": chosen.effect,
        "form": form,
        "button": chosen.title.split()[0],
        "danger": step == "remove",
        "back": reverse("administration:user", args=[person.id]),
    }
    return render(request, "forms/page.html", context)
