from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandParser

from neglectweb.common.templatetags.pages import moment
from neglectweb.keeping import archive
from neglectweb.keeping.management.reporting import contents, explaining_failures
from neglectweb.keeping.restoring import restore


class Command(BaseCommand):
    help = "Fill an empty site, on either database, from a backup."
    requires_system_checks = []  # they import every page

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        parser.add_argument(
            "--check", action="store_true", help="only test that the file is intact"
        )

    def handle(self, *, file: Path, check: bool, **_: Any) -> None:
        with explaining_failures(file):
            if check:
                header = archive.check(file)
                said = f"Intact: a backup of {moment(header.taken)}, by version {header.version}."
            else:
                header, counts = restore(file)
                said = f"Restored the backup of {moment(header.taken)}: {contents(counts)}."
        self.stdout.write(said)
