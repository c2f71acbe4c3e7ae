import io
import json
from dataclasses import replace

import pytest
from django.core.management import CommandError, call_command

import scoring
from neglectweb.assessments import writes
from neglectweb.assessments.models import Revision, Status, Step, Test
from neglectweb.assessments.revisions import reinstate, strike_out
from neglectweb.audit.models import Entry
from neglectweb.common.models import SiteSettings
from neglectweb.keeping import rescoring
from neglectweb.responses import HitResponses
from tests import clinic
from tests.keeping.hospital import run

# The leftmost of 60 targets is the only miss: p = 2/60, between the two significance levels.
BORDERLINE = HitResponses(x=tuple(map(float, range(60))), hit=(False,) + (True,) * 59)


def now(test):
    return Test.objects.get(pk=test.pk).current


def test_a_new_significance_level_moves_the_borderline_verdict(clinician, patient, monkeypatch):
    monkeypatch.setattr(rescoring, "BATCH", 2)
    borderline, struck = (clinic.make_test(clinician, patient, BORDERLINE) for _ in range(2))
    strike_out(clinician, struck.id, "Wrong sheet", 1)
    clinic.make_test(clinician, patient)
    clinic.make_test(clinician, patient, clinic.bisection())
    clinic.make_test(clinician, patient, not_testable="Asleep")
    assert run("rescore") == "Checked 4 tests: 0 revisions added, 0 verdicts moved.\n"

    SiteSettings(alpha=0.02).save()
    assert "1 verdict moved" in run("rescore", "--dry-run")
    assert not Revision.objects.filter(step=Step.RESCORED).exists()
    assert run("rescore").splitlines() == [
        f"/tests/{borderline.id}/  Mild left neglect -> No neglect shown",
        "Checked 4 tests: 4 revisions added, 1 verdict moved.",
    ]
    verdicts = borderline.revisions.order_by("number").values_list("verdict", flat=True)
    assert list(verdicts) == ["left_neglect", "no_bias_shown"]
    assert now(borderline).responses == BORDERLINE
    assert Entry.objects.filter(what="Revised a test: rescored", patient_id=patient.id).count() == 4
    assert "0 revisions added" in run("rescore")
    assert now(struck).status == Status.STRUCK_OUT
    reinstate(clinician, struck.id, "Right sheet", 3)
    assert now(struck).verdict == "no_bias_shown"


def test_a_new_scorer_version_is_recorded(clinician, patient, monkeypatch):
    test = clinic.make_test(clinician, patient, clinic.bisection(), medium="screen")
    monkeypatch.setattr(scoring, "VERSION", "next")
    assert "1 revision added, 0 verdicts moved" in run("rescore")
    assert (now(test).scorer_version, now(test).result) == ("next", test.current.result)


@pytest.mark.parametrize(("factor", "added"), [(1 + 1e-12, 0), (1.01, 1)])
def test_a_changed_result_counts_but_rounding_does_not(clinician, patient, factor, added):
    test = clinic.make_test(clinician, patient, clinic.bisection())
    result = json.loads(test.current.result_json)
    result["ewb"] *= factor
    writes.add_revision(None, test, Step.RESCORED, "Elsewhere", result_json=json.dumps(result))
    assert f": {added} revision" in run("rescore")


def test_a_correction_made_meanwhile_is_not_undone(clinician, patient, monkeypatch):
    test = clinic.make_test(clinician, patient)
    corrected = writes.Entry("cancellation", clinic.hits(-4))

    def score_while_someone_corrects(entry):
        writes.correct_test(clinician, test.id, corrected, "Mirrored", 1)
        return writes.content(entry)

    monkeypatch.setattr(scoring, "VERSION", "next")
    monkeypatch.setattr(rescoring, "content", score_while_someone_corrects)
    run("rescore")
    assert (now(test).verdict, now(test).number) == ("right_neglect", 2)


def test_a_refused_test_is_named_and_the_rest_go_on(clinician, patient, monkeypatch):
    refused, other = (clinic.make_test(clinician, patient) for _ in range(2))
    too_few = replace(BORDERLINE, x=(), hit=())
    writes.add_revision(
        None, refused, Step.CORRECTED, "Old", responses_json=json.dumps(vars(too_few))
    )
    monkeypatch.setattr(scoring, "VERSION", "next")
    output = io.StringIO()
    with pytest.raises(CommandError, match="refused 1 test"):
        call_command("rescore", stdout=output)
    assert f"{refused.id}/  Not scored" in output.getvalue()
    assert (now(refused).number, now(other).scorer_version) == (2, "next")
