"""Backup, restore, rescoring and erasure, on simulated patients.

Set BENCH_LARGE=1 to add a site of 200,000 tests, which takes many minutes and 5 GB of disk.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from benchmarks.timing import Row
from tests import postgres
from tests.sites import Site

# The command reports its own peak: the one given to a parent starts at the parent's own size.
MEASURED = """
from neglectweb.cli import main
main()
print(*(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM")))
"""
ERASE = """
import time
from django.test import Client
from neglectweb.accounts.models import User
from neglectweb.patients.models import Patient
client, patient = Client(SERVER_NAME="localhost"), Patient.objects.first()
client.force_login(User.objects.create(username="timer", role="administrator"))
client.get("/administration/erase/")
answers = {"record_number": patient.record_number, "birth_date": patient.birth_date}
start = time.perf_counter()
page = client.post("/administration/erase/", answers | {"shown": patient.id, "certain": "on"})
assert page.status_code == 302
print(time.perf_counter() - start)
"""


def command(site: Site, size: str, *arguments: object) -> Iterator[Row]:
    start = time.perf_counter()
    line = [sys.executable, "-c", MEASURED, *map(str, arguments)]
    peak_kb = int(subprocess.check_output(line, env=site.environment).split()[-1])
    name = f"{str(arguments[0]).title()}, {database(site)}"
    yield Row(name, "command", size, time.perf_counter() - start, "s")
    yield Row(f"{name}: peak memory", "command", size, peak_kb * 1024 / 1e6, "MB", at_most=300)


def database(site: Site) -> str:
    return "PostgreSQL" if site.database_url else "SQLite"


def there_and_back(patients: int, folder: Path, url: str) -> Iterator[Row]:
    first, between, last = Site(folder / "a"), Site(folder / "b", url), Site(folder / "c")
    first.run("demo-data", "--patients", patients)
    tests = first.query("SELECT count(*) FROM assessments_test")[0][0]
    size, one, two = f"{tests:,} simulated tests", folder / "one", folder / "two"
    yield from command(first, size, "backup", one)
    yield Row("Backup: file size", "command", size, one.stat().st_size / 1e6, "MB")
    yield from command(between, size, "restore", one)
    yield from command(between, size, "backup", two)
    yield from command(last, size, "restore", two)
    assert last.query("SELECT count(*) FROM assessments_test") == [(tests,)]
    for site in (last, between):
        seconds = float(site.run("shell", "--no-imports", "-c", ERASE))
        yield Row(f"Erasure, {database(site)}", "page", size, seconds, "s")
    if tests < 10_000:
        yield from command(last, size, "rescore")


def rows() -> Iterator[Row]:
    for patients in (100, 20_500) if os.environ.get("BENCH_LARGE") else (100,):
        with tempfile.TemporaryDirectory() as folder, postgres.cluster() as cluster:
            yield from there_and_back(patients, Path(folder), cluster.url)
