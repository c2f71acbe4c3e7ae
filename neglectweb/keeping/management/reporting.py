"""What the commands tell the administrator."""

import signal
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import CommandError

from neglectweb.findings.words import count
from neglectweb.keeping.archive import RefusedError

NOUNS = {
    "patients_patient": "patient",
    "assessments_test": "test",
    "common_storedfile": "file",
    "accounts_user": "user",
}


def contents(counts: Counter[str]) -> str:
    return ", ".join(count(counts[table], noun) for table, noun in NOUNS.items())


@contextmanager
def explaining_failures(path: Path) -> Iterator[None]:
    # A job that is stopped must still clear away its unfinished file.
    before = signal.signal(signal.SIGTERM, lambda *_: sys.exit("Stopped."))
    try:
        yield
    except RefusedError as refusal:
        raise CommandError(str(refusal)) from None
    except OSError as error:
        raise CommandError(f"Cannot use {path}: {error.strerror}.") from None
    finally:
        signal.signal(signal.SIGTERM, before)
