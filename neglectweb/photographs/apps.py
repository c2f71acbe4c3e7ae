from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out


class PhotographsConfig(AppConfig):
    name = "neglectweb.photographs"

    def ready(self) -> None:
        from neglectweb.photographs.writes import forget_abandoned

        for signal in (user_logged_in, user_logged_out):  # the site has no scheduler
            signal.connect(forget_abandoned)
