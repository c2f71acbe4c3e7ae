from typing import Any

from django.conf import settings
from django.db import transaction

from neglectweb.accounts import links
from neglectweb.accounts.management.base import UserCommand
from neglectweb.audit.trail import COMMAND_LINE


class Command(UserCommand):
    help = "Clear a locked-out user's password and second factor, and print a one-time link."

    def handle(self, username: str, **_: Any) -> None:
        user = self.user_named(username)
        with transaction.atomic():
            links.reset_second_factor(COMMAND_LINE, user)
            link = links.reset_password(COMMAND_LINE, user)
        self.stdout.write(f"{user} can choose a new password with this one-time link:")
        self.stdout.write((settings.SITE_URL or "http://127.0.0.1:8000") + link)
        if not settings.SITE_URL:
            self.stdout.write("If the site runs on another port, put that in place of 8000.")
