from django.core.management.base import BaseCommand, CommandError, CommandParser

from neglectweb.accounts.models import User


class UserCommand(BaseCommand):
    """A command that acts on one user."""

    requires_migrations_checks = True

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("username")

    def user_named(self, username: str) -> User:
        if user := User.objects.filter(username=username.lower(), is_active=True).first():
            return user
        names = ", ".join(User.objects.administrators().values_list("username", flat=True))
        raise CommandError(f"No user {username} may sign in. Administrators: {names or 'none'}")
