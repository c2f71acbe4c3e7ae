"""The tables as they stand after given migrations, which may be an earlier version's."""

from collections.abc import Iterable

from django.db import connection
from django.db.migrations import Migration
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.state import ProjectState
from django.db.models import Model

from neglectweb.audit.trail import COMMAND_LINE, Action

Tables = dict[str, type[Model]]

# Every other table is backed up, so a new one cannot be forgotten.
LEFT_OUT = {
    "django_session",  # sign-ins and one-time links that have since ended must not come back
    "accounts_link",
    "django_content_type",  # Django fills these by itself, and the site does not use them
    "auth_permission",
    "auth_group",
    "auth_group_permissions",
}
SHEETS, TRAIL = "sheets_sheet", "audit_entry"


class Schema:
    """`migrations` defaults to those that this site's database has had."""

    def __init__(self, migrations: Iterable[tuple[str, str]] | None = None) -> None:
        self._executor = executor = MigrationExecutor(connection)
        loader = executor.loader
        if migrations is None:
            migrations = (k for k in loader.applied_migrations if k[0] in loader.migrated_apps)
        self.migrations = sorted(migrations)
        self.is_newer = not set(self.migrations) <= set(loader.disk_migrations)
        every = executor.migration_plan(loader.graph.leaf_nodes(), clean_start=True)
        self._plan: list[tuple[Migration, bool]] = [
            (step, False) for step, _ in every if (step.app_label, step.name) in self.migrations
        ]
        self.is_current = len(self._plan) == len(every) and not self.is_newer
        state = ProjectState(real_apps=loader.unmigrated_apps)
        for step, _ in self._plan:
            step.mutate_state(state, preserve=False)
        self.tables: Tables = {
            model._meta.db_table: model
            for model in state.apps.get_models(include_auto_created=True)
        }
        self.kept: Tables = {n: model for n, model in self.tables.items() if n not in LEFT_OUT}

    def holds_data(self) -> bool:
        """Before its first user, a site has only the ready-made sheets and failed sign-ins."""
        return any(
            model._base_manager.exists()
            for name, model in self.kept.items()
            if name not in (SHEETS, TRAIL)
        )

    def drop(self) -> None:
        cascade = " CASCADE" if connection.vendor == "postgresql" else ""
        with connection.cursor() as cursor:
            for name in self.tables:
                cursor.execute(f"DROP TABLE {connection.ops.quote_name(name)}{cascade}")
        for app, name in self.migrations:
            self._executor.recorder.record_unapplied(app, name)

    def create(self) -> None:
        """Make the tables, with no rows and as yet no triggers, where there are none."""
        MigrationExecutor(connection).migrate([], self._plan)
        for model in self.kept.values():
            model._base_manager.all().delete()  # a migration may have put rows there
        connection.check_constraints()  # on PostgreSQL, this defers the new foreign keys again

    def audit(self, action: Action, what: str) -> None:
        self.tables[TRAIL]._base_manager.create(actor=COMMAND_LINE, action=action, what=what)
