import json
from datetime import date, timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from plotly.graph_objects import Figure

from neglectweb.assessments.models import Session
from neglectweb.patients import stays
from neglectweb.trends import board
from neglectweb.trends.record import Record
from neglectweb.trends.summary import summarise
from tests import clinic
from tests.clinic import days_ago, hits


def tested(user, *history, **details):
    """A patient with a test for each (days ago, missed columns or responses or a reason)."""
    patient = clinic.make_patient(user, **details)
    for ago, what in history:
        if isinstance(what, str):
            clinic.make_test(user, patient, ago=ago, not_testable=what)
        else:
            clinic.make_test(user, patient, hits(what) if isinstance(what, int) else what, ago=ago)
    return patient


tested.__test__ = False


def changes(patient):
    return [[(s.name, s.change.headline) for s in one.changes] for one in Record(patient).latest]


def test_change_is_given_since_the_previous_and_the_first_test(clinician):
    patient = tested(clinician, (3, 3), (20, 9), (10, 3), (5, "Drowsy"), (4, 12))
    assert changes(patient) == [
        [("previous comparable", "No change shown"), ("first comparable", "Improved")]
    ]


def test_unlike_tasks_are_never_compared(clinician):
    patient = tested(clinician, (9, 8), (5, clinic.bisection()))
    clinic.make_test(clinician, patient, hits(0), task="auditory")
    assert changes(patient) == [[], [], []]


def test_a_change_of_medium_or_conditions_is_marked(clinician, patient):
    for ago, medium, cueing in ((5, "paper", "none"), (1, "screen", "given")):
        session = Session(time=days_ago(ago), cueing=cueing)
        clinic.make_test(clinician, patient, session=session, medium=medium)
    notes = " ".join(Record(patient).latest[0].changes[0].change.cautions)
    assert "Paper, then screen" in notes
    assert "Cueing: none, then cues given" in notes


def test_a_clear_sheet_does_not_hide_neglect_on_another(signed_in, clinician, ward, patient):
    session = clinic.make_test(clinician, patient, hits(5), label="Letters").session
    clinic.make_test(clinician, patient, hits(0), session=session, label="Lines")
    assert board.rows(clinician, ward)[0].lines[0].finding.tone == "neglect"
    page = signed_in.get(session.get_absolute_url()).text
    assert "disagree: moderate left neglect on Letters; no neglect shown on Lines" in page


def test_not_testable_is_a_gap_with_its_reason(clinician):
    patient = tested(clinician, (9, 6), (5, "Too drowsy"), (1, 3), onset_date=days_ago(12).date())
    figure = Record(patient).trend(since_onset=True).figure
    Figure(figure)
    line = figure["data"][0]
    assert [int(day) for day in line["x"]] == pytest.approx([3, 7, 11], abs=1)
    assert [y is None for y in line["y"]] == [False, True, False]
    assert "Too drowsy" in json.dumps(figure["layout"]["annotations"])


def test_users_words_stay_text_in_pages_and_charts(signed_in, clinician):
    bold = "<b>x</b>"
    clinician.wards.add(ward := clinic.make_ward(bold))
    patient = tested(clinician, (9, bold), ward=ward, given_name=bold, record_number=bold)
    for ago in (5, 1):
        test = clinic.make_test(clinician, patient, ago=ago, label=bold)
    home = patient.get_absolute_url()
    signed_in.post(f"{home}report/", {"text": f"</textarea>{bold}"})
    assert bold not in json.dumps(Record(patient).trend().figure)
    pages = (test.get_absolute_url(), test.session.get_absolute_url(), f"/wards/{ward.id}/")
    for address in (home, f"{home}report/", f"{home}compare/", *pages):
        page = signed_in.get(address).text
        assert bold not in page
        assert "&lt;b&gt;x" in page


def test_the_board_flags_sorts_and_filters(signed_in, clinician, outsider):
    tested(clinician, (2, 4), family_name="Ash")
    tested(clinician, (7, 0), family_name="Due")
    tested(clinician, (1, "Drowsy"), family_name="Never")
    tested(clinician, (5, 5), (1, -5), family_name="Switch")
    tested(clinician, (5, -1), (1, -9), family_name="Worse")
    stays.discharge(clinician, tested(clinician, family_name="Gone").id, days_ago(1))
    tested(outsider, family_name="Elsewhere")

    def listed(query):
        return [(r.patient.family_name, *r.flags) for r in signed_in.get(query).context["rows"]]

    flagged = [("Worse", "worsened"), ("Switch", "switched"), ("Never", "never"), ("Due", "due")]
    assert listed("/") == [*flagged, ("Ash",)]
    assert [row[0] for row in listed("/?show=neglect&order=severity")] == ["Worse", "Switch", "Ash"]
    assert [row[0] for row in listed("/?order=tested")][:3] == ["Never", "Due", "Ash"]


def test_a_readmitted_patient_is_on_the_board_once(clinician, ward, patient):
    stays.discharge(clinician, patient.id, days_ago(9))
    stays.admit(clinician, patient.id, ward, days_ago(2))
    assert [row.patient for row in board.rows(clinician, ward)] == [patient]


def queries(client, address):
    client.get(address)
    with CaptureQueriesContext(connection) as made:
        assert client.get(address).status_code == 200
    return len(made)


def test_a_patient_with_200_tests_takes_no_more_queries_than_one_with_4(signed_in, clinician):
    small, large = (tested(clinician, *((i / 10, i % 9) for i in range(n))) for n in (4, 200))
    for page in ("", "?all", "report/", "compare/"):
        counts = [queries(signed_in, p.get_absolute_url() + page) for p in (small, large)]
        assert counts[0] == counts[1]


def test_a_board_of_60_takes_no_more_queries_than_one_of_2(signed_in, clinician):
    counts = []
    for added in (2, 58):
        for _ in range(added):
            tested(clinician, (5, 6), (1, 3))
        counts.append(queries(signed_in, "/"))
    assert counts[0] == counts[1]


def test_the_ward_summary(signed_in, clinician, ward):
    leavers = [
        tested(clinician, (29, 8), (12, 1)),  # improved
        tested(clinician, (28, 4), (12, 4), (2, 0)),  # the last test is after discharge
        tested(clinician, (26, 4)),  # never retested
        tested(clinician, (24, 0), (12, 6)),  # no neglect at first
    ]
    for patient in leavers:
        stays.discharge(clinician, patient.id, days_ago(10))
    tested(clinician, (20, "Drowsy"))
    tested(clinician)
    tested(clinician, (40, 5), admitted=50)
    today = timezone.localdate()
    summary = summarise(clinician, ward, today - timedelta(35), today)
    assert (summary.admitted, summary.screened, summary.not_testable) == (6, 4, 1)
    assert summary.days_to_first_test == pytest.approx(3, abs=0.01)
    assert (summary.with_neglect, summary.judged) == (3, 4)
    assert summary.changes == {"improved": 1, "no_change_shown": 1, "not_comparable": 1}
    backwards = {"first": today, "last": date(2020, 1, 1)}
    assert "on or after" in signed_in.get(f"/wards/{ward.id}/summary/", backwards).text


def test_sessions_are_compared_in_order_of_time_whichever_is_chosen_first(signed_in, clinician):
    patient = tested(clinician, (9, 8), (1, 2))
    early, late = patient.sessions.order_by("time")
    page = signed_in.get(f"/patients/{patient.id}/compare/", {"before": late.id, "after": early.id})
    assert page.context["tasks"][0]["change"].headline == "Improved"
    Figure(page.context["tasks"][0]["chart"].figure)
    foreign = tested(clinician, (3, 1)).sessions.get()
    assert (
        "tasks"
        not in signed_in.get(f"/patients/{patient.id}/compare/", {"after": foreign.id}).context
    )
