"""Writing the whole site, as it stood at one instant, to one file."""

from collections import Counter
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.models import BinaryField
from django.utils import timezone

from neglectweb.audit.trail import Action
from neglectweb.keeping import archive
from neglectweb.keeping.archive import RefusedError
from neglectweb.keeping.schema import Schema


def back_up(path: Path, replace: bool = False) -> Counter[str]:
    """Returns the number of rows in each table."""
    if path.exists() and not (path.is_file() and archive.is_backup(path)):
        raise RefusedError(f"{path} exists, and is not a backup. Choose another name.")
    if path.exists() and not replace:
        raise RefusedError(f"{path} exists. Choose another name, or add --replace.")
    schema = Schema()
    if schema.is_newer:
        raise RefusedError("A newer neglectweb has used this database. Back it up with that one.")
    if not schema.holds_data():
        place = "DATABASE_URL" if connection.vendor == "postgresql" else settings.DATA_DIR
        raise RefusedError(
            f"The site at {place} is empty. Run this as the same user, and with the same "
            "environment, as neglectweb serve."
        )
    schema.audit(Action.EXPORT, "Took a backup of the whole site")
    counts: Counter[str] = Counter()
    with _snapshot(), closing(_lines(schema, counts)) as lines:
        archive.write(path, lines)
    return counts


@contextmanager
def _snapshot() -> Iterator[None]:
    """Not `atomic`, which on SQLite would take the one write lock and stop the wards."""
    level = " ISOLATION LEVEL REPEATABLE READ" if connection.vendor == "postgresql" else ""
    with connection.cursor() as cursor:
        cursor.execute(f"BEGIN{level}")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")


def _lines(schema: Schema, counts: Counter[str]) -> Generator[archive.Line, None, None]:
    if Schema().migrations != schema.migrations:
        raise RefusedError("The site is being upgraded. Try again when it has started.")
    yield archive.Header(archive.FORMAT, version("neglectweb"), timezone.now(), schema.migrations)
    for name, model in schema.kept.items():
        fields = model._meta.fields
        yield archive.Table(name, [field.attname for field in fields])
        at_a_time = 1 if any(isinstance(field, BinaryField) for field in fields) else 200
        rows = model._base_manager.order_by().values_list(*(field.attname for field in fields))
        for row in rows.iterator(at_a_time):
            counts[name] += 1
            yield row
