import pytest
from django.contrib.auth import authenticate
from django.core.exceptions import ValidationError

from neglectweb.accounts.models import User
from neglectweb.demo.site import fill, prepare
from neglectweb.patients.models import Patient
from neglectweb.trends.record import Record


def test_the_demo_tells_its_stories_under_a_fresh_password(db):
    (name, first), (_, second) = prepare(), prepare()
    assert not User.objects.get().check_password(first)
    assert authenticate(username=name, password=second)
    assert not Patient.objects.filter(simulated=False).exists()

    def cancellation(name):
        patient = Patient.objects.filter(family_name=name).order_by("record_number").first()
        return Record(patient).latest[0]

    assert cancellation("Recovering").changes[-1].change.headline == "Improved"
    assert cancellation("Worsening").changes[0].change.headline == "Worsened"
    assert cancellation("Right-sided").test.current.verdict == "right_neglect"
    inattentive = cancellation("Inattentive").test.current.result.horizontal
    assert (inattentive.verdict, inattentive.cautions) == ("no_bias_shown", ("low_hit_rate",))


def test_simulated_patients_never_join_real_ones(patient):
    with pytest.raises(ValidationError, match="empty site only"):
        fill(5)
    assert Patient.objects.count() == 1
