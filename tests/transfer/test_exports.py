import csv
import io
import json
import zipfile
from dataclasses import replace
from datetime import date

import openpyxl
import pytest
from django.urls import reverse
from fhir.resources.R4B.bundle import Bundle

from neglectweb import formats
from neglectweb.assessments.models import Session, Status, Step, Test
from neglectweb.assessments.writes import add_revision
from neglectweb.audit.models import Entry
from neglectweb.patients.stays import transfer
from neglectweb.responses import GapFigure, HitResponses, Point, Tap
from tests import clinic

# The codes in CodeSystem-observation-status.json and CodeSystem-diagnostic-report-status.json of
# HL7's package hl7.fhir.core 4.0.1. fhir.resources lists only the first four, and checks none.
OBSERVATION_STATUSES = {"registered", "preliminary", "final", "amended", "corrected", "cancelled"}
OBSERVATION_STATUSES |= {"entered-in-error", "unknown"}
REPORT_STATUSES = OBSERVATION_STATUSES | {"partial", "appended"}


@pytest.fixture
def export(signed_in, clinician):
    clinician.may_export = True
    clinician.save()

    def download(file, name="export", of=None, **form):
        url = reverse(f"transfer:{name}", args=[of.id] if of else [])
        return b"".join(signed_in.post(url, {"file": file, **form}).streaming_content)

    return download


@pytest.fixture
def record(clinician):
    """A patient with awkward names, and one test of every shape."""
    patient = clinic.make_patient(
        clinician,
        record_number="007",
        family_name="=1+1",
        given_name="<b>Zoë",
        onset_date=clinic.days_ago(40).date(),
    )
    usual = clinic.hits()
    everything = replace(
        usual,
        x=tuple(x + 0.1 + 0.2 for x in usual.x),
        y_up=True,
        size=(1234.0, 200.0),
        gaps=(GapFigure(5, 6, "right", True, False), GapFigure(7, 8, "left", False, True)),
        marked_broken=(2,),
        false_alarms=(Point(1.5, -2),),
        repeats=(30, 30, 41),
    )
    taps = tuple(Tap(900.0 * n, usual.x[n], usual.y[n]) for n in range(20, 60))
    lines = clinic.bisection()
    session = Session(time=clinic.days_ago(3), examiner="@Dr Who", note="-2+3 private")
    for responses, entry in [
        (everything, {"label": "+Bells"}),
        (replace(usual, taps=taps, tap_radius=5.0), {"medium": "screen"}),
        (HitResponses(usual.x, usual.hit), {"task": "auditory"}),
        (replace(lines, mark=(None, *lines.mark[1:])), {}),
        (lines, {"medium": "screen"}),
        (None, {"not_testable": "Asleep"}),
    ]:
        clinic.make_test(clinician, patient, responses, session=session, **entry)
    return patient


def table(data):
    return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"))))


def stored(patient_filter):
    tests = Test.objects.filter(current__status=Status.SCORED, **patient_filter)
    return {
        (t.current.task, t.current.medium, t.current.responses, t.current.result_json)
        for t in tests
    }


@pytest.mark.parametrize("file", ["responses", "workbook"])
def test_raw_responses_come_back_with_identical_scores(export, record, import_files, file):
    before = stored({"session__patient": record})
    identified, research = export(file, purpose="identified"), export(file)
    found = formats.read_tests("a", identified)[0]
    assert (found.participant, found.family_name, found.given_name) == ("007", "=1+1", "<b>Zoë")
    assert found.notes == ()
    assert import_files({"a": identified}).context["counts"]["repeats"] == 5

    import_files({"a": research}, date_0="2025-03-03")
    assert stored({"session__patient__record_number__startswith": "P"}) == before


def test_text_stays_text(export, record, signed_in, upload, ward):
    first = table(export("scores", purpose="identified"))[0]
    cells = [first[name] for name in ("family_name", "examiner", "note", "test_name")]
    assert cells == ["'=1+1", "'@Dr Who", "'-2+3 private", "'+Bells"]
    book = openpyxl.load_workbook(io.BytesIO(export("workbook", purpose="identified")))
    assert [(c.value, c.data_type) for c in book["Scores"][2][1:3]] == [("007", "s"), ("=1+1", "s")]
    assert not any(c.data_type == "f" for sheet in book for row in sheet for c in row)

    url = upload({"<b>.csv": export("responses", purpose="identified")})
    page = signed_in.post(url, {"filing": "", "ward": ward.id}, follow=True).text
    assert "=1+1, &lt;b&gt;Zoë" in page
    assert "<b>" not in page


def test_the_default_export_identifies_nobody(export, record):
    scores, responses = export("scores"), export("responses")
    assert export("scores") == scores
    session = record.sessions.get()
    secrets = ["=1+1", "Zoë", "Who", "private", "Bells", "Asleep", "Stroke unit", "1950-"]
    secrets += [f"{session.time:%Y-%m}", str(record.id), str(session.tests.first().id)]
    book = zipfile.ZipFile(io.BytesIO(export("workbook")))
    sheets = b"".join(book.read(name) for name in book.namelist() if name.startswith("xl/"))
    cancel = export("cancel", "export_test", session.tests.get(current__label="+Bells"))
    everything = scores + responses + sheets + cancel
    assert [secret for secret in secrets if secret.encode() in everything] == []
    rows = table(scores)
    assert not {"record_number", "date", "birth_date"} & set(rows[0])
    assert (rows[0]["days_since_onset"], rows[0]["age_band"][:2]) == (
        "37",
        f"{record.age_on(session.time.date()) // 10}0",
    )
    assert {row["pseudonym"] for row in rows + table(responses)} == {rows[0]["pseudonym"]}
    assert [row["best_r"] != "" for row in rows if row["task"] == "cancellation"][:2] == [
        False,
        True,
    ]
    assert [row["verdict"] for row in rows if row["status"] == "not_testable"] == [""]


@pytest.mark.parametrize("purpose", ["research", "identified"])
def test_the_dictionary_explains_every_column_and_each_is_filled(export, record, purpose):
    scores, responses = (table(export(file, purpose=purpose)) for file in ("scores", "responses"))
    explained = {row["column"] for row in table(export("dictionary", purpose=purpose))}
    assert explained == {*scores[0], *responses[0]}
    filled = {name for row in scores + responses for name, cell in row.items() if cell}
    assert explained - filled <= {"lesion_side", "cautions", "allocentric_a", *Session.CONDITIONS}


def test_a_ward_or_period_holds_only_its_own_tests(export, clinician, outsider, patient, ward):
    clinic.make_test(outsider, clinic.make_patient(outsider))
    early, late = (clinic.make_test(clinician, patient, ago=ago) for ago in (9, 1))
    struck = clinic.make_test(clinician, patient, ago=8)
    add_revision(clinician, struck, Step.STRUCK_OUT, "Wrong", status=Status.STRUCK_OUT)
    transfer(clinician, patient.id, clinic.make_ward("Rehab"), clinic.days_ago(5))

    def ids(**form):
        return [row["test_id"] for row in table(export("scores", purpose="identified", **form))]

    assert ids() == [str(early.id), str(late.id)]
    assert ids(ward=ward.id) == [str(early.id)]
    assert ids(since=clinic.days_ago(2).date(), until="") == [str(late.id)]
    assert ids(since=date(2020, 1, 1), until=clinic.days_ago(9).date()) == [str(early.id)]
    assert (
        list(Entry.objects.filter(action="export").values_list("patient_id", flat=True))
        == [patient.id] * 4
    )


def test_exports_need_their_own_permission(signed_in, clinician, patient):
    test = clinic.make_test(clinician, patient)
    pages = {"export": [], "export_patient": [patient.id], "export_test": [test.id]}
    pages |= {"original": [test.id], "fhir": [test.session_id]}
    for name, ids in pages.items():
        url = reverse(f"transfer:{name}", args=ids)
        assert signed_in.post(url, {"file": "scores"}).status_code == 403


def test_one_test_for_cancel(export, clinician, patient):
    test = clinic.make_test(clinician, patient)
    [found] = formats.read_tests("a.ini", export("cancel", "export_test", test))
    assert found.responses.score().horizontal.coc == pytest.approx(4 / 11)
    assert len(table(export("responses", "export_test", test))) == 60


def test_an_original_file_goes_back_only_to_whoever_brought_it(
    export, import_files, signed_in, ward
):
    data = b"patient,date,left,right,mark\nA,2025-03-03,-80,80,3\n"
    import_files({"Okafor.csv": data})
    url = reverse("transfer:original", args=[Test.objects.get().id])
    response = signed_in.get(url)
    assert "Okafor" not in response["Content-Disposition"]
    assert b"".join(response.streaming_content) == data
    signed_in.force_login(clinic.make_user("colleague", ward, may_export=True))
    assert signed_in.get(url).status_code == 404


def test_an_original_file_is_withheld_once_a_patient_in_it_is_out_of_sight(
    export, import_files, signed_in, clinician, outsider
):
    clinician.wards.add(theirs := outsider.wards.get())
    rows = "A,Stroke unit,2025-03-03,200,103\nB,Cardiology,2025-03-03,200,104\n"
    import_files({"a.csv": "patient,ward,date,length,from left\n" + rows})
    url = reverse("transfer:original", args=[Test.objects.get(session__patient__record_key="a").id])
    assert b"Cardiology" in signed_in.get(url).getvalue()
    clinician.wards.remove(theirs)
    assert signed_in.get(url).status_code == 404


def test_the_vertical_score_is_positive_upward_whichever_way_y_runs(export, clinician, patient):
    x, top = tuple(map(float, range(12))), (True,) * 6 + (False,) * 6
    for y, up in (((0.0,) * 6 + (9.0,) * 6, False), ((9.0,) * 6 + (0.0,) * 6, True)):
        clinic.make_test(clinician, patient, HitResponses(x, top, y, y_up=up))
    assert [row["coc_vertical"] for row in table(export("scores"))] == ["1", "1"]


def test_a_session_as_fhir(export, record, signed_in, clinician):
    session = record.sessions.get()
    auditory, screen = (
        session.tests.filter(**by).first()
        for by in ({"current__task": "auditory"}, {"current__medium": "screen"})
    )
    add_revision(clinician, auditory, Step.STRUCK_OUT, "Wrong", status=Status.STRUCK_OUT)
    add_revision(clinician, screen, Step.CORRECTED, "Misread")
    text = signed_in.get(reverse("transfer:fhir", args=[session.id])).text
    Bundle.model_validate_json(text)
    assert not any(empty in text for empty in (": null", ': ""', ": []"))
    entries = json.loads(text)["entry"]
    report, patient, *observations = (entry["resource"] for entry in entries)
    assert report["status"] in REPORT_STATUSES
    statuses = {observation["status"] for observation in observations}
    assert statuses == {"final", "amended", "cancelled", "entered-in-error"} <= OBSERVATION_STATUSES
    links = [report["subject"], *report["result"]]
    assert [link["reference"] for link in links] == [entry["fullUrl"] for entry in entries[1:]]
    assert patient["identifier"][0]["value"] == "007"
    parts = {part["code"]["coding"][0]["code"]: part for part in observations[0]["component"]}
    assert parts["coc"]["valueQuantity"]["value"] == pytest.approx(4 / 11)
    assert Entry.objects.filter(action="export", subject_id=session.id).exists()
