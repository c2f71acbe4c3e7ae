from argparse import ArgumentParser
from typing import Any

from django.core.exceptions import ValidationError
from django.core.management import BaseCommand, CommandError, call_command

from neglectweb.assessments.models import Test
from neglectweb.demo.site import fill

MOST_PATIENTS = 100_000


class Command(BaseCommand):
    help = "Fill an empty site with simulated patients."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--patients", type=int, default=36, metavar="N")

    def handle(self, *, patients: int, **_: Any) -> None:
        if not 1 <= patients <= MOST_PATIENTS:
            raise CommandError(f"--patients must be from 1 to {MOST_PATIENTS:,}.")
        call_command("migrate", verbosity=0)
        try:
            fill(patients)
        except ValidationError as refusal:
            raise CommandError(refusal.message) from None
        self.stdout.write(
            f"Added {patients:,} simulated patients with {Test.objects.count():,} tests. "
            "To see them, join their wards under Administration."
        )
