import runpy

import pytest
from django.db import connection
from hypothesis import settings

from neglectweb.common import triggers
from tests import clinic
from tests.support import ROOT, SHARED, require

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of reference data, which is not part of the repository."""
    require(SHARED.is_dir(), f"the reference data is not at {SHARED}")
    return SHARED


@pytest.fixture(scope="session", autouse=True)
def _flush_past_the_triggers():
    """Emptying the tables between tests is what the triggers forbid. Django then remakes them."""
    operations = type(connection.ops)
    flush = operations.execute_sql_flush

    def drop_and_flush(self, statements):
        on = " ON {}" if connection.vendor == "postgresql" else ""
        drops = [f"DROP TRIGGER IF EXISTS {n}{on.format(t)}" for n, t, _ in triggers.rules()]
        flush(self, drops + statements)

    operations.execute_sql_flush = drop_and_flush


@pytest.fixture
def ward(db):
    return clinic.make_ward()


@pytest.fixture
def clinician(ward):
    return clinic.make_user("carla", ward)


@pytest.fixture
def outsider(db):
    """A clinician of another ward."""
    return clinic.make_user("otto", clinic.make_ward("Cardiology"))


@pytest.fixture
def patient(clinician):
    return clinic.make_patient(clinician)


@pytest.fixture
def signed_in(client, clinician):
    client.force_login(clinician)
    return client


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests whose outcome could depend on the database, for CI's PostgreSQL pass."""
    for item in items:
        if {"db", "transactional_db", "live_server"} & {*item.fixturenames} or (
            item.get_closest_marker("django_db")
        ):
            item.add_marker("database")


@pytest.fixture
def settings_from(monkeypatch, tmp_path):
    """The site's settings, as they are with these environment variables."""

    def load(**variables):
        with monkeypatch.context() as patch:
            for name, value in ({"NEGLECTWEB_DATA_DIR": tmp_path / "data"} | variables).items():
                patch.setenv(name, str(value))
            return runpy.run_path(str(ROOT / "neglectweb" / "settings.py"))

    return load
