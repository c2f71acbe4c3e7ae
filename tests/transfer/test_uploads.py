"""Uploading for one patient, and importing for many."""

import json
from datetime import date, timedelta
from html import unescape
from io import StringIO

import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse
from django.utils import timezone

from neglectweb.assessments.models import Session, Test
from neglectweb.audit.models import Entry
from neglectweb.common.models import StoredFile
from neglectweb.formats import cancel
from neglectweb.patients.models import Patient
from neglectweb.sheets.models import Sheet
from neglectweb.transfer.models import Upload, WaitingFile
from tests import clinic
from tests.formats.examples import xlsx


def rows(before="", missed=4):
    return "".join(f"{before}{x},{int(x >= missed)}\n" for x in range(12))


HITS = "x,hit\n" + rows()
HEADER = "record number,family name,birth date,ward,date,x,hit\n"
WARDS = (
    HEADER
    + rows("007,Bond,1950-03-04,Stroke unit,2025-03-03,", 8)
    + rows("007,Bond,1950-03-04,rehab,2025-03-20,", 2)
    + rows(f"008,Ito,,Stroke unit,{timezone.localdate()},")
)


def words(page):
    return unescape(page.text)


def test_nothing_is_stored_until_save_and_then_only_once(signed_in, upload, patient):
    url = upload({"a.csv": HITS}, patient)
    preview = signed_in.get(url)
    assert "left neglect" in preview.text
    assert not Test.objects.exists()
    first, second = (signed_in.post(url, {"save": "", "task": "auditory"}) for _ in range(2))
    test = Test.objects.get()
    assert first.url == second.url == test.get_absolute_url()
    assert (test.current.task, test.current.verdict) == ("auditory", "left_neglect")
    assert bytes(test.current.source.data) == HITS.encode()
    assert Entry.objects.filter(action="change", subject_id=test.id).exists()
    assert Entry.objects.get(subject_id=test.current.source_id).patient_id == patient.id
    assert not WaitingFile.objects.exists()


def test_the_same_file_again_needs_a_date_of_its_own(signed_in, upload, patient):
    signed_in.post(upload({"a.csv": HITS}, patient), {"save": "", "time": "2025-01-02T10:00"})
    url = upload({"a.csv": HITS}, patient)
    assert "already in the patient’s record" in signed_in.post(url, {"save": ""}).text
    signed_in.post(url, {"save": "", "time": "2025-01-09T10:00"})
    assert Test.objects.count() == 2


def test_an_upload_joins_a_session(signed_in, upload, clinician, patient):
    session = clinic.make_test(clinician, patient).session
    signed_in.post(upload({"a.csv": HITS}, patient, f"?session={session.id}"), {"save": ""})
    assert Session.objects.get().tests.count() == 2


def test_no_vertical_verdict_until_the_direction_is_confirmed(signed_in, upload, patient):
    url = upload(
        {"a.csv": "x,y,hit\n" + "".join(f"{n},{n},{int(n > 9)}\n" for n in range(20))}, patient
    )
    page = signed_in.post(url, {"save": ""})
    assert page.context["form"].errors == {"y_up": ["Choose one."]}
    assert "grow? Choose one." in page.text
    assert "upper neglect" not in page.text
    signed_in.post(url, {"save": "", "y_up": "up"})
    assert Test.objects.get().current.result.vertical.verdict == "lower_neglect"


@pytest.mark.parametrize(
    ("heading", "value"),
    [
        ("record number", "999"),
        ("participant", "OTHER-1"),
        ("surname", "Ito"),
        ("dob", "1950-04-03"),
    ],
)
def test_a_file_that_names_another_patient_is_stopped(
    signed_in, upload, clinician, patient, heading, value
):
    clinic.make_patient(clinician, record_number="other-1")
    url = upload({"a.csv": f"{heading},x,hit\n" + rows(f"{value},")}, patient)
    assert "names another patient" in signed_in.post(url, {"save": "", "same_person": "on"}).text
    assert not Test.objects.exists()


def test_only_the_open_patients_rows_are_taken(signed_in, upload, clinician):
    bond = clinic.make_patient(clinician, record_number="007", family_name="BOND")
    signed_in.post(upload({"a.csv": WARDS}, bond), {"save": ""})
    assert [timezone.localdate(s.time) for s in Session.objects.order_by("time")] == [
        date(2025, 3, 3),
        date(2025, 3, 20),
    ]


def test_one_of_several_files_names_another_patient(signed_in, upload, patient):
    names = {"targets.csv": patient.record_number, "b.csv": "B2"}
    files = {file: "participant,x,hit\n" + rows(f"{name},") for file, name in names.items()}
    assert "b.csv: The file names another" in signed_in.get(upload(files, patient)).text


def test_a_tap_log_with_its_targets_needs_its_code_confirmed(signed_in, upload, patient, shared):
    folder = shared / "cancellationtools"
    files = {p.name: p.read_bytes() for p in (folder / "organised/raw.txt", folder / "targets.txt")}
    url = upload(files, patient)
    assert "same_person" in signed_in.post(url, {"save": ""}).context["form"].errors
    signed_in.post(url, {"save": "", "same_person": "on"})
    revision = Test.objects.get().current
    assert (revision.medium, revision.label) == ("screen", "Parton")
    assert revision.result.search.best_r > 0.9


def test_marks_alone_are_matched_to_a_stored_sheet(signed_in, upload, patient):
    sheet = Sheet.objects.library().filter(task="cancellation").first()
    right = [i for i in sheet.layout.items if i.x > sheet.layout.width / 2 and i.figure == "whole"]
    marks = "X,Y\n" + "".join(f"{item.x + 5},{item.y}\n" for item in right) + "1,1\n"
    url = upload({"marks.csv": marks}, patient)
    assert "Which sheet" in signed_in.get(url).text
    answer = {"topic": "targets", "sheet": sheet.id, "y_up": "down"}
    assert "marks matched no target" in signed_in.post(url, answer, follow=True).text
    signed_in.post(url, {"save": ""})
    revision = Test.objects.get().current
    assert (revision.sheet, revision.result.hits, revision.result.false_alarms) == (
        sheet,
        len(right),
        1,
    )


def test_unknown_columns_and_dates_are_asked_about(signed_in, upload, patient):
    url = upload({"a.csv": "Tag,Ort,Fehlt\n" + rows("03/04/2025,")}, patient)
    columns = {"topic": "columns", "column_0": "date", "column_1": "x", "column_2": "missed"}
    assert "Which comes first" in signed_in.post(url, columns, follow=True).text
    signed_in.post(url, {"topic": "day_first", "day_first": "month"})
    signed_in.post(url, {"save": ""})
    test = Test.objects.get()
    assert (test.session.time.date(), test.current.verdict) == (date(2025, 3, 4), "right_neglect")


def test_naming_one_column_keeps_the_meaning_of_the_others(signed_in, upload):
    url = upload({"a.csv": "subject,XM,X,Treffer\n" + rows("A,9,") + rows("B,9,")})
    page = signed_in.get(url)
    assert "the omissions?<" in page.text
    offered = {field.name: field.value() or "" for field in page.context["form"]}
    assert list(offered.values()) == ["subject", "", "x", "?"]
    assert "Say what each" in signed_in.post(url, offered | {"topic": "columns"}).text
    named = offered | {"topic": "columns", "column_3": "hit"}
    assert "Read 2 tests" in signed_in.post(url, named, follow=True).text


def test_named_columns_apply_only_to_the_worksheet_asked_about(signed_in, upload, patient):
    cells = [[x, int(x > 5)] for x in range(12)]
    book = xlsx(Help=[["Read me"]], A=[["x", "hit"], *cells], B=[["x", "Fehlt"], *cells])
    url = upload({"a.xlsx": book}, patient)
    page = signed_in.post(
        url, {"topic": "columns", "column_0": "x", "column_1": "missed"}, follow=True
    )
    verdicts = [preview.result.horizontal.verdict for preview in page.context["previews"]]
    assert verdicts == ["left_neglect", "right_neglect"]


def test_a_number_that_may_have_lost_its_zeros(
    import_files, signed_in, upload, clinician, outsider
):
    seven = clinic.make_patient(clinician, record_number="7")
    clinic.make_patient(outsider, record_number="007", family_name="Secret")
    bare = {"a.csv": HEADER + rows("7,,,,2025-03-03,")}
    for page in (import_files(bare), signed_in.post(upload(bare, seven), {"save": ""})):
        assert "without its leading zeros" in page.text
        assert "Secret" not in page.text
    assert not Test.objects.exists()
    import_files({"a.csv": HEADER + rows("7,Okafor,,,2025-03-03,")})
    assert Test.objects.get().session.patient == seven


def test_more_than_a_hundred_files_at_once(signed_in, upload):
    url = upload({f"{n}.csv": "length,from left\n200,100\n" for n in range(101)})
    assert "Read 101 tests from 101 files" in signed_in.get(url).text


def test_unsure_rows_from_a_scan_are_not_stored(signed_in, upload, patient):
    url = upload({"a.csv": "unsure,x,hit\n" + rows("0,") + "1,12,1\n"}, patient)
    assert "unsure of row 14" in signed_in.post(url, {"save": ""}).text
    assert not Test.objects.exists()


def test_an_upload_is_its_owners_alone_and_does_not_linger(signed_in, upload, patient, ward):
    url = upload({"a.csv": HITS}, patient)
    signed_in.force_login(clinic.make_user("colleague", ward))
    assert signed_in.post(url, {"save": ""}).status_code == 404
    Upload.objects.update(created=timezone.now() - timedelta(days=1))
    upload({"b.csv": HITS}, patient)
    assert WaitingFile.objects.get().name == "b.csv"
    signed_in.post(reverse("transfer:undo", args=[Upload.objects.get().id]))
    assert not WaitingFile.objects.exists()


def test_an_abandoned_upload_goes_when_anyone_signs_in(signed_in, upload, patient, outsider):
    upload({"old.csv": HITS}, patient)
    upload({"new.csv": HITS}, patient)
    Upload.objects.filter(files__name="old.csv").update(created=timezone.now() - timedelta(hours=3))
    signed_in.force_login(outsider)
    assert WaitingFile.objects.get().name == "new.csv"


def test_patients_dates_and_wards_and_nothing_more_when_repeated(import_files):
    clinic.make_ward("Rehab")
    assert import_files({"a.csv": WARDS}).context["counts"]["new_patients"] == 2
    bond, ito = Patient.objects.order_by("record_number")
    assert (bond.record_number, bond.birth_date) == ("007", date(1950, 3, 4))
    assert [bond.ward_at(s.time).name for s in bond.sessions.order_by("time")] == [
        "Stroke unit",
        "Rehab",
    ]
    assert (bond.current_stay, ito.current_stay.ward.name) == (None, "Stroke unit")

    counts = import_files({"renamed.csv": WARDS.replace(",", ";")}).context["counts"]
    assert (counts["added"], counts["repeats"], counts["matched_patients"]) == (0, 3, 2)
    assert (Test.objects.count(), StoredFile.objects.filter(name__endswith=".csv").count()) == (
        3,
        1,
    )


def test_files_that_name_nobody_are_given_a_patient_and_a_date(import_files, patient):
    ini = cancel.write_test(clinic.hits())
    given = {"record_0": patient.record_number.lower(), "date_0": "2025-03-03", "record_1": "N1"}
    assert "date_1" in import_files({"a.ini": ini, "b.ini": ini}, **given).context["form"].errors
    counts = import_files({"a.ini": ini, "b.ini": ini}, **given, date_1="2025-03-04").context[
        "counts"
    ]
    assert (counts["added"], counts["new_patients"], patient.sessions.count()) == (2, 1, 1)


def test_an_import_lists_every_problem_and_stores_nothing(import_files, clinician, outsider):
    clinic.make_patient(clinician, record_number="007")
    clinic.make_patient(outsider, record_number="THEIRS", family_name="Secret")
    cases = {
        "007,Bond,,,2025-03-03,": 'Row 2: the family name for record number "007" differs',
        "7,,,,2025-03-03,": 'Row 14: record number "7" may be another patient',
        "THEIRS,,,,2025-03-03,": 'Row 26: record number "THEIRS" is already in use',
        "A,,,Mars,2025-03-03,": 'Row 38: there is no ward "Mars"',
        "B,,,Cardiology,2025-03-03,": "Row 50: you can add patients to your own wards only",
        "C,,,,2999-03-03,": "Row 62: the test's date, 2999-03-03, is in the future",
        "FINE,,,,2025-03-03,": "",
    }
    page = words(import_files({"a.csv": HEADER + "".join(map(rows, cases))}))
    assert [message for message in cases.values() if message not in page] == []
    assert "Secret" not in page
    assert (Patient.objects.count(), Test.objects.count()) == (2, 0)


def test_progress_is_reported_and_an_abandoned_import_stores_nothing(signed_in, upload, ward):
    url = upload({"a.csv": HEADER + "".join(rows(f"P{n},,,,2025-03-03,") for n in range(20))})
    signed_in.post(url, {"filing": "", "ward": ward.id})

    def start():
        response = signed_in.post(url, {"import": ""}, headers={"Accept": "application/x-ndjson"})
        return map(json.loads, response.streaming_content)

    first, second = start(), start()
    assert next(first) == {"scored": 10}
    assert not Patient.objects.exists()
    assert list(second) == [{"scored": 10}, {"scored": 20}, {"stored": True}]
    assert list(first)[-1] == {"stored": True}
    assert Test.objects.count() == 20


def test_the_import_command(clinician, tmp_path):
    def run(*flags):
        call_command("import", path, "--user", "Carla", *flags, stdout=(out := StringIO()))
        return out.getvalue()

    (path := tmp_path / "a.csv").write_text(WARDS)
    with pytest.raises(CommandError, match='Row 14: there is no ward "rehab"'):
        run()
    assert "would be added: 3" in run("--ignore-wards", "--dry-run")
    assert not Test.objects.exists()
    assert "added: 3. Already stored: 0" in run("--ignore-wards")
    assert "added: 0. Already stored: 3" in run("--ignore-wards")
