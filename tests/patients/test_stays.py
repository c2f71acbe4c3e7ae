import contextlib
import random
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime
from itertools import pairwise

import pytest
from django.core.exceptions import ValidationError
from django.db import connection
from django.utils import timezone

from neglectweb.patients import stays
from neglectweb.patients.models import Patient
from neglectweb.patients.stays import Move
from tests import clinic
from tests.clinic import days_ago


def history(patient):
    return [str(move.ward) for move in stays.moves(Patient.objects.get(pk=patient.pk).stay_list)]


def test_discharge_and_readmission(clinician, ward, patient):
    stays.discharge(clinician, patient.id, days_ago(20))
    stays.admit(clinician, patient.id, ward, days_ago(10))
    patient = Patient.objects.get()
    assert [patient.ward_at(days_ago(d)) for d in (31, 25, 15, 5)] == [None, ward, None, ward]


def test_a_backdated_transfer_corrects_the_ward_of_earlier_sessions(clinician, patient):
    test = clinic.make_test(clinician, patient, ago=5)
    stays.transfer(clinician, patient.id, clinic.make_ward("Rehab"), days_ago(8))
    assert Patient.objects.get().ward_at(test.session.time).name == "Rehab"


def test_impossible_moves_are_refused(clinician, ward, patient):
    with pytest.raises(ValidationError, match="already on"):
        stays.transfer(clinician, patient.id, ward, days_ago(1))
    with pytest.raises(ValidationError, match="already on"):
        stays.admit(clinician, patient.id, clinic.make_ward("Rehab"), days_ago(1))
    with pytest.raises(ValidationError, match="before the patient's last move"):
        stays.discharge(clinician, patient.id, days_ago(31))
    assert history(patient) == ["Stroke unit"]


def test_a_missed_move_is_put_in_its_place(signed_in, clinician, patient):
    stays.transfer(clinician, patient.id, clinic.make_ward("Rehab"), timezone.now())
    address = f"/patients/{patient.id}/stays/"
    form = signed_in.get(address).context["form"]
    data = {f.name: f.field.widget.format_value(f.value()) or "" for f in form}
    data |= {"ward_2": clinic.make_ward("Intensive care").pk, "reason": "Missed at the time"}
    assert "Enter the date and time" in signed_in.post(address, data).text
    data["time_2"] = f"{timezone.localtime(days_ago(9)):%Y-%m-%dT%H:%M}"
    assert signed_in.post(address, data).status_code == 302
    assert history(patient) == ["Stroke unit", "Intensive care", "Rehab"]
    assert "Stroke unit" in patient.amendments.get().detail
    assert "Someone else has just changed" in signed_in.post(address, data).text


@pytest.mark.parametrize("wards", [[], [None], ["A", "A"], ["A", None, None]])
def test_a_corrected_history_must_make_sense(clinician, patient, wards):
    moves = [Move(days_ago(9 - i), w and clinic.make_ward(w)) for i, w in enumerate(wards)]
    with pytest.raises(ValidationError):
        stays.correct_stays(clinician, patient.id, moves, "Typo", patient.version)


@pytest.mark.django_db(transaction=True)
def test_stays_never_overlap_under_concurrent_edits(clinician, ward, patient):
    wards = [ward, clinic.make_ward("B"), clinic.make_ward("C")]

    def edit(seed):
        rng, done = random.Random(seed), 0
        for day in range(25, 5, -1):
            step = rng.choice([stays.transfer, stays.transfer, stays.admit, stays.discharge])
            where = () if step is stays.discharge else (rng.choice(wards),)
            with contextlib.suppress(ValidationError):
                step(clinician, patient.id, *where, days_ago(day + rng.random()))
                done += 1
        connection.close()
        return done

    with ThreadPoolExecutor(4) as pool:
        accepted = sum(pool.map(edit, range(4)))
    patient = Patient.objects.get()
    assert patient.version == 1 + accepted > 5
    assert all(a.end is not None and a.end <= b.start for a, b in pairwise(patient.stay_list))


def test_a_move_in_the_hour_that_the_clocks_repeat_does_not_block_a_correction(
    signed_in, ward, patient, settings
):
    settings.TIME_ZONE = "Europe/London"
    patient.stays.update(start=(start := datetime(2025, 10, 26, 1, 30, 20, tzinfo=UTC)))
    data = {"ward_0": ward.id, "time_0": "2025-10-26T01:30", "version": 1, "reason": "Missed"}
    data |= {"ward_1": "discharged", "time_1": "2025-11-02T10:00"}
    assert signed_in.post(f"/patients/{patient.id}/stays/", data).status_code == 302
    assert patient.stays.get().start == start


def test_a_transfer_offers_only_other_wards(signed_in, patient):
    other = clinic.make_ward("Rehabilitation")
    page = signed_in.get(f"/patients/{patient.id}/transfer/")
    assert list(page.context["form"].fields["ward"].queryset) == [other]
