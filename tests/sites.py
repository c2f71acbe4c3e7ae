"""Whole sites in processes of their own, run by the real command, on loopback only."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from html import unescape
from pathlib import Path
from typing import Any

import psycopg
import requests

from tests.support import ROOT

COMMAND = (sys.executable, str(ROOT / "manage.py"))


@dataclass
class Server:
    process: subprocess.Popen[bytes]
    log: Path  # all that it prints

    def wait_for(self, pattern: str) -> str:
        """The first group of `pattern`, once a line that matches has been printed."""
        while not (found := re.search(f"{pattern}.*\n", self.log.read_text())):
            assert self.process.poll() is None, self.log.read_text()
            time.sleep(0.05)
        return found[1]

    @property
    def url(self) -> str:
        return self.wait_for(r"running at (\S+)/")

    def workers(self) -> list[int]:
        pid = self.process.pid
        return list(map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split()))


@dataclass
class Site:
    folder: Path
    database_url: str = ""  # empty for SQLite
    variables: dict[str, str] = field(default_factory=dict)
    command: tuple[str, ...] = COMMAND

    @property
    def environment(self) -> dict[str, str]:
        """Whatever site the caller's own environment names is left alone."""
        ours = ("NEGLECTWEB_", "DATABASE_URL", "DJANGO_")
        return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
            "NEGLECTWEB_DATA_DIR": str(self.folder),
            "NEGLECTWEB_TIME_ZONE": "UTC",
            "DATABASE_URL": self.database_url,
            **self.variables,
        }

    def run(self, *arguments: object) -> str:
        command = [*self.command, *map(str, arguments)]
        done = subprocess.run(command, env=self.environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def query(self, sql: str) -> list[Any]:
        connection: Any = (
            psycopg.connect(self.database_url)
            if self.database_url
            else sqlite3.connect(self.folder / "neglectweb.sqlite3")
        )
        with closing(connection):
            return connection.execute(sql).fetchall()

    @contextmanager
    def serving(self, *options: str) -> Iterator[Server]:
        """It is ready once its `url` has been read."""
        command = [*self.command, "serve", "--port=0", "--workers=2", *options]
        with (
            tempfile.NamedTemporaryFile() as log,
            subprocess.Popen(
                command, env=self.environment, stdout=log, stderr=log, start_new_session=True
            ) as process,
        ):
            try:
                yield Server(process, Path(log.name))
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)


def new_browser() -> requests.Session:
    browser = requests.Session()
    browser.trust_env = False  # no proxy
    browser.headers["Connection"] = "close"
    return browser


def hidden_fields(page: Any) -> dict[str, str]:
    """Those of a response, as a browser would send them."""
    found = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', page.text)
    return {name: unescape(value) for name, value in found}


def submit(browser: requests.Session, address: str, fields: dict[str, str]) -> requests.Response:
    return browser.post(address, hidden_fields(browser.get(address)) | fields)


def sign_in_to_demo(browser: requests.Session, server: Server) -> requests.Response:
    login, password = (server.wait_for(f"{name}: (.+)") for name in ("Username", "Password"))
    return submit(browser, server.url + "/sign-in/", {"login": login, "password": password})
