import threading

import pytest
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.test import Client

from neglectweb.accounts.models import User
from neglectweb.administration import writes
from neglectweb.common.models import SiteSettings
from neglectweb.patients.models import Ward
from tests import clinic
from tests.signing_in import NEW_PASSWORD, gets_in, give_phone, sign_in, trail


def address(user, step=""):
    return f"/administration/users/{user.id}/{step and step + '/'}"


def as_shown(office, user):
    form = office.get(address(user)).context["form"]
    return {field.name: field.value() for field in form if field.value()}


def test_a_new_user_gets_in_by_a_link_that_works_once(office, client, ward):
    fields = {"name": "Ben Ng", "username": "Ben", "role": "reader", "wards": [ward.id]}
    link = office.post("/administration/users/add/", fields).context["link"]
    client.post(link, NEW_PASSWORD)
    assert "Stroke unit" in client.get("/account/").text
    assert "<td>Stroke unit</td>" in office.get("/administration/").text
    assert Client().get(link).status_code == 404
    assert trail()[:2] == ["Amal: Added ben as read-only staff", "Amal: Added ben to Stroke unit"]
    again = office.post("/administration/users/add/", fields | {"username": "BEN"})
    assert list(again.context["form"].errors) == ["username"]


def test_with_a_provider_an_address_is_the_invitation(office, settings):
    settings.OIDC_PROVIDER = "the hospital"
    fields = {"name": "Ben", "username": "ben", "role": "clinician", "email": "Ben@H.example"}
    assert office.post("/administration/users/add/", fields).status_code == 302
    ben = User.objects.get(email="ben@h.example")
    assert not ben.links.exists()
    again = office.post("/administration/users/add/", fields | {"username": "benny"})
    assert list(again.context["form"].errors) == ["email"]
    ben.socialaccount_set.create(provider="hospital", uid="7")
    office.post(address(ben), as_shown(office, ben) | {"email": "ng@h.example"})
    assert not ben.socialaccount_set.exists()


def test_changes_to_a_role_or_a_ward_apply_to_the_next_page(office, signed_in, clinician, patient):
    office.post(address(clinician), as_shown(office, clinician) | {"role": "reader"})
    assert signed_in.get("/patients/add/").status_code == 403
    assert signed_in.get(patient.get_absolute_url()).status_code == 200
    office.post(address(clinician), as_shown(office, clinician) | {"wards": [], "may_export": "on"})
    assert signed_in.get(patient.get_absolute_url()).status_code == 404
    assert trail(actor="Amal") == [
        "Amal: Changed carla, role: reader",
        "Amal: Changed carla, may export records: yes",
        "Amal: Took carla off Stroke unit",
    ]


def test_an_old_form_does_not_give_back_a_ward(office, clinician):
    old = as_shown(office, clinician)
    clinician.wards.clear()
    assert "changed while you were editing" in office.post(address(clinician), old).text
    assert not clinician.wards.exists()


def test_no_change_without_its_audit_entry(office, clinician, monkeypatch):
    monkeypatch.setattr(writes, "record", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        office.post(address(clinician, "remove"))
    assert User.objects.get(pk=clinician.pk).is_active


def test_removal_is_at_once_and_reinstating_revives_no_sign_in(office, signed_in, clinician):
    unused = Client()
    unused.force_login(clinician)
    office.post(address(clinician, "remove"))
    assert not gets_in(signed_in)
    office.post(address(clinician, "reinstate"))
    assert not gets_in(unused)
    assert sign_in(unused).url == "/"


def test_a_password_reset_ends_the_old_password_and_older_links(office, signed_in, clinician):
    older, link = (office.post(address(clinician, "reset-password")).context["link"] for _ in "12")
    assert not gets_in(signed_in)
    assert sign_in(signed_in).status_code == 200
    assert signed_in.get(older).status_code == 404
    assert signed_in.post(link, NEW_PASSWORD).url == "/"


def test_a_second_factor_reset_lifts_its_lock_out(office, client, clinician):
    give_phone(clinician)
    sign_in(client)
    for _ in range(5):
        client.post("/sign-in/code/", {"code": "000000"})
    office.post(address(clinician, "reset-second-factor"))
    fresh = Client()
    assert sign_in(fresh).url == "/"
    fresh.get("/account/second-factor/")
    assert "code is wrong" in fresh.post("/account/second-factor/", {"code": "000000"}).text


def test_the_last_administrator_stays(office, administrator):
    step_down = as_shown(office, administrator) | {"role": "clinician"}
    assert "someone else an administrator" in office.post(address(administrator), step_down).text
    for step in ("remove", "reset-password"):
        assert "Another administrator" in office.post(address(administrator, step)).text
    clinic.make_user("bea", role="administrator")
    assert office.post(address(administrator), step_down).url == "/"


def test_two_administrators_cannot_remove_each_other(transactional_db):
    pair = [clinic.make_user(name, role="administrator") for name in ("amal", "bea")]
    together, refused = threading.Barrier(2), []

    def remove(actor, other):
        together.wait()
        try:
            writes.remove_user(actor, other.id)
        except PermissionDenied:
            refused.append(actor)
        connection.close()

    threads = [threading.Thread(target=remove, args=users) for users in (pair, pair[::-1])]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (User.objects.administrators().count(), len(refused)) == (1, 1)


def test_wards_are_added_joined_renamed_and_closed(office, administrator):
    add = "/administration/wards/add/"
    assert office.get(add).context["form"]["join"].value()
    office.post(add, {"name": "Ward  7", "join": "on"})
    assert "already a ward" in office.post(add, {"name": "ward 7"}).text
    ward = administrator.wards.get()
    office.post(f"/administration/wards/{ward.id}/", {"name": "Oak"})
    assert list(Ward.objects.values_list("name", "is_open")) == [("Oak", False)]
    assert trail()[-1] == "Amal: Changed the ward Ward 7, name: Oak, takes new patients: no"


def test_settings_are_saved_and_audited(office):
    office.post("/administration/settings/", {"hospital": "", "alpha": 0.02, "retest_days": 7})
    assert SiteSettings.load().alpha == 0.02
    assert "Earlier results keep the level" in office.get("/administration/settings/").text
    assert trail() == ["Amal: Changed the settings, significance level: 0.02"]
