"""Real servers, on loopback, while things break. Each test has a site and a cluster of its own."""

import itertools
import json
import os
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from uuid import UUID

import pytest

from tests.keeping.writers import Writer, missed, prepare
from tests.sites import Site, hidden_fields

pytestmark = pytest.mark.once

WRITERS, TESTS_EACH = 50, 3


def stored_whole(site):
    """The number of each test that a writer entered, by its key. Fails if any is half stored."""
    count = {
        table: site.query(f"SELECT count(*) FROM {table}")[0][0]
        for table in (
            "assessments_test",
            "assessments_revision WHERE number = 1",
            "audit_entry WHERE what = 'Entered a test'",
            "assessments_test t JOIN assessments_revision r ON r.id = t.current_id",
        )
    }
    assert len(set(count.values())) == 1, count
    rows = site.query(
        """SELECT s.note, t.id, r.responses_json, r.result_json FROM assessments_session s
        LEFT JOIN assessments_test t ON t.session_id = s.id
        LEFT JOIN assessments_revision r ON r.test_id = t.id WHERE s.note LIKE 'Load %'"""
    )
    stored = {}
    for note, key, responses, result in rows:
        assert key, "a session without its test"
        stored[str(UUID(str(key)))] = number = int(note.split()[1])
        assert [not hit for hit in json.loads(responses)["hit"]] == missed(number)
        assert json.loads(result)["hits"] == 60 - sum(missed(number))
    assert len(stored) == len(rows)
    return stored


def kill_workers(server):
    for pid in server.workers():
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)


def write_through(site, server, cookie, pages, mishaps):
    """Fifty writers at once, with the mishaps spread evenly among their acknowledgements."""
    writers = [Writer(server, cookie, pages[i % len(pages)]) for i in range(WRITERS)]
    total, acknowledged = WRITERS * TESTS_EACH, {}

    def work(index):
        writer = writers[index]
        for number in range(index, total, WRITERS):
            fields = writer.fill_in(number)
            acknowledged[writer.save(fields)] = number
            if number % 3 == 0:  # as when the reply is lost
                writer.save(fields)

    with ThreadPoolExecutor(WRITERS) as pool:
        jobs = [pool.submit(work, index) for index in range(WRITERS)]
        for step, mishap in enumerate(mishaps, 1):
            due = total * step // (len(mishaps) + 2)
            while len(acknowledged) < due and not all(job.done() for job in jobs):
                time.sleep(0.01)
            mishap()
        for job in jobs:
            job.result()
    assert sum(writer.failed_saves for writer in writers) > 0, "no save was interrupted"
    assert len(acknowledged) == total
    assert stored_whole(site) == acknowledged


def test_on_sqlite_with_killed_workers_each_test_is_stored_once(tmp_path):
    site = Site(tmp_path)
    cookie, pages = prepare(site)
    with site.serving() as server:
        write_through(site, server, cookie, pages, [lambda: kill_workers(server)] * 4)
    assert site.query("PRAGMA integrity_check") == [("ok",)]


def test_on_postgresql_with_killed_workers_and_restarts_each_test_is_stored_once(tmp_path, cluster):
    site = Site(tmp_path, cluster.url)
    cookie, pages = prepare(site)
    with site.serving() as server:
        mishaps = [lambda: kill_workers(server), cluster.restart] * 2
        write_through(site, server, cookie, pages, mishaps)

        # While the database is down, the page says so and holds the entry.
        writer = Writer(server, cookie, pages[0])
        fields = writer.fill_in(999)
        cluster.stop()
        page = writer.send(fields)
        assert page.status_code == 503
        assert "Send again" in page.text
        cluster.start()
        assert writer.send(hidden_fields(page)).status_code == 302
    assert stored_whole(site)[fields["key"]] == 999


def test_a_backup_during_writes_goes_to_postgresql_and_back(tmp_path, cluster):
    first, last = Site(tmp_path / "first"), Site(tmp_path / "last")
    between = Site(tmp_path / "between", cluster.url)
    cookie, pages = prepare(first)
    numbers, backed_up = itertools.count(), threading.Event()

    def work(writer):
        while not backed_up.wait(0.1) and (number := next(numbers)) < 500:
            writer.save(writer.fill_in(number))
        writer.save(writer.fill_in(next(numbers)))

    with first.serving() as server, ThreadPoolExecutor(2) as pool:
        writers = [Writer(server, cookie, page) for page in pages[:2]]
        earlier = {writer.save(writer.fill_in(next(numbers))) for writer in writers}
        jobs = [pool.submit(work, writer) for writer in writers]
        try:
            first.run("backup", tmp_path / "one")
        finally:
            backed_up.set()
        for job in jobs:
            job.result()
    between.run("restore", tmp_path / "one")
    between.run("backup", tmp_path / "two")
    last.run("restore", tmp_path / "two")

    assert (
        earlier <= set(stored_whole(last)) == set(stored_whole(between)) < set(stored_whole(first))
    )
    # Compared as SQLite stores them, without Django. Only the writers' tables may have grown.
    grown = ("assessments_session", "assessments_test", "assessments_revision", "audit_entry")
    tables = first.query("SELECT name FROM sqlite_master WHERE type = 'table'")
    for (table,) in tables:
        if not table.startswith(("django_", "auth_", "sqlite_", "sign_in_", "accounts_link")):
            was, now = (Counter(site.query(f"SELECT * FROM {table}")) for site in (first, last))
            if table == "audit_entry":
                now -= Counter(last.query(f"SELECT * FROM {table} ORDER BY id DESC LIMIT 3"))
                assert sorted(now) == sorted(was)[: len(now)]
            assert now <= was if table in grown else now == was, table
    assert last.query("SELECT count(*) FROM assessments_revision WHERE number = 2") == [(1,)]
