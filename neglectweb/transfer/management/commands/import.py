# ruff: noqa: N999 - a management command is named after its file
from argparse import ArgumentParser, Namespace
from datetime import date
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError

from neglectweb import formats
from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Right, may
from neglectweb.formats import command_line
from neglectweb.transfer.matching import LONG_AGO, Filing, plan_for_many
from neglectweb.transfer.uploads import Source, original
from neglectweb.transfer.writes import store

MAX_BYTES = 200_000_000


class Command(BaseCommand):
    help = "Import the tests in files, all or nothing, as the page Import files does."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("--user", required=True, help="whose import this is; their wards and rights apply")
        add("--ward", help="for new patients whose file names none")
        add("--ignore-wards", action="store_true", help="use --ward whatever the files say")
        add("--patient", metavar="RECORD", help="the record number, for files that name nobody")
        add("--date", type=date.fromisoformat, metavar="YYYY-MM-DD", help="for tests with none")
        add(
            "--keep-on-ward",
            action="store_true",
            help=f"do not discharge new patients last tested over {LONG_AGO.days} days ago",
        )
        add("--dry-run", action="store_true", help="check and count, but store nothing")
        command_line.add_arguments(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        given = Namespace(**options)
        user = User.objects.filter(username=given.user.lower()).first()
        if user is None or not may(user, Right.WRITE):
            raise CommandError(f"No user called {given.user} may enter tests.")
        wards = list(user.wards.filter(**{"name__iexact": given.ward} if given.ward else {}))
        if given.ward and not wards:
            raise CommandError(f"{given.user} does not work on a ward called {given.ward}.")
        places = range(len(given.files))
        filing = Filing(
            ward=wards[0] if len(wards) == 1 else None,
            ignore_wards=given.ignore_wards,
            keep_on_ward=given.keep_on_ward,
            record_numbers=dict.fromkeys(places, given.patient) if given.patient else {},
            dates=dict.fromkeys(places, given.date) if given.date else {},
        )
        try:
            plan = plan_for_many(user, _read(given), filing)
            total = len(plan.to_add)
            for done in () if given.dry_run else store(plan):
                if done % 500 == 0:
                    self.stdout.write(f"Scored {done:,} of {total:,}")
        except ValidationError as error:
            raise CommandError("\n".join(["Nothing was stored.", *error.messages])) from None
        self.stdout.write(
            ("Tests that would be added" if given.dry_run else "Tests added")
            + ": {added:,}. Already stored: {repeats:,}. New patients: {new_patients:,}. "
            "Matched patients: {matched_patients:,}.".format(**plan.counts)
        )


def _read(given: Namespace) -> list[Source]:
    try:
        options = command_line.options(given, MAX_BYTES)
    except formats.FileError as error:
        raise ValidationError(f"{given.targets}: {error}") from None
    sources, problems = [], []
    for path in given.files:
        try:
            data = command_line.contents(path, MAX_BYTES)
            tests = formats.read_tests(path.name, data, options)
        except formats.QuestionError as question:
            problems.append(command_line.complaint(path, question))
        except formats.FileError as error:
            problems += [f"{path}: {problem}" for problem in error.problems]
        else:
            sources.append(Source(original(path.name, data), tests))
            if any(test.y_assumed for test in tests):
                problems.append(f"{path}: Say which way y grows, with --y-down or --y-up")
    if problems:
        raise ValidationError(problems)
    return sources
