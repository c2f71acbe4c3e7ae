from django.apps import AppConfig
from django.db.models.signals import post_migrate


class SheetsConfig(AppConfig):
    name = "neglectweb.sheets"

    def ready(self) -> None:
        from neglectweb.sheets.generated import add_ready_made

        post_migrate.connect(add_ready_made, sender=self)
