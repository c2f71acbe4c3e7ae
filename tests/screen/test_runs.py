import csv
import json
import re
import uuid
from datetime import timedelta

import pytest
from django.contrib.sessions.backends.base import UpdateError
from django.contrib.sessions.backends.db import SessionStore
from django.test import Client
from django.urls import URLResolver, get_resolver, reverse
from django.utils import timezone

from neglectweb.accounts import sessions
from neglectweb.assessments.models import Test
from neglectweb.audit.models import Entry
from neglectweb.formats.cancel import read_layout
from neglectweb.patients.identity import merge
from neglectweb.printing.forms import Form
from neglectweb.screen.models import Log, Run
from neglectweb.screen.plans import cancellation_responses
from neglectweb.sheets.generated import sheet_for
from tests import clinic


def start(client, patient, kind="letters", query="", **fields):
    form = {"key": uuid.uuid4(), "sheet": sheet_for(Form(kind, 1)).id, "marks": "visible"}
    return client.post(reverse("screen:start", args=[patient.id]) + query, form | fields)


def send(client, run, view="finish", parts=([],), edits=1, age_ms=None, **fields):
    log = json.dumps({"parts": parts, "edits": edits, "age_ms": age_ms})
    form = {"log": log, "secret": clinic.PASSWORD, "outcome": "save"} | fields
    return client.post(reverse(f"screen:{view}", args=[run.id]), form)


def taps_on(items):
    return [[1000 * (order + 1), item.x, item.y] for order, item in enumerate(items)]


def is_locked(client):
    return client.get("/").status_code == 423


def routes(patterns, prefix=""):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield prefix + str(pattern.pattern)


@pytest.fixture
def run(signed_in, patient):
    start(signed_in, patient, hand="left")
    return Run.objects.get()


def test_a_locked_sign_in_reaches_no_address_of_the_site(signed_in, clinician, patient, run):
    test = clinic.make_test(clinician, patient)
    ids = {"patient_id": patient.id, "test_id": test.id, "session_id": test.session_id}
    addresses = {
        "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda m: str(ids.get(m[1], uuid.uuid4())), route)
        for route in routes(get_resolver().url_patterns)
    }
    assert patient.get_absolute_url() in addresses
    for address in addresses - {reverse("screen:worker"), reverse("account_logout")}:
        for response in (signed_in.get(address), signed_in.post(address)):
            assert response.status_code == 423, address
            assert "no-store" in response["Cache-Control"]
            assert b"okafor" not in response.content.lower()


def test_the_patients_page_says_nothing_of_the_patient(signed_in, patient, run):
    page = signed_in.get(run.get_absolute_url()).content.decode().lower()
    assert "touch every figure" in page
    for detail in ("okafor", patient.record_number.lower(), str(patient.id), "stroke unit"):
        assert detail not in page


def test_a_request_that_began_before_the_lock_cannot_undo_it(signed_in, patient):
    earlier = SessionStore(signed_in.session.session_key)
    earlier["seen"] = True
    start(signed_in, patient)
    with pytest.raises(UpdateError):
        earlier.save()
    assert is_locked(signed_in)


def test_a_test_outlasts_the_idle_time_out(signed_in, run):
    session = signed_in.session
    session[sessions.ACTIVE] -= 3 * sessions.IDLE_SECONDS
    session.save()
    result = signed_in.get(send(signed_in, run).json()["next"])
    assert b"OKAFOR" in result.content


def test_a_test_follows_its_patient_into_a_merged_record(signed_in, clinician, patient, run):
    kept = clinic.make_patient(clinician)
    merge(clinician, kept.id, patient.id, "Registered twice")
    send(signed_in, run)
    assert Test.objects.get().session.patient == kept


def test_finishing_stores_the_test_once_and_unlocks(signed_in, run):
    taps = taps_on(run.sheet.layout.items[30:])
    answers = [send(signed_in, run, parts=[taps]).json() for _ in range(2)]
    test = Test.objects.get()
    assert answers == [{"next": test.get_absolute_url()}] * 2
    assert (test.current.medium, test.current.verdict) == ("screen", "left_neglect")
    assert (test.session.hand, test.session.time) == ("left", run.started)
    assert not is_locked(signed_in)


def test_five_wrong_passwords_end_the_sign_in_and_keep_the_test(signed_in, clinician, run):
    taps = taps_on(run.sheet.layout.items[:7])
    for outcome in ("save", "discard", "save", "discard"):
        wrong = send(signed_in, run, parts=[taps], secret="guess", outcome=outcome)
        assert "not the password" in wrong.json()["error"]
        assert is_locked(signed_in)
    assert send(signed_in, run, parts=[taps], secret="guess").url == reverse("account_login")
    assert "_auth_user_id" not in signed_in.session
    assert not Test.objects.exists()

    login = {"login": "carla", "password": clinic.PASSWORD}
    home = signed_in.post(reverse("account_login"), login, follow=True)
    named = signed_in.get(re.search(r'not yet saved: <a href="(.*?)"', home.text)[1]).text
    assert "OKAFOR" in named
    assert f'href="{run.get_absolute_url()}"' in named
    send(signed_in, run, parts=[], edits=0, secret="")  # from a browser that has no copy
    assert Test.objects.get().current.result.hits == 7


def test_a_later_sign_in_must_lock_again_to_go_on(signed_in, clinician, run):
    signed_in.post(reverse("account_logout"))
    signed_in.force_login(clinician)
    assert b'id="carry-on"' not in signed_in.get(run.get_absolute_url()).content
    assert send(signed_in, run, "progress").status_code == 409
    assert b'id="carry-on"' in signed_in.post(run.get_absolute_url(), follow=True).content
    assert is_locked(signed_in)


def test_a_user_without_a_password_unlocks_with_a_pin(client, clinician, patient):
    clinician.set_unusable_password()
    clinician.save()
    client.force_login(clinician)
    assert b"Enter 4 to 12 digits" in start(client, patient, pin="12").content
    start(client, patient, pin="4711")
    run = Run.objects.get()
    assert "not the PIN" in send(client, run, secret="4712").json()["error"]
    assert send(client, run, secret="4711").status_code == 200


def test_discarding_stores_nothing_and_is_audited(signed_in, patient, run):
    assert send(signed_in, run, outcome="discard").json() == {"next": patient.get_absolute_url()}
    assert not Test.objects.exists()
    assert Entry.objects.filter(what="Discarded a test on screen", subject_id=run.id).exists()


def test_a_run_is_its_examiners_alone(ward, run):
    colleague = Client()
    colleague.force_login(clinic.make_user("cora", ward))
    assert colleague.get(run.get_absolute_url()).status_code == 404
    assert send(colleague, run).status_code == 404


def test_a_test_joins_a_session_on_a_fresh_form(signed_in, clinician, patient):
    session = clinic.make_test(clinician, patient, ago=0).session
    start(signed_in, patient, query=f"?session={session.id}", fresh="on", marks="invisible")
    run = Run.objects.get()
    send(signed_in, run)
    revision = session.tests.get(pk=run.id).current
    assert revision.sheet.form.seed != 1
    assert revision.label.endswith("invisible marks")


@pytest.mark.parametrize("parts", [[], [[[1, 2]]], [[[-1, 2, 3]]], [[[1, 2, 3]] * 10_001], "x"])
def test_a_bad_log_is_refused_and_the_lock_stays(signed_in, run, parts):
    assert send(signed_in, run, parts=parts).status_code == 400
    assert is_locked(signed_in)


def test_a_gap_sheet_takes_whole_figures_then_broken_ones(signed_in, patient):
    start(signed_in, patient, "gaps")
    run = Run.objects.get()
    items = run.sheet.layout.items
    whole = [item for item in items if item.figure != "right_gap"]  # left gaps are overlooked
    broken = [item for item in items if item.figure == "right_gap"]
    send(signed_in, run, parts=[taps_on(whole), taps_on(broken)])
    result = Test.objects.get().current.result
    assert (result.hits, result.allocentric_a, result.search.stray_taps) == (40, 1, 40)


def test_lines_that_were_skipped_or_not_reached_have_no_mark(signed_in, patient):
    start(signed_in, patient, "bisection")
    send(signed_in, Run.objects.get(), parts=[[[900, 3.5, 0], None, [4000, -2, 1]]])
    assert Test.objects.get().current.responses.mark == (3.5, None, -2, *[None] * 29)


def test_a_test_never_takes_the_date_of_an_old_session(signed_in, clinician, patient):
    query = f"?session={clinic.make_test(clinician, patient, ago=7).session_id}"
    page = signed_in.get(reverse("screen:start", args=[patient.id]) + query)
    assert "joins the session" not in page.text
    start(signed_in, patient, query=query)
    run = Run.objects.get()
    send(signed_in, run)
    assert Test.objects.get(pk=run.id).session.time == run.started


def test_a_test_is_dated_when_the_patient_began_it(signed_in, run):
    Run.objects.update(started=clinic.days_ago(2))  # set up, and left while the patient slept
    send(signed_in, run, "progress", age_ms=600_000)
    send(signed_in, run, edits=2, age_ms=9_000_000)  # the device's clock has jumped since
    ago = timezone.now() - Test.objects.get().session.time
    assert timedelta(minutes=10) <= ago < timedelta(minutes=11)


def test_the_search_measures_reach_the_trend_and_the_export(signed_in, clinician, patient, run):
    clinician.may_export = True
    clinician.save()
    items = run.sheet.layout.items
    send(signed_in, run, parts=[taps_on([*items[30:], items[30], items[31]])])
    assert "Search over time" in signed_in.get(patient.get_absolute_url()).text
    url = reverse("transfer:export_patient", args=[patient.id])
    text = b"".join(signed_in.post(url, {"file": "scores"}).streaming_content).decode("utf-8-sig")
    [row] = csv.DictReader(text.splitlines())
    assert (float(row["revisits_delayed"]), float(row["duration_s"])) == (2, 32)


@pytest.mark.parametrize(
    ("taps", "words"),
    [(0, "no search to describe"), (1, "no path to measure"), (5000, "made 5,000 marks")],
)
def test_any_number_of_taps_gives_a_sensible_page(signed_in, run, taps, words):
    items = run.sheet.layout.items
    log = taps_on(items[order * order % 59] for order in range(taps))
    page = signed_in.get(send(signed_in, run, parts=[log]).json()["next"]).content.decode()
    assert words in page
    assert "Heat map of omissions" in page
    assert not re.search(r"\b(NaN|nan|None)\b", page)


def test_a_touch_near_the_end_of_one_of_alberts_lines_marks_it(shared):
    layout, _ = read_layout((shared / "cancel" / "alberts.ini").read_bytes())
    half_line = 0.04 * layout.width
    log = Log([[(order, item.x + half_line, item.y) for order, item in enumerate(layout.items)]])
    assert all(cancellation_responses(layout, log).hit)
