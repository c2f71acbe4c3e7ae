"""In place of Django's own, which would leave no trace in the audit trail."""

from getpass import getpass
from typing import Any

from django.core.management.base import CommandError
from django.db import transaction

from neglectweb.accounts import links
from neglectweb.accounts.forms import NewPasswordForm
from neglectweb.accounts.management.base import UserCommand
from neglectweb.audit.trail import COMMAND_LINE, Action, record


class Command(UserCommand):
    help = "Type a new password for a user. With reset-sign-in, they choose their own."

    def handle(self, username: str, **_: Any) -> None:
        user = self.user_named(username)
        typed = {"password1": getpass("New password: "), "password2": getpass("Again: ")}
        form = NewPasswordForm(typed, instance=user)
        if not form.is_valid():
            raise CommandError(" ".join(str(e) for errors in form.errors.values() for e in errors))
        with transaction.atomic():
            links.replace_password(user)
            record(
                COMMAND_LINE, Action.CHANGE, f"Set the password of {user.username}", None, user.id
            )
        self.stdout.write(f"The password of {user} is changed, and they are signed out.")
