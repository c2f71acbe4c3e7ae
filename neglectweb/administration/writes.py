"""An administrator's changes, each audited with what it changed."""

from typing import Any
from uuid import UUID

from allauth.socialaccount.models import SocialAccount
from django.conf import settings
from django.core.exceptions import PermissionDenied, ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils.text import Truncator

from neglectweb.accounts import links, sessions
from neglectweb.accounts.models import Role, User
from neglectweb.administration.forms import SettingsForm, UserForm, WardForm
from neglectweb.audit.trail import Action, record


def _take_turn(actor: User) -> None:
    """One change at a time: two administrators must not remove each other at the same moment."""
    administrators = User.objects.administrators().select_for_update(no_key=True).order_by("pk")
    if actor not in administrators:
        raise PermissionDenied("This is for administrators.")


def _audit(actor: User, what: str, subject_id: UUID | None = None) -> None:
    record(actor, Action.CHANGE, Truncator(what).chars(300), None, subject_id)


def _changes(form: UserForm | WardForm | SettingsForm) -> str:
    def shown(value: Any) -> Any:
        return {True: "yes", False: "no"}[value] if isinstance(value, bool) else value or "none"

    return ", ".join(
        f"{str(form[name].label).lower()}: {shown(form.cleaned_data[name])}"
        for name in form.changed_data
        if name not in ("wards", "seen")
    )


def access_of(user: User) -> str:
    """The user's rights as one text, to tell whether they have changed."""
    wards = sorted(str(ward.id) for ward in user.wards.all())
    return " ".join([user.role, str(user.may_export), user.email, *wards])


def _set_wards(actor: User, user: User, wards: Any) -> None:
    before, after = set(user.wards.all()), set(wards)
    user.wards.set(after)
    for ward in sorted(before ^ after, key=str):
        change = "Added {} to {}" if ward in after else "Took {} off {}"
        _audit(actor, change.format(user.username, ward), user.id)


@transaction.atomic
def add_user(actor: User, form: UserForm) -> str | None:
    """Returns the path of the link that sets their password, if they will need one."""
    _take_turn(actor)
    user = form.instance
    user.validate_unique()
    user.set_unusable_password()
    user.save()
    export = ", who may export" if user.may_export else ""
    _audit(actor, f"Added {user.username} as {user.get_role_display().lower()}{export}", user.id)
    _set_wards(actor, user, form.cleaned_data["wards"])
    return None if settings.OIDC_PROVIDER and user.email else links.make(user)


@transaction.atomic
def edit_user(actor: User, form: UserForm) -> None:
    _take_turn(actor)
    user = form.instance
    if access_of(User.objects.get(pk=user.pk)) != form.cleaned_data["seen"]:
        raise ValidationError("This user was changed while you were editing. Open them again.")
    if user.role != Role.ADMINISTRATOR and not User.objects.administrators().exclude(pk=user.pk):
        raise ValidationError({"role": "Make someone else an administrator first."})
    user.validate_unique()
    user.save(update_fields=UserForm.Meta.fields)
    if "email" in form.changed_data:
        SocialAccount.objects.filter(user=user).delete()
    if changes := _changes(form):
        _audit(actor, f"Changed {user.username}, {changes}", user.id)
    _set_wards(actor, user, form.cleaned_data["wards"])


def _colleague(actor: User, user_id: UUID) -> User:
    """Never oneself, so the last administrator can be neither removed nor locked out."""
    _take_turn(actor)
    if user_id == actor.id:
        raise ValidationError("Another administrator must do this for you.")
    return get_object_or_404(User, pk=user_id)


@transaction.atomic
def remove_user(actor: User, user_id: UUID) -> None:
    user = _colleague(actor, user_id)
    User.objects.filter(pk=user.pk).update(is_active=False)
    user.links.all().delete()
    sessions.end_all(user)
    _audit(actor, f"Removed {user.username}", user.id)


@transaction.atomic
def reinstate_user(actor: User, user_id: UUID) -> None:
    user = _colleague(actor, user_id)
    User.objects.filter(pk=user.pk).update(is_active=True)
    _audit(actor, f"Reinstated {user.username}", user.id)


@transaction.atomic
def reset_password(actor: User, user_id: UUID) -> str:
    return links.reset_password(actor, _colleague(actor, user_id))


@transaction.atomic
def reset_second_factor(actor: User, user_id: UUID) -> None:
    links.reset_second_factor(actor, _colleague(actor, user_id))


@transaction.atomic
def save_ward(actor: User, form: WardForm) -> None:
    _take_turn(actor)
    ward, is_new = form.instance, form.instance._state.adding
    ward.validate_unique()
    ward.save()
    if is_new:
        _audit(actor, f"Added the ward {ward}", ward.id)
        if form.cleaned_data["join"]:
            _set_wards(actor, actor, [*actor.wards.all(), ward])
    elif changes := _changes(form):
        _audit(actor, f"Changed the ward {form.initial['name']}, {changes}", ward.id)


@transaction.atomic
def save_settings(actor: User, form: SettingsForm) -> None:
    _take_turn(actor)
    form.save()
    if changes := _changes(form):
        _audit(actor, f"Changed the settings, {changes}")
