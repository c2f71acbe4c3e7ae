from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out


class TransferConfig(AppConfig):
    name = "neglectweb.transfer"

    def ready(self) -> None:
        from neglectweb.transfer.models import forget_abandoned

        # The site has no scheduler, and people sign in and out all day.
        user_logged_in.connect(forget_abandoned)
        user_logged_out.connect(forget_abandoned)
