"""A throw-away site for timing pages. Import Django's models only after calling `signed_in`."""

import os
import warnings
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from django.test import Client

    from neglectweb.accounts.models import User


@cache
def signed_in() -> tuple["Client", "User"]:
    """A browser, and the clinician who is signed in on it. All benchmarks share the one site."""
    os.environ.pop("DATABASE_URL", None)  # never a real site's database
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    warnings.filterwarnings("ignore", "No directory at")  # only `serve` collects static files
    import django
    from django.core.management import call_command
    from django.test import Client

    django.setup()
    call_command("migrate", verbosity=0)
    from tests import clinic

    user = clinic.make_user("timer", clinic.make_ward(), may_export=True)
    client = Client(SERVER_NAME="localhost")
    client.force_login(user)
    return client, user
