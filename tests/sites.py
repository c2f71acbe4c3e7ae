"""Whole sites in processes of their own, run by the real command, on loopback only."""

import os
import re
import signal
import sqlite3
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import psycopg

from tests.support import ROOT

COMMAND = (sys.executable, str(ROOT / "manage.py"))


@dataclass
class Server:
    url: str
    pid: int

    def workers(self) -> list[int]:
        children = Path(f"/proc/{self.pid}/task/{self.pid}/children")
        return [int(pid) for pid in children.read_text().split()]


@dataclass
class Site:
    folder: Path
    database_url: str = ""  # empty for SQLite

    @property
    def environment(self) -> dict[str, str]:
        """Whatever site the caller's own environment names is left alone."""
        ours = ("NEGLECTWEB_", "DATABASE_URL", "DJANGO_")
        return {name: value for name, value in os.environ.items() if not name.startswith(ours)} | {
            "NEGLECTWEB_DATA_DIR": str(self.folder),
            "NEGLECTWEB_TIME_ZONE": "UTC",
            "DATABASE_URL": self.database_url,
        }

    def run(self, *arguments: object) -> str:
        command = [*COMMAND, *map(str, arguments)]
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
    def serving(self) -> Iterator[Server]:
        with subprocess.Popen(
            [*COMMAND, "serve", "--port", "0", "--workers", "2"],
            env=self.environment,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        ) as process:
            try:
                said = (re.search(r"http://127\.0\.0\.1:\d+", s) for s in process.stdout or ())
                address = next(filter(None, said), None)
                assert address, "the site did not start"
                yield Server(address[0], process.pid)
            finally:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
