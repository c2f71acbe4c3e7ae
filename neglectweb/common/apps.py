from django.apps import AppConfig
from django.db.models.signals import post_migrate

from neglectweb.common import triggers


class CommonConfig(AppConfig):
    name = "neglectweb.common"

    def ready(self) -> None:
        post_migrate.connect(triggers.create, sender=self)
