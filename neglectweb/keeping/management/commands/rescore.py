from typing import Any

from django.conf import settings
from django.core.management.base import BaseCommand, CommandError, CommandParser

from neglectweb.findings.words import count
from neglectweb.keeping.rescoring import rescore_all, scored_tests
from neglectweb.keeping.schema import Schema


class Command(BaseCommand):
    help = "Score every test again, add a revision where that differs, and list moved verdicts."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--dry-run", action="store_true", help="list, but store nothing")

    def handle(self, *, dry_run: bool, **_: Any) -> None:
        if not Schema().is_current:
            raise CommandError("The database is not this version's. Start neglectweb serve first.")
        total = scored_tests().count()
        done = revised = moved = refused = 0
        for done, outcome in enumerate(rescore_all(dry_run), 1):
            revised += outcome.revised
            moved += bool(outcome.moved)
            refused += bool(outcome.refusal)
            if said := outcome.moved or (outcome.refusal and f"Not scored: {outcome.refusal}"):
                self.stdout.write(f"{settings.SITE_URL}{outcome.test.get_absolute_url()}  {said}")
            if done % 2000 == 0:
                self.stderr.write(f"Checked {done:,} of {total:,}", str)
        self.stdout.write(
            f"Checked {count(done, 'test')}: {count(revised, 'revision')} added, "
            f"{count(moved, 'verdict')} moved."
            + (" This was a dry run, so nothing was stored." if dry_run else "")
        )
        if refused:
            raise CommandError(f"The scorer refused {count(refused, 'test')}, left as before.")
