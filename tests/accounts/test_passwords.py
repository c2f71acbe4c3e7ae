import time

import pytest
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from neglectweb.accounts import adapters, links
from neglectweb.accounts.management.commands import changepassword
from neglectweb.accounts.models import Link, User
from tests.clinic import PASSWORD
from tests.signing_in import NEW_PASSWORD, code, gets_in, give_phone, sign_in, trail

FIRST = {"name": "Amal Haddad", "username": "Amal"} | NEW_PASSWORD


def test_signing_in_and_out_is_audited(client, clinician):
    assert sign_in(client, " Carla ").url == "/"
    assert gets_in(client)
    client.get("/sign-out/")
    assert gets_in(client)
    client.post("/sign-out/")
    assert not gets_in(client)
    assert trail() == ["Carla: Signed in with a password", "Carla: Signed out"]


def test_no_sign_in_without_its_audit_entry(clinician, monkeypatch):
    monkeypatch.setattr(adapters, "record", lambda *_: 1 / 0)
    client = Client(raise_request_exception=False)
    assert sign_in(client).status_code == 500
    assert not gets_in(client)
    assert User.objects.get().last_login is None


@pytest.mark.parametrize(("asked", "reached"), [("/account/", "/account/"), ("//x.example/", "/")])
def test_sign_in_leads_on_within_the_site_only(client, clinician, asked, reached):
    assert sign_in(client, query_params={"next": asked}).url == reached


def test_failures_look_alike_and_an_unknown_name_is_not_recorded(client, clinician):
    wrong, unknown = sign_in(client, password="no"), sign_in(client, "my secret words")
    assert wrong.context["form"].errors == unknown.context["form"].errors != {}
    assert trail() == [
        "Carla: Failed to sign in: wrong password",
        "unknown user: Failed to sign in: no such username",
    ]


def test_wrong_tries_lock_the_account_and_not_the_ward(client, clinician, outsider, monkeypatch):
    for number in range(5):
        sign_in(Client(REMOTE_ADDR=f"127.0.0.{number + 2}"), "CARLA", "no")
    assert "too many wrong tries" in sign_in(client).text
    assert trail()[-1] == "Carla: Failed to sign in: too many tries"
    for _ in range(35):
        sign_in(client, "someone", "no")
    assert sign_in(Client(), "otto").status_code == 302
    later = time.time() + 601
    monkeypatch.setattr(time, "time", lambda: later)
    assert sign_in(client).status_code == 302


def test_a_removed_user_cannot_sign_in(client, clinician):
    User.objects.update(is_active=False)
    assert "has been removed" in sign_in(client, follow=True).text
    assert trail() == ["Carla: Failed to sign in: access removed"]


def test_a_new_password_needs_the_old_one_and_signs_other_devices_out(signed_in, clinician):
    other = Client()
    sign_in(other)
    refused = signed_in.post("/account/password/", {"current_password": "no"} | NEW_PASSWORD)
    assert list(refused.context["form"].errors) == ["current_password"]
    assert gets_in(other)
    signed_in.post("/account/password/", {"current_password": PASSWORD} | NEW_PASSWORD)
    assert gets_in(signed_in)
    assert not gets_in(other)
    assert trail()[-1] == "Carla: Changed their password"
    assert sign_in(other, password=NEW_PASSWORD["password1"]).status_code == 302


def test_the_first_link_makes_one_administrator_and_ends_the_others(client):
    first, second = links.for_first_administrator(), links.for_first_administrator()
    assert "no users yet" in client.get("/sign-in/").text
    assert not any(link.digest in first for link in Link.objects.all())
    assert client.post(first, FIRST).url == "/administration/"
    assert "Start by adding a ward" in client.get("/administration/").text
    for link in (first, second):
        assert Client().post(link, FIRST | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "role")) == [("amal", "administrator")]
    assert links.for_first_administrator() is None


@pytest.mark.parametrize(
    ("password", "again"),
    [("short one", None), ("password1234", None), ("904417265530", None), ("walnut ferry 1", "2")],
)
def test_a_weak_or_mistyped_password_does_not_spend_the_link(client, password, again):
    link = links.for_first_administrator()
    page = client.post(link, FIRST | {"password1": password, "password2": again or password})
    assert list(page.context["form"].errors) == ["password2" if again else "password1"]
    assert client.post(link, FIRST).status_code == 302


def test_a_link_expires(client, clinician):
    link = links.make(clinician)
    Link.objects.update(expires=timezone.now())
    assert "no longer works" in client.post(link, NEW_PASSWORD).text


def test_a_link_replaces_whoever_is_signed_in_and_still_asks_for_the_code(signed_in, outsider):
    give_phone(outsider)
    assert signed_in.post(links.make(outsider), NEW_PASSWORD).url == "/sign-in/code/"
    assert not gets_in(signed_in)
    signed_in.post("/sign-in/code/", {"code": code()})
    assert signed_in.get("/account/").context["user"] == outsider


def test_the_command_lets_a_locked_out_user_back_in(client, clinician, capsys):
    give_phone(clinician)
    for _ in range(5):
        sign_in(client, password="no")
    call_command("reset_sign_in", "Carla")
    link = capsys.readouterr().out.splitlines()[1].removeprefix("http://127.0.0.1:8000")
    client.post(link, NEW_PASSWORD)
    assert gets_in(client)
    assert sign_in(Client(), password=NEW_PASSWORD["password1"]).url == "/"
    assert "command line: Reset the password of carla" in trail()
    with pytest.raises(CommandError, match="No user nobody"):
        call_command("reset_sign_in", "nobody")


def test_createsuperuser_makes_an_administrator(client, monkeypatch):
    monkeypatch.setenv("DJANGO_SUPERUSER_PASSWORD", PASSWORD)
    call_command("createsuperuser", username="Amal", interactive=False, verbosity=0)
    sign_in(client, "amal")
    assert client.get("/administration/").status_code == 200


@pytest.mark.parametrize("variables", [{}, {"DJANGO_SUPERUSER_PASSWORD": "letmein"}])
def test_createsuperuser_refuses_a_weak_password_or_none(monkeypatch, variables):
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    with pytest.raises(CommandError, match="too short"):
        call_command("createsuperuser", username="amal", interactive=False)
    assert links.for_first_administrator()


def test_changepassword_is_audited_and_ends_every_other_way_in(signed_in, clinician, monkeypatch):
    link, new = links.make(clinician), NEW_PASSWORD["password1"]
    typed = iter(["letmein", "letmein", new, new])
    monkeypatch.setattr(changepassword, "getpass", lambda _: next(typed))
    with pytest.raises(CommandError, match="too short"):
        call_command("changepassword", "Carla")
    assert gets_in(signed_in)
    call_command("changepassword", "Carla")
    assert trail(action="change") == ["command line: Set the password of carla"]
    assert not gets_in(signed_in)
    assert Client().get(link).status_code == 404
    assert sign_in(Client(), password=new).url == "/"
