from typing import Any

from django.apps import AppConfig
from django.contrib.auth.signals import user_logged_in, user_logged_out
from django.core.management import call_command
from django.db.models.signals import post_migrate


def _create_table_of_limits(using: str, **_: Any) -> None:
    call_command("createcachetable", database=using, verbosity=0)


class AccountsConfig(AppConfig):
    name = "neglectweb.accounts"

    def ready(self) -> None:
        from allauth.mfa.signals import authentication_failed

        from neglectweb.accounts import adapters, sessions

        post_migrate.connect(_create_table_of_limits, sender=self)
        user_logged_in.connect(sessions.start)
        user_logged_out.connect(sessions.audit_sign_out)
        authentication_failed.connect(adapters.audit_wrong_code)
