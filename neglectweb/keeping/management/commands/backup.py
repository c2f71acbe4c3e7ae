from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from neglectweb.keeping.backing_up import back_up
from neglectweb.keeping.management.reporting import contents, explaining_failures


class Command(BaseCommand):
    help = "Write the whole site to one file. The site can stay in use meanwhile."
    requires_system_checks = []  # they import every page

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--replace", action="store_true", help="replace an earlier backup of the same name"
        )

    def handle(self, *, file: Path, replace: bool, **_: Any) -> None:
        with explaining_failures(file):
            counts = back_up(file, replace)
        self.stdout.write(f"Backed up to {file}: {contents(counts)}.")
        self.stdout.write("It holds patients' records and is not encrypted. Keep it safe.")
