from typing import Any

from django.apps import AppConfig
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.backends.signals import connection_created
from django.db.models.signals import post_migrate

from neglectweb.common import triggers


def _prefer_indexes(connection: BaseDatabaseWrapper, **_: Any) -> None:
    """PostgreSQL's defaults suit spinning disks: it would read every test to list one ward's."""
    if connection.vendor == "postgresql":
        connection.connection.execute("SET random_page_cost = 1.1; SET jit = off")


class CommonConfig(AppConfig):
    name = "neglectweb.common"

    def ready(self) -> None:
        post_migrate.connect(triggers.create, sender=self)
        connection_created.connect(_prefer_indexes)
