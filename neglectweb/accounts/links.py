"""One-time links and resets, which need no mail server."""

import hashlib
import secrets
from datetime import timedelta

from allauth.core import ratelimit
from allauth.mfa.models import Authenticator
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpRequest
from django.urls import reverse
from django.utils import timezone

from neglectweb.accounts import sessions
from neglectweb.accounts.models import Link, Role, User
from neglectweb.audit.trail import Action, record

LIFE = timedelta(days=3)


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def make(user: User | None) -> str:
    """The path of a new link."""
    key = secrets.token_urlsafe(32)
    Link.objects.create(digest=_digest(key), user=user, expires=timezone.now() + LIFE)
    return reverse("welcome", args=[key])


def for_first_administrator() -> str | None:
    """Each process that starts makes its own. Using any one of them ends them all."""
    return None if User.objects.administrators().exists() else make(None)


def _live(key: str) -> QuerySet[Link]:
    return Link.objects.filter(digest=_digest(key), expires__gt=timezone.now())


def find(key: str) -> Link | None:
    link = _live(key).first()
    if link is None:
        return None
    usable = link.user.is_active if link.user else not User.objects.administrators().exists()
    return link if usable else None


@transaction.atomic
def use(key: str, link: Link, user: User) -> None:
    """Save `user`, who has chosen a password, and spend the link."""
    siblings = Link.objects.filter(user=link.user)
    list(siblings.select_for_update().order_by("pk"))
    if not find(key):  # another request has just used it
        raise Http404
    siblings.delete()
    if link.user:
        user.save(update_fields=["password"])
        record(user, Action.CHANGE, "Chose a password with a one-time link", None, user.id)
    else:
        user.role = Role.ADMINISTRATOR
        user.save()
        record(user, Action.CHANGE, "Became the first administrator", None, user.id)


def replace_password(user: User) -> None:
    """Store the password that `user` holds, and end every other way in."""
    user.save(update_fields=["password"])
    user.links.all().delete()
    _start_afresh(user)


@transaction.atomic
def reset_password(actor: User | str, user: User) -> str:
    """End the password and every sign-in, and return the path of a link that sets a new one."""
    user.set_unusable_password()
    replace_password(user)
    record(actor, Action.CHANGE, f"Reset the password of {user.username}", None, user.id)
    return make(user)


@transaction.atomic
def reset_second_factor(actor: User | str, user: User) -> None:
    Authenticator.objects.filter(user=user).delete()
    _start_afresh(user)
    record(actor, Action.CHANGE, f"Reset the second factor of {user.username}", None, user.id)


def _start_afresh(user: User) -> None:
    sessions.end_all(user)
    for key in (f"login:{user.username}", f"mfa-auth-user-{user.id}"):  # allauth's names
        ratelimit.clear(HttpRequest(), action="login_failed", key=key)
