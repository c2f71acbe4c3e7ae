import time

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from neglectweb.accounts.sessions import HANDED_OVER
from tests.signing_in import gets_in, trail

BY_SCRIPT = {"Sec-Fetch-Mode": "cors"}


@pytest.fixture
def wait(monkeypatch, signed_in):
    def minutes(count):
        later = time.time() + 60 * count
        monkeypatch.setattr(time, "time", lambda: later)

    return minutes


def test_fifteen_idle_minutes_end_a_sign_in(signed_in, wait):
    for _ in range(2):
        wait(14.9)
        assert gets_in(signed_in)
    wait(15.01)
    page = signed_in.get("/account/", follow=True)
    assert page.redirect_chain == [("/sign-in/?next=/account/", 302)]
    assert "after 15 minutes without activity" in page.text
    assert trail() == ["Carla: Signed out after 15 minutes without activity"]


def test_a_tap_is_activity_and_a_poll_is_not(signed_in, wait):
    wait(10)
    assert signed_in.post("/still-here/", headers=BY_SCRIPT).json()["idle"] == pytest.approx(900)
    wait(10)
    assert signed_in.get("/account/", headers=BY_SCRIPT).status_code == 200
    wait(5.01)
    assert signed_in.post("/still-here/", headers=BY_SCRIPT).status_code == 401


def test_twelve_hours_end_a_busy_sign_in(signed_in, wait):
    for _ in range(51):
        wait(14)
        assert signed_in.post("/still-here/").status_code == 200
    wait(6.01)
    assert not gets_in(signed_in)
    assert trail() == ["Carla: Signed out after 12 hours"]


def test_a_device_in_a_patients_hands_has_only_the_final_time_out(signed_in, wait, clinician):
    session = signed_in.session
    session[HANDED_OVER] = str(clinician.id)
    session.save()
    wait(40)
    assert signed_in.get("/account/").status_code == 423
    wait(12 * 60)
    assert signed_in.get("/account/").status_code == 302


def test_keeping_time_adds_no_write_to_an_ordinary_page(signed_in, wait):
    wait(0.4)
    with CaptureQueriesContext(connection) as queries:
        signed_in.get("/account/")
    assert {query["sql"].split()[0] for query in queries} == {"SELECT"}
