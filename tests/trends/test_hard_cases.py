"""Courses that a plain reading of the last two scores would get wrong."""

from datetime import datetime, timedelta

from django.utils import timezone

from neglectweb.charts.trend import Mark, Panel, trend
from neglectweb.patients import stays
from neglectweb.trends import board
from neglectweb.trends.record import Record
from neglectweb.trends.summary import summarise
from tests import clinic
from tests.clinic import days_ago, hits
from tests.findings.test_findings import overlooks_gaps_on
from tests.findings.test_misleading import centred
from tests.trends.test_trends import changes, tested

MINUTE = 1 / 1440


def summary(user, ward):
    return summarise(user, ward, timezone.localdate() - timedelta(35), timezone.localdate())


def panels(patient):
    return list(dict.fromkeys(row[1] for row in Record(patient).trend().rows))


def test_an_easier_sheet_minutes_later_is_no_recovery(clinician, ward, patient):
    clinic.make_test(clinician, patient, hits(6), ago=1, label="Letters")
    clinic.make_test(clinician, patient, hits(0), ago=1 - 4 * MINUTE, label="Lines")
    (row,) = board.rows(clinician, ward)
    assert (row.lines[0].finding.headline, row.not_testable) == ("Severe left neglect", False)
    (latest,) = Record(patient).latest
    assert (latest.changes, latest.tried_since, len(latest.alongside)) == ([], None, 1)


def test_the_same_sheet_within_the_hour_is_a_retest(clinician):
    patient = tested(clinician, (1, 8), (1 - 30 * MINUTE, 1))
    assert changes(patient) == [[("previous", "Improved")]]


def test_the_summary_counts_neglect_on_a_second_test_entered_by_itself(clinician, ward):
    tested(clinician, (1, 0), (1 - 9 * MINUTE, clinic.bisection()))
    assert summary(clinician, ward).with_neglect == 1


def test_finding_nothing_is_flagged_and_finding_some_again_is_said(clinician, ward):
    tested(clinician, (5, 8), (1, 12))
    assert board.rows(clinician, ward)[0].flags == ["nothing"]
    (since,) = Record(tested(clinician, (5, 12), (1, 8))).latest[0].changes
    assert "0 of 60 targets then, and 20 of 60 now" in since.change.sentence


def test_neglect_within_objects_counts_on_every_page(signed_in, clinician, ward, patient):
    session = clinic.make_test(clinician, patient, hits(0), ago=5, label="Letters").session
    clinic.make_test(clinician, patient, overlooks_gaps_on("left"), session=session, label="Gaps")
    assert board.rows(clinician, ward)[0].lines[0].finding.headline.endswith("within objects")
    assert "left neglect within objects on Gaps" in signed_in.get(session.get_absolute_url()).text
    assert panels(patient) == ["Cancellation: severity", "Cancellation: within objects"]
    clinic.make_test(clinician, patient, hits(0), ago=3, label="Gaps")
    stays.discharge(clinician, patient.id, days_ago(2))
    assert summary(clinician, ward).changes == {"not_comparable": 1}


def test_a_switch_of_side_is_not_counted_as_an_improvement(clinician, ward):
    patient = tested(clinician, (9, 9), (5, -2))
    stays.discharge(clinician, patient.id, days_ago(2))
    assert [row for row in summary(clinician, ward).change_rows() if row[1]] == [
        ("Changed side", 1)
    ]


def test_the_board_dates_a_finding_that_is_older_than_the_last_test(clinician, ward):
    tested(clinician, (0, 0), (20, clinic.bisection()))
    (row,) = board.rows(clinician, ward)
    assert (row.last_tested, row.lines[0].when) == ("Today", "")
    assert row.lines[1].when.endswith("days ago")


def test_not_testable_is_a_gap_among_centred_lines(clinician):
    patient = tested(clinician, (9, centred(30)), (1, centred(5)))
    clinic.make_test(clinician, patient, ago=5, task="bisection", not_testable="Declined")
    assert panels(patient) == ["Line bisection: mean error (mm)"]
    assert [row[3] for row in Record(patient).trend().rows] == ["30.00", "–", "5.00"]


def test_the_report_gives_its_room_to_tests_that_were_done(signed_in, clinician):
    patient = tested(clinician, (9, 5), (8, clinic.bisection()))
    clinic.make_test(clinician, patient, task="auditory", not_testable="Deaf")
    page = signed_in.get(f"{patient.get_absolute_url()}report/")
    assert len(page.context["pictures"]) == 2
    assert "not testable</strong> (Deaf)" in page.text


def test_two_sessions_of_one_minute_can_be_told_apart(signed_in, clinician, patient):
    first = clinic.make_test(clinician, patient, label="Letters").session
    clinic.make_test(clinician, patient, session=clinic.Session(time=first.time), label="Stars")
    page = signed_in.get(f"{patient.get_absolute_url()}compare/").text
    assert ": Letters</option>" in page
    assert ": Stars</option>" in page


def test_the_sessions_first_compared_have_a_task_in_common(signed_in, clinician):
    patient = tested(clinician, (9, 8), (2, 2), (1, clinic.bisection()))
    page = signed_in.get(f"{patient.get_absolute_url()}compare/")
    assert page.context["tasks"][0]["change"].headline == "Improved"


def test_the_summary_speaks_of_no_patients_with_neglect_when_there_are_none(
    signed_in, clinician, ward
):
    clinic.make_test(clinician, clinic.make_patient(clinician, admitted=3), hits(0))
    assert "showed neglect at first" in signed_in.get(f"/wards/{ward.id}/summary/").text


def test_there_is_no_trend_without_a_score(clinician):
    assert Record(tested(clinician, (3, "Drowsy"), (1, 12))).trend() is None


def test_the_trends_labels_keep_to_their_side_of_zero_and_off_each_other(clinician):
    patient = tested(clinician, (9, 6), (2, "Drowsy"), (1.9, "Declined"))
    notes = {n["text"]: n for n in Record(patient).trend().figure["layout"]["annotations"]}
    sides = [notes[f"{side}<br>neglect"] for side in ("Left", "Right")]
    assert [(n["yref"], n["y"], n["yanchor"]) for n in sides] == [
        ("y", 0, "bottom"),
        ("y", 0, "top"),
    ]
    assert [words for words in notes if "testable" in words] == ["Not testable<br>Declined"]


def test_ward_bands_leave_the_gaps_between_panels_clear_for_the_titles(clinician, patient):
    for responses in (clinic.hits(6), clinic.bisection(0.4)):
        clinic.make_test(clinician, patient, responses)
    layout = Record(patient).trend().figure["layout"]
    strip, *pieces = layout["shapes"]
    assert (strip["yanchor"], strip["y0"]) == (1, 0)  # above the top panel
    assert [piece["yref"] for piece in pieces] == ["y domain", "y2 domain"]
    assert layout["yaxis2"]["domain"][1] < layout["yaxis"]["domain"][0]


def test_noise_to_the_right_does_not_turn_the_axis_to_right_neglect():
    def axis_for(value):
        mark = Mark(datetime.fromisoformat("2026-08-06"), "Gaps", "/", "", value)
        return trend("", "", [Panel("", [mark], 0.8)], []).figure["layout"]["yaxis"]["range"]

    assert axis_for(-0.05) == axis_for(0.05) != axis_for(-0.5)


def test_two_comments_cannot_cross_unseen(signed_in, patient):
    address = f"{patient.get_absolute_url()}report/"
    for _ in range(2):  # the second is a double tap
        assert signed_in.post(address, {"text": "Cue to the left"}).status_code == 302
    page = signed_in.post(address, {"text": "Needs glasses"})
    for words in ("while you had this open", "Cue to the left", "Needs glasses"):
        assert words in page.text
    signed_in.post(address, page.context["form"].data)
    assert patient.comments.first().text == "Needs glasses"
