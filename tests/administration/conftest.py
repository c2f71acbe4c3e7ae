import pytest
from django.test import Client

from tests import clinic


@pytest.fixture
def administrator(db):
    """Of no ward."""
    return clinic.make_user("amal", role="administrator")


@pytest.fixture
def office(administrator):
    """The administrator's browser."""
    client = Client()
    client.force_login(administrator)
    return client
