"""The command itself, in processes of its own on loopback."""

import os
import re
import socket
import subprocess
import uuid
from urllib.parse import urlsplit

import pytest
import requests
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from neglectweb.commands import serve
from neglectweb.running import startup
from tests.signing_in import NEW_PASSWORD
from tests.sites import COMMAND


class Started:
    def __init__(self, *options, **variables):
        self.process = subprocess.Popen(
            [*COMMAND, "serve", "--port=0", "--workers=1", *options],
            env=os.environ | {name: str(value) for name, value in variables.items()},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.said = ""

    def wait_for(self, pattern):
        while not (found := re.search(pattern, self.said)):
            line = self.process.stdout.readline()
            assert line, self.said
            self.said += line
        return found[1]

    @property
    def address(self):
        return self.wait_for(r"running at (\S+)/")

    def stop(self):
        """Returns what it printed after the lines that were waited for."""
        self.process.terminate()
        return self.process.communicate()[0]


@pytest.fixture
def start():
    sites = []

    def start_(*options, **variables):
        sites.append(Started(*options, **variables))
        return sites[-1]

    yield start_
    for site in sites:
        if site.process.returncode is None:
            site.stop()


@pytest.fixture
def two_machines(transactional_db, tmp_path):
    """The variables of two processes. On PostgreSQL they share an empty database and no disk."""
    if connection.vendor == "sqlite":
        yield [{"NEGLECTWEB_DATA_DIR": tmp_path}] * 2
        return
    name = f"test_{uuid.uuid4().hex}"
    connection.cursor().execute(f"CREATE DATABASE {name}")
    shared = {
        "DATABASE_URL": urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl(),
        "NEGLECTWEB_SECRET_KEY": "the same on both machines",
    }
    yield [shared | {"NEGLECTWEB_DATA_DIR": tmp_path / machine} for machine in "ab"]
    connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def new_browser():
    browser = requests.Session()
    browser.trust_env = False
    browser.headers["Connection"] = "close"
    return browser


def submit(browser, address, fields):
    browser.get(address)
    return browser.post(address, fields | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})


def test_two_that_start_together_migrate_once_and_are_one_site(two_machines, start, tmp_path):
    one, other = sites = [start(**variables) for variables in two_machines]
    links = [site.wait_for(r"(/welcome/\S+)") for site in sites]
    assert sum("Bringing the database up to date" in site.said for site in sites) == 1

    browser = new_browser()
    submit(browser, other.address + links[0], {"name": "Amal", "username": "amal"} | NEW_PASSWORD)
    page = browser.get(one.address + "/administration/")
    assert "Start by adding a ward" in page.text
    assert browser.get(other.address + links[1]).status_code == 404

    static = one.address + re.search(r"/static/\w+/", page.text)[0]
    plotly = browser.head(static + "plotly/plotly.min.js").headers
    assert (plotly["Content-Encoding"], "immutable" in plotly["Cache-Control"]) == ("gzip", True)
    assert browser.head(static + "plotly/widgetbundle.js").status_code == 404
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077] == []
    assert [site.stop() for site in sites] == ["", ""]


def test_the_demonstration_leaves_real_data_alone(start, tmp_path):
    real = {"DATABASE_URL": f"postgres:///real?host={tmp_path}", "NEGLECTWEB_URL": "https://real"}
    site = start("--demo", NEGLECTWEB_DATA_DIR=tmp_path, **real)
    login = {"login": site.wait_for("Username: (.+)"), "password": site.wait_for("Password: (.+)")}
    assert "SIM-" in submit(new_browser(), site.address + "/sign-in/", login).text
    assert [path.name for path in tmp_path.iterdir()] == ["demo"]


def test_a_port_in_use_is_named(monkeypatch):
    monkeypatch.setattr(os, "umask", lambda _: None)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(SystemExit, match=f"port {port}.*another --port"):
            serve.main(["--port", str(port)])


@pytest.mark.django_db
def test_an_old_version_leaves_a_newer_database_alone():
    MigrationRecorder(connection).record_applied("patients", "0999_from_the_future")
    with pytest.raises(SystemExit, match="newer version"):
        startup.migrate()
