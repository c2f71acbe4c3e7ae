"""The command itself, in processes of its own on loopback."""

import os
import re
import socket
import subprocess
import uuid
from urllib.parse import urlsplit

import pytest
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from neglectweb.commands import serve
from neglectweb.running import startup
from tests import postgres
from tests.signing_in import NEW_PASSWORD
from tests.sites import Site, new_browser, sign_in_to_demo, submit
from tests.support import ROOT, require


@pytest.fixture
def two_machines(transactional_db, tmp_path):
    """On PostgreSQL they share an empty database and no disk."""
    if connection.vendor == "sqlite":
        yield [Site(tmp_path)] * 2
        return
    name = f"test_{uuid.uuid4().hex}"
    connection.cursor().execute(f"CREATE DATABASE {name}")
    url = urlsplit(os.environ["DATABASE_URL"])._replace(path=f"/{name}").geturl()
    secret = {"NEGLECTWEB_SECRET_KEY": "the same on both machines"}
    yield [Site(tmp_path / machine, url, secret) for machine in "ab"]
    connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_two_that_start_together_migrate_once_and_are_one_site(two_machines, tmp_path):
    with two_machines[0].serving() as one, two_machines[1].serving() as other:
        links = [server.wait_for(r"(/welcome/\S+)") for server in (one, other)]
        said = [server.log.read_text() for server in (one, other)]
        assert "".join(said).count("Bringing the database up to date") == 1

        browser = new_browser()
        submit(browser, other.url + links[0], {"name": "Amal", "username": "amal"} | NEW_PASSWORD)
        page = browser.get(one.url + "/administration/")
        assert "Start by adding a ward" in page.text
        assert browser.get(other.url + links[1]).status_code == 404

        static = one.url + re.search(r"/static/\w+/", page.text)[0]
        plotly = browser.head(static + "plotly/plotly.min.js").headers
        assert plotly["Content-Encoding"] == "gzip"
        assert "immutable" in plotly["Cache-Control"]
        assert browser.head(static + "plotly/widgetbundle.js").status_code == 404
        assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o077] == []
        for server, before in zip((one, other), said, strict=True):
            server.process.terminate()
            assert (server.process.wait(), server.log.read_text()) == (0, before)


def test_the_demonstration_leaves_real_data_alone(tmp_path):
    site = Site(tmp_path, f"postgres:///real?host={tmp_path}", {"NEGLECTWEB_URL": "https://real"})
    with site.serving("--demo") as server:
        assert "SIM-" in sign_in_to_demo(new_browser(), server).text
    assert [path.name for path in tmp_path.iterdir()] == ["demo"]


@pytest.mark.parametrize("command", [["serve", "--port=0"], ["migrate"]])
def test_a_database_that_cannot_be_used_gets_one_line(tmp_path, command):
    (tmp_path / "neglectweb.sqlite3").write_text("Not a database. " * 100)
    with pytest.raises(AssertionError, match=r"^Cannot use the database: file is not a database\n"):
        Site(tmp_path).run(*command)


def test_the_compose_files_database_user_is_no_superuser_and_can_restore(tmp_path):
    require(postgres.programs(), "the PostgreSQL server is not installed")
    made = []
    for _ in range(2):
        subprocess.run(["sh", ROOT / "deploy" / "secrets.sh"], cwd=tmp_path, check=True)
        made.append({path.name: path.read_text() for path in tmp_path.iterdir()})
    assert made[0] == made[1]
    assert re.fullmatch("[0-9a-f]{64}", made[0]["secret-key"])
    with postgres.cluster() as server:
        script = ["-v", "ON_ERROR_STOP=1", "-f", tmp_path / "first-start.sql", server.url]
        subprocess.run([server.programs / "psql", *script], check=True)
        url = made[0]["database-url"].strip().replace("@db/", "@/") + f"?host={server.folder}"
        site, before = Site(tmp_path / "new", url), Site(tmp_path / "old")
        before.run("demo-data", "--patients", 1)
        before.run("backup", tmp_path / "backup")
        assert "1 patient," in site.run("restore", tmp_path / "backup")
        assert site.query("SELECT usesuper FROM pg_user WHERE usename = user") == [(False,)]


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
