from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in


class ScreenConfig(AppConfig):
    name = "neglectweb.screen"

    def ready(self) -> None:
        from neglectweb.screen.access import offer_unsaved_tests

        user_logged_in.connect(offer_unsaved_tests)
