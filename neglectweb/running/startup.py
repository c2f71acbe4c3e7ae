"""What `serve` does once, before it forks its workers."""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module

from django.conf import settings
from django.contrib.auth.password_validation import get_default_password_validators
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.template.loader import get_template
from django.urls import reverse

from neglectweb import formats

ADVISORY_LOCK = int.from_bytes(b"neglect")


@contextmanager
def alone() -> Iterator[None]:
    """Wait for others that are starting on this folder or database. A crash frees both locks."""
    with (settings.DATA_DIR / "starting.lock").open("w") as file:
        fcntl.flock(file, fcntl.LOCK_EX)
        try:
            if connection.vendor == "postgresql":
                with connection.cursor() as cursor:
                    cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            yield
        finally:
            connection.close()  # which workers must not inherit, either


def migrate() -> None:
    executor = MigrationExecutor(connection)
    loader = executor.loader
    ours = {app for app, _ in loader.disk_migrations}
    if any(
        key[0] in ours and key not in loader.disk_migrations for key in loader.applied_migrations
    ):
        raise SystemExit("A newer version of neglectweb has used this database. Upgrade this one.")
    if executor.migration_plan(loader.graph.leaf_nodes()):
        print("Bringing the database up to date.", flush=True)
    call_command("migrate", interactive=False, verbosity=0)


def collect_static_files() -> None:
    if not settings.STATIC_COLLECTED.exists():
        unused = ["datasets", "templates", "widgetbundle.js"]  # beside plotly.min.js
        call_command(
            "collectstatic", interactive=False, clear=True, ignore_patterns=unused, verbosity=0
        )
        settings.STATIC_COLLECTED.touch()
    settings.WHITENOISE_USE_FINDERS = False


def warm() -> None:
    """Load what each worker's first pages would otherwise wait for."""
    reverse("account_login")  # imports every view
    get_default_password_validators()
    for module in ("neglectweb.photographs.reading", "neglectweb.printing.render"):
        import_module(module)
    formats.read_pasted("1,1", "x,hit")
    templates = settings.ASSETS / "templates"
    for path in templates.rglob("*.html"):
        get_template(path.relative_to(templates).as_posix())
