"""Filling an empty site from a backup.

The tables are made as they were when the backup was taken, and filled. The ordinary migrations
then bring them up to date, so a backup opens in any later version that its database would have.
"""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import connection, connections, transaction
from django.db.models import Model

from neglectweb.audit.trail import Action
from neglectweb.keeping import archive
from neglectweb.keeping.archive import RefusedError, Table
from neglectweb.keeping.schema import TRAIL, Schema, Tables
from neglectweb.running import startup

BATCH_BYTES = 1_000_000


def restore(path: Path) -> tuple[archive.Header, Counter[str]]:
    """Returns the backup's header, and the number of rows in each table."""
    header = archive.check(path)
    then = Schema(header.migrations)
    if then.is_newer:
        raise archive.newer(header.version)
    with startup.alone():
        # SQLite alters tables within a transaction only if it checks its keys at the end.
        with connection.constraint_checks_disabled(), transaction.atomic():
            earlier_entries = _clear(Schema())
            then.create()
            counts = _load(path, then.tables)
            for entry in earlier_entries:
                then.tables[TRAIL]._base_manager.create(**entry)
            taken = f"{header.taken:%Y-%m-%d %H:%M} UTC"
            then.audit(Action.CHANGE, f"Restored the site from a backup of {taken}")
            connection.check_constraints()
        call_command("migrate", interactive=False, verbosity=0)
    return header, counts


def _clear(site: Schema) -> list[Any]:
    """Returns what the empty site's audit trail holds, since no entry may ever be lost."""
    if site.is_newer:
        raise RefusedError("A newer neglectweb has used this database. Restore with that one.")
    if site.holds_data():
        raise RefusedError(
            "This site holds data, and a restore never replaces any. Point NEGLECTWEB_DATA_DIR at "
            "a new folder, or DATABASE_URL at a new database."
        )
    entries = []
    if trail := site.tables.get(TRAIL):
        entries = list(trail._base_manager.order_by("id").values("time", "actor", "action", "what"))
    site.drop()
    return entries


def _load(path: Path, tables: Tables) -> Counter[str]:
    counts: Counter[str] = Counter()
    for table, rows in _batches(path):
        model = tables.get(table.name)
        if not model or {field.attname for field in model._meta.fields} != set(table.columns):
            raise RefusedError(f"The backup's table {table.name} does not fit this version.")
        _insert(model, table.columns, rows)
        counts[table.name] += len(rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)
    return counts


def _batches(path: Path) -> Iterator[tuple[Table, list[list[Any]]]]:
    table, rows, held = None, list[list[Any]](), 0
    for line, size in archive.read(path):
        if table and (isinstance(line, Table) or held > BATCH_BYTES):
            yield table, rows
            rows, held = [], 0
        if isinstance(line, Table):
            table = line
        else:
            rows.append(line)
            held += size
    if table:
        yield table, rows


def _insert(model: type[Model], columns: list[str], rows: list[list[Any]]) -> None:
    """Not `bulk_create`, which would stamp each `auto_now` field with the present time."""
    database = connections["default"]
    by_name = {field.attname: field for field in model._meta.fields}
    fields = [by_name[name] for name in columns]
    quote = database.ops.quote_name
    into = f"{quote(model._meta.db_table)} ({', '.join(quote(str(f.column)) for f in fields)})"
    values = [
        [f.get_db_prep_save(f.to_python(v), database) for f, v in zip(fields, row, strict=True)]
        for row in rows
    ]
    with database.cursor() as cursor:
        if database.vendor == "postgresql":
            with database.wrap_database_errors, cursor.copy(f"COPY {into} FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {into} VALUES ({marks})", values)
