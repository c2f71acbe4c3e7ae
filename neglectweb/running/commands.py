"""What every command says when the database fails it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from django.db import Error


@contextmanager
def explaining_database_failures() -> Iterator[None]:
    try:
        yield
    except Error as error:
        if "--traceback" in sys.argv:
            raise
        cause = str(error).partition("\n")[0]  # later lines may quote a patient's row
        raise SystemExit(f"Cannot use the database: {cause}") from None
