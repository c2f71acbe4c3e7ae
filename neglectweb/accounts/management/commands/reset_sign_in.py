from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser
from django.db import transaction

from neglectweb.accounts import links
from neglectweb.accounts.models import User
from neglectweb.audit.trail import COMMAND_LINE


class Command(BaseCommand):
    help = "Clear a locked-out user's password and second factor, and print a one-time link."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def handle(self, username: str, **_: Any) -> None:
        user = User.objects.filter(username=username.lower(), is_active=True).first()
        if user is None:
            names = ", ".join(User.objects.administrators().values_list("username", flat=True))
            raise CommandError(f"No user {username} may sign in. Administrators: {names or 'none'}")
        with transaction.atomic():
            links.reset_second_factor(COMMAND_LINE, user)
            link = links.reset_password(COMMAND_LINE, user)
        self.stdout.write(f"{user} can choose a new password with this one-time link:")
        self.stdout.write((settings.SITE_URL or "http://127.0.0.1:8000") + link)
        if not settings.SITE_URL:
            self.stdout.write("If the site runs on another port, put that in place of 8000.")
