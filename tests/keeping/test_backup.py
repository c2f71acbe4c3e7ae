import gzip
import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.sessions.models import Session as SignIn
from django.core.management import CommandError, call_command
from django.db import IntegrityError, connection, transaction

from neglectweb.accounts import links
from neglectweb.accounts.models import Link
from neglectweb.assessments.models import Revision, Test
from neglectweb.audit.models import Entry
from neglectweb.audit.trail import Action, record
from neglectweb.keeping import archive
from tests import clinic
from tests.keeping import hospital
from tests.keeping.hospital import run
from tests.sites import Site

pytestmark = pytest.mark.django_db(transaction=True)

DJANGOS_OWN = ("auth.", "contenttypes.")


def empty_the_site():
    call_command("flush", interactive=False)


def records():
    return {k: rows for k, rows in hospital.every_row().items() if not k.startswith(DJANGOS_OWN)}


def lines_of(path):
    return [json.loads(line) for line in gzip.decompress(path.read_bytes()).splitlines()]


def sealed(lines):
    """An intact file of these lines, made as the docs describe one."""
    body = b"".join(json.dumps(line, separators=(",", ":")).encode() + b"\n" for line in lines[:-1])
    end = f'{{"is":"end","sha256":"{hashlib.sha256(body).hexdigest()}"}}\n'
    return gzip.compress(body + end.encode())


@pytest.fixture
def backup(tmp_path):
    hospital.fill()
    path = tmp_path / "site.backup"
    assert "6 patients, 3 tests, 1 file, 1 user" in run("backup", path)
    return path


def test_a_restored_site_is_the_same_and_works(backup, client):
    before = records()
    assert Entry.objects.latest("id").action == Action.EXPORT
    assert backup.stat().st_mode & 0o777 == 0o600
    empty_the_site()
    links.for_first_administrator()
    record("unknown user", Action.SIGN_IN, "Failed to sign in")

    assert "3 tests" in run("restore", backup)

    after = records()
    *_, failed, restored = Entry.objects.order_by("id")
    assert (failed.what, restored.what[:17]) == ("Failed to sign in", "Restored the site")
    del after["audit.entry"][-2:]
    assert after == before
    asked = client.post("/sign-in/", {"login": "carla", "password": clinic.PASSWORD}, follow=True)
    assert asked.resolver_match.url_name == "mfa_authenticate"
    for forbidden in (Entry.objects.all().delete, lambda: Revision.objects.update(label="")):
        with pytest.raises(IntegrityError), transaction.atomic():
            forbidden()


def test_every_table_is_backed_up_but_for_these(tmp_path, signed_in, clinician):
    key = signed_in.session.session_key
    links.make(clinician)
    run("backup", path := tmp_path / "site.backup")
    named = {line["name"] for line in lines_of(path) if "name" in line}
    assert set(connection.introspection.table_names()) - named == {
        *(SignIn._meta.db_table, Link._meta.db_table, "sign_in_limits", "django_migrations"),
        *("django_content_type", "auth_permission", "auth_group", "auth_group_permissions"),
    }
    assert key not in str(lines_of(path))


def test_a_backup_is_of_one_instant_and_holds_up_no_writer(
    tmp_path, monkeypatch, clinician, patient
):
    first = clinic.make_test(clinician, patient)

    def enter_a_test():
        clinic.make_test(clinician, patient)
        connection.close()

    def write_between_tables(path, lines, write=archive.write):
        def interrupted():
            for line in lines:
                yield line
                if isinstance(line, archive.Table) and line.name.startswith("assessments"):
                    others.submit(enter_a_test).result(timeout=20)

        write(path, interrupted())

    monkeypatch.setattr(archive, "write", write_between_tables)
    with ThreadPoolExecutor(1) as others:
        assert "1 test," in run("backup", path := tmp_path / "site.backup")
    later = Test.objects.exclude(pk=first.pk)
    assert len(later) == 3
    assert not any(str(test.id) in str(lines_of(path)) for test in later)


def test_a_bad_file_or_a_site_with_data_is_refused_and_nothing_changes(backup, tmp_path):
    def refused(data, message, kind=CommandError):
        (path := tmp_path / "bad.backup").write_bytes(data)
        before = hospital.every_row()
        with pytest.raises(kind, match=message):
            run("restore", path)
        assert hospital.every_row() == before

    good, lines = backup.read_bytes(), lines_of(backup)
    refused(good, "holds data")
    empty_the_site()
    text, half = gzip.decompress(good), len(good) // 2
    for damaged in (
        good[:half],
        good[:-1],
        good[:half] + bytes([good[half] ^ 1]) + good[half + 1 :],
        gzip.compress(text.replace(b"Okafor", b"Okafer", 1)),
        gzip.compress(b"".join(text.splitlines(keepends=True)[:-1])),
        good + good,
    ):
        refused(damaged, "damaged")
    for other in (b"", b"x,hit\n", gzip.compress(b"[]")):
        refused(other, "not a neglectweb backup")
    header, later = lines[0] | {"version": "9.0"}, ["trends", "9999_later"]
    for change in ({"format": 2}, {"migrations": [*header["migrations"], later]}):
        refused(sealed([header | change, *lines[1:]]), r"newer neglectweb \(9.0\)")
    # Intact, so it is found out only when the tables have been made and filled.
    without_a_ward = sealed([line for line in lines if "Stroke unit" not in line])
    refused(without_a_ward, "foreign key", IntegrityError)
    with pytest.raises(CommandError, match="No such file"):
        run("restore", tmp_path / "absent")
    assert "Intact" in run("restore", "--check", backup)


@pytest.mark.once
def test_a_good_file_is_never_lost_to_a_bad_backup(backup, tmp_path, monkeypatch):
    def refused(message, *arguments):
        before = {path: path.read_bytes() for path in tmp_path.iterdir()}
        with pytest.raises(CommandError, match=message):
            run("backup", *arguments)
        assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before

    def disk_full(_):
        raise OSError(28, "No space left on device")

    (notes := tmp_path / "notes.txt").write_text("Not a backup")
    refused("--replace", backup)
    refused("not a backup", notes, "--replace")
    refused("No such file", tmp_path / "absent" / "site.backup")
    with monkeypatch.context() as patch:
        patch.setattr(archive.os, "fsync", disk_full)
        refused("No space left", backup, "--replace")
    earlier = archive.check(backup).taken
    run("backup", backup, "--replace")
    assert archive.check(backup).taken > earlier
    empty_the_site()
    refused("is empty", backup, "--replace")


LATER_SETTINGS = """
from neglectweb.settings import *
MIGRATION_MODULES = {"trends": "later"}
"""
LATER_MIGRATION = """
from django.db import migrations
class Migration(migrations.Migration):
    dependencies = [("trends", "0001_initial")]
    operations = [
        migrations.RenameField("comment", "text", "words"),
        migrations.RunSQL("UPDATE trends_comment SET words = 'Migrated: ' || words"),
    ]
"""


@pytest.mark.once
def test_a_backup_opens_in_a_later_version(backup, tmp_path):
    """The later site has started already, and its migration cannot be reversed."""
    (package := tmp_path / "later").mkdir()
    (package / "__init__.py").write_text(
        "from neglectweb.trends import migrations\n__path__ += migrations.__path__"
    )
    (package / "9999_later.py").write_text(LATER_MIGRATION)
    (tmp_path / "later_settings.py").write_text(LATER_SETTINGS)
    site = Site(tmp_path / "site")
    for arguments in (["migrate", "--skip-checks"], ["restore", backup]):
        command = [sys.executable, "-m", "django", *arguments, "--settings=later_settings"]
        subprocess.run(command, cwd=tmp_path, env=site.environment, check=True)
    assert site.query("SELECT words FROM trends_comment") == [("Migrated: " + hospital.AWKWARD,)]
