"""Signing in through the pages, as a person does."""

import base64
import time

from allauth.mfa.totp.internal.auth import TOTP
from cryptography.hazmat.primitives.hashes import SHA1
from cryptography.hazmat.primitives.twofactor import totp

from neglectweb.audit.models import Entry
from tests.clinic import PASSWORD

KEY = "JBSWY3DPEHPK3PXPJBSWY3DPEHPK3PXP"
NEW_PASSWORD = {"password1": "walnut ferry lantern", "password2": "walnut ferry lantern"}


def sign_in(client, username="carla", password=PASSWORD, **options):
    return client.post("/sign-in/", {"login": username, "password": password}, **options)


def gets_in(client):
    return client.get("/account/").status_code == 200


def give_phone(user):
    TOTP.activate(user, KEY)


def code(key=KEY, steps_ahead=0):
    """What an authenticator app shows, from another library than the one that checks it."""
    app = totp.TOTP(base64.b32decode(key), 6, SHA1(), 30)
    return app.generate(time.time() + 30 * steps_ahead).decode()


def trail(**filters):
    return [str(entry) for entry in Entry.objects.filter(**filters).order_by("id")]
