"""The administration pages of a large hospital, with a long audit trail."""

import uuid
from collections.abc import Iterator
from datetime import timedelta
from functools import partial

from benchmarks.site import signed_in
from benchmarks.timing import Row, median_ms

ENTRIES, USERS, WARDS = 2_000_000, 500, 20

# Spread over users, 20,000 patients and four years. One entry in 10,000 is an export, and one in
# five a board. Each of the 5,000 boards shows 40 patients.
FILL = """
    WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {entries})
    INSERT INTO audit_entry (time, user_id, actor, action, what, patient_id, list_id)
    SELECT datetime('now', (i - {entries}) || ' minutes'), printf('%032x', i % {users} + 1),
        'Staff', iif(i % 10007, iif(i % 5, 'read', 'list'), 'export'), 'Viewed the record',
        iif(i % 5, printf('%032x', i * 7 % 20000), NULL),
        iif(i % 5, NULL, printf('%032x', i * 5000 / {entries}))
    FROM n
"""
FILL_LISTS = """
    WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 199999)
    INSERT INTO audit_listed (list_id, patient_id)
    SELECT printf('%032x', i / 40), printf('%032x', (i / 40 * 4 + i % 40) % 20000) FROM n
"""


def rows() -> Iterator[Row]:
    signed_in()
    from django.db import connection, transaction
    from django.test import Client
    from django.utils import timezone

    from neglectweb.accounts.models import User
    from tests import clinic

    client = Client(SERVER_NAME="localhost")

    def row(feature: str, size: str, address: str, **query: str) -> Row:
        assert client.get(address, query).status_code == 200
        took = median_ms(partial(client.get, address, query))
        return Row(feature, "page", size, took, "ms", at_most=100)

    with transaction.atomic():  # undone below, since other benchmarks share this site
        client.force_login(clinic.make_user("amal", role="administrator"))
        wards = [clinic.make_ward(f"Ward {number}") for number in range(WARDS)]
        for number in range(1, USERS + 1):
            user = User.objects.create(id=uuid.UUID(int=number), username=f"staff{number}")
            user.wards.add(wards[number % WARDS])
        yield row("List the users", f"{USERS} users", "/administration/")
        yield row("List the wards", f"{WARDS} wards", "/administration/wards/")
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA cache_size = -1000000")  # only to fill the table quickly
            cursor.execute(FILL.format(entries=ENTRIES, users=USERS))
            cursor.execute(FILL_LISTS)
            cursor.execute("PRAGMA cache_size = -2000")
        someone, long_ago = str(uuid.UUID(int=7)), timezone.localdate() - timedelta(days=1000)
        for search, query in {
            "newest": {},
            "by patient": {"patient": someone},
            "by patient and kind": {"patient": someone, "kind": "read"},
            "by patient and user": {"patient": someone, "user": str(uuid.UUID(int=6))},
            "by user": {"user": someone},
            "by user and kind": {"user": someone, "kind": "export"},
            "by day": {"day": str(long_ago)},
        }.items():
            yield row(
                f"Audit trail, {search}", f"{ENTRIES:,} entries", "/administration/audit/", **query
            )
        transaction.set_rollback(True)
