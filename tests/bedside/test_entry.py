import json
import re
import uuid
from dataclasses import replace

import pytest
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from neglectweb.assessments.models import Test
from neglectweb.bedside.counts import Counts
from neglectweb.bedside.marking import hit_responses
from neglectweb.bedside.proposals import Proposal
from neglectweb.bedside.targets import Marks, Targets
from neglectweb.bedside.views import entry_page
from neglectweb.common.models import StoredFile
from neglectweb.layouts import Item, Line, LineLayout, TargetLayout
from neglectweb.printing.forms import Form
from neglectweb.responses import Point, Tap
from neglectweb.sheets.generated import sheet_for
from neglectweb.sheets.writes import add_sheet, print_form, save_version, start_draft
from tests import clinic

LETTERS, GAPS = Form("letters", 1), Form("gaps", 1)


def marks(items, **more):
    return {"marks": json.dumps({"items": items, **more})}


@pytest.fixture
def enter(signed_in, patient):
    def post(sheet, fields, query="", **options):
        url = reverse("bedside:enter", args=[patient.id, sheet.id]) + query
        return signed_in.post(url, {"key": uuid.uuid4(), **fields}, **options)

    return post


@pytest.fixture
def lines(clinician):
    layout = LineLayout((Line(-100, 100), Line(-30.1, 50.2), Line(10, 90)))
    return add_sheet(clinician, "Our lines", "bisection", layout)


def readings(*texts):
    return {f"line_{number}": text for number, text in enumerate(texts, 1)}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "do not fit"),
        (marks([None] * 60), "Choose how to start"),
        (marks([None] * 2 + [1] * 58), "2 targets still to settle"),
        (marks([1] * 59), "do not fit"),
        (marks([2] * 60), "do not fit"),
        (marks([0] * 60, repeats=[3]), "do not fit"),
        (marks([1] * 60, repeats=[-1]), "do not fit"),
        (marks([1] * 60, false_alarms=[{"x": 1e300, "y": 0}]), "do not fit"),
        ({"marks": '{"nested":' + "[" * 100_000}, "do not fit"),
    ],
)
def test_unfinished_or_malformed_marks_store_nothing(enter, fields, message):
    assert message in enter(sheet_for(LETTERS), fields).text
    assert not Test.objects.exists()


def test_readings_are_measured_from_each_lines_left_end(enter, lines):
    enter(lines, readings(" 112,5 mm", "80.3", "S"))
    assert Test.objects.get().current.responses.mark == (12.5, 50.2, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "Not entered yet"),
        ("80,5", "80.5 mm is off the line"),
        ("-1", "off the line"),
        ("nan", "Enter millimetres"),
        ("4 cm", "Enter millimetres"),
    ],
)
def test_a_bad_reading_is_refused_and_the_rest_kept(enter, lines, text, message):
    page = enter(lines, readings("101,5", "40", text)).text
    assert message in page
    assert 'value="101,5"' in page
    assert not Test.objects.exists()


def test_the_live_score_gives_no_verdict_on_part_and_queries_centimetres(signed_in):
    url = reverse("bedside:score", args=[sheet_for(Form("bisection", 1)).id]) + "?medium=paper"
    text = signed_in.post(url, readings(*["6,5"] * 31)).text
    assert "millimetres, not cm" in text
    text = signed_in.post(url, readings(*["65"] * 31)).text
    assert "So far" in text
    assert "neglect" not in text


@pytest.mark.parametrize("typed", [("11,2", "4,1", "4"), ("11", "s", "s")])
def test_readings_that_look_like_centimetres_are_saved_only_when_confirmed(enter, lines, typed):
    page = enter(lines, readings(*typed)).text
    assert "millimetres, not cm" in page
    assert 'name="sure"' in page
    assert not Test.objects.exists()
    enter(lines, readings(*typed) | {"sure": "on"})
    assert Test.objects.get().current.responses.mark[0] < -88


def test_a_test_joins_the_session_that_it_was_started_from(signed_in, clinician, patient, enter):
    session = clinic.make_test(clinician, patient).session
    query = f"?session={session.id}"
    chosen = signed_in.post(
        reverse("bedside:choose", args=[patient.id]) + query, {"code": LETTERS.code}
    )
    assert chosen.url.endswith(query)
    enter(sheet_for(LETTERS), marks([1] * 60), query)
    assert session.tests.count() == 2


def offered(client, patient):
    groups = client.get(reverse("bedside:choose", args=[patient.id])).context["groups"]
    return [choice.sheet.form for choices in groups.values() for choice in choices]


def test_the_form_just_printed_comes_before_those_already_entered(
    signed_in, clinician, patient, outsider
):
    own, fresh, wards, elsewhere = (Form("shapes", seed) for seed in range(2, 6))
    print_form(clinician, fresh)
    for user, whose, form in (
        (clinician, patient, own),
        (clinician, clinic.make_patient(clinician), wards),
        (outsider, clinic.make_patient(outsider), elsewhere),
    ):
        clinic.make_test(user, whose, sheet=print_form(user, form))
    forms = offered(signed_in, patient)
    assert forms[:3] == [fresh, own, wards]
    assert elsewhere not in forms


def test_a_form_that_was_never_on_paper_is_not_offered(signed_in, clinician, patient):
    on_screen, fresh = Form("letters", 2), Form("letters", 3)
    clinic.make_test(clinician, patient, sheet=sheet_for(on_screen), medium="screen")
    print_form(clinician, fresh)
    forms = offered(signed_in, patient)
    assert [form for form in forms if form and form.kind == "letters"] == [fresh]
    assert GAPS in forms


def test_repeats_at_scattered_positions_on_a_picture_are_counted(signed_in, clinician, enter):
    places = [Item(10 + 10 * i, 5 + i * 7 % 12 * 8) for i in range(12)]
    layout = TargetLayout(130, 100, tuple(places * 3))
    draft = start_draft(clinician, "Lights", "perimetry", layout, Image.new("RGB", (130, 100)))
    sheet = save_version(clinician, draft, "Lights", layout)
    assert [len(row) for row in enter(sheet, {}).context["rows"]] == [12]
    enter(sheet, {f"count_{n}": 3 * (n > 2) for n in range(1, 13)})
    responses = Test.objects.get().current.responses
    missed = [x for x, hit in zip(responses.x, responses.hit, strict=True) if not hit]
    assert sorted(missed) == [10] * 3 + [20] * 3


def test_each_user_is_given_a_different_key_for_drafts(client, clinician, outsider):
    def key(user):
        client.force_login(user)
        return re.search(r'data-key="(\w{64})"', client.get("/sheets/").text)[1]

    assert key(clinician) == key(clinician) != key(outsider)


def test_a_page_is_never_saved_under_another_users_name(enter, outsider):
    reply = enter(sheet_for(LETTERS), marks([1] * 60), headers={"Draft-Owner": str(outsider.id)})
    assert reply.status_code == 401
    assert not Test.objects.exists()


def test_a_proposal_is_saved_with_its_picture_once_its_doubts_are_settled(rf, clinician, patient):
    sheet, picture = sheet_for(LETTERS), StoredFile(name="sheet.jpg", data=b"picture")
    proposal = Proposal(picture, marked=range(30, 60), doubtful=[30], false_alarms=[Point(5, 5)])
    proposed = Targets(sheet.layout).proposed(proposal)["marks"]

    def post(text):
        request = rf.post("/", {"key": proposal.key, "marks": text})
        request.user = clinician
        return entry_page(request, patient, sheet, proposal)

    assert "1 target still to settle" in post(proposed).text
    assert post(proposed.replace("null", "0")).status_code == 302
    revision = Test.objects.get(id=proposal.key).current
    assert (revision.result.hits, revision.source) == (29, picture)
    assert revision.responses.false_alarms == (Point(5, 5),)


@given(st.lists(st.integers(0, 3), min_size=120, max_size=120))
def test_stored_marks_come_back_as_they_were_entered(items):
    marking = Targets(GAPS.layout)
    repeats = [i for i in marking.targets if items[i] == 1][:2] * 2
    entered = Marks(items, sorted(repeats), [Point(1.5, 2.0)]).values()
    assert marking.stored(marking.read(entered)) == entered


def test_stored_counts_come_back_as_they_were_entered():
    marking = Counts(TargetLayout(9, 9, (Item(5, 2), Item(1, 2), Item(1, 1)) * 4))
    entered = {"count_1": 0, "count_2": 3, "count_3": 4}
    responses = marking.read(entered)
    assert sum(hit for x, hit in zip(responses.x, responses.hit, strict=True) if x == 5) == 4
    assert marking.stored(responses) == entered


def correct(client, test, fields, seen=1):
    url = reverse("bedside:correct", args=[test.id])
    reply = client.post(url, {"reason": "Misread", "seen": seen, **fields})
    test.refresh_from_db()
    return reply


def test_a_correction_keeps_what_the_page_does_not_edit(signed_in, clinician, patient):
    sheet, source = sheet_for(LETTERS), StoredFile(name="log.txt", data=b"log")
    first = sheet.layout.items[0]
    before = hit_responses(sheet.layout, [1] + [0] * 59, None)
    before = replace(before, taps=(Tap(500, first.x, first.y),), tap_radius=50)
    kept = {"medium": "screen", "label": "On the ward’s tablet", "source": source}
    test = clinic.make_test(clinician, patient, before, sheet=sheet, **kept)

    correct(signed_in, test, marks([1] + [0] * 59, false_alarms=[{"x": 9, "y": 9}]))
    assert test.current.responses == replace(before, false_alarms=(Point(9, 9),))
    correct(signed_in, test, marks([1] * 60), seen=2)
    assert (test.current.result.hits, test.current.responses.taps) == (60, None)
    assert {name: getattr(test.current, name) for name in kept} == kept


def test_corrected_readings_start_from_the_stored_ones(signed_in, enter, lines):
    enter(lines, readings("100", "40,25", "s"))
    page = signed_in.get(reverse("bedside:correct", args=[Test.objects.get().id]))
    assert [row["field"].value() for row in page.context["rows"]] == ["100", "40.25", "skipped"]


def test_a_correction_does_not_bring_back_a_struck_out_test(signed_in, enter):
    enter(sheet_for(LETTERS), marks([1] * 60))
    test = Test.objects.get()
    signed_in.post(reverse("assessments:strike_out", args=[test.id]), {"reason": "No", "seen": 1})
    assert "struck this test out" in correct(signed_in, test, marks([0] * 60), seen=2).text
    assert test.current.status == "struck_out"


@pytest.mark.parametrize("form", [None, LETTERS])
def test_positions_that_are_not_a_sheets_are_retyped(signed_in, clinician, patient, form):
    test = clinic.make_test(clinician, patient, sheet=form and sheet_for(form))
    reply = signed_in.get(reverse("bedside:correct", args=[test.id]))
    assert reply.url == reverse("assessments:retype", args=[test.id])
