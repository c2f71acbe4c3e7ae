"""Rules that the database itself enforces, whatever program is writing to it."""

from collections.abc import Iterator
from typing import Any

from django.apps import apps
from django.db import connections


def rules() -> Iterator[tuple[str, str, str]]:
    """The trigger's name, the table and the statement, for each that a model has `FORBIDDEN`."""
    for model in apps.get_models():
        table = model._meta.db_table
        for statement in getattr(model, "FORBIDDEN", ()):
            yield f"{table}_no_{statement.lower()}", table, statement


def create(using: str, **_: Any) -> None:
    """Runs after every migration, because SQLite drops a table's triggers when it alters it."""
    connection = connections[using]
    tables = connection.introspection.table_names()
    with connection.cursor() as cursor:
        for name, table, statement in rules():
            if table not in tables:
                continue
            message = f"'{statement} is not allowed on {table}'"
            trigger = f"{name} BEFORE {statement} ON {table}"
            if connection.vendor == "postgresql":
                cursor.execute(
                    f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS $$ "
                    f"BEGIN RAISE integrity_constraint_violation USING MESSAGE = {message}; END $$"
                )
                cursor.execute(f"CREATE OR REPLACE TRIGGER {trigger} EXECUTE FUNCTION {name}()")
            elif statement != "TRUNCATE":  # SQLite has no such statement
                abort = f"SELECT RAISE(ABORT, {message})"
                cursor.execute(f"CREATE TRIGGER IF NOT EXISTS {trigger} BEGIN {abort}; END")
