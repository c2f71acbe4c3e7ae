import pytest
from django.test import Client

from tests.signing_in import code, gets_in, give_phone, sign_in, trail

SET_UP, CODE = "/account/second-factor/", "/sign-in/code/"


@pytest.fixture(autouse=True)
def _required(settings):
    settings.SECOND_FACTOR = "everyone"


def test_nothing_opens_until_a_second_factor_is_set_up(client, patient):
    other = Client()
    sign_in(other)
    sign_in(client)
    assert client.get(patient.get_absolute_url()).url == SET_UP
    key = client.get(SET_UP).context["form"].secret
    assert client.post(SET_UP, {"code": code(key, 9)}).context["form"].errors
    assert not gets_in(client)
    client.post(SET_UP, {"code": code(key)})
    assert client.get(patient.get_absolute_url()).status_code == 200
    assert "Carla: Set up a second factor" in trail()
    assert other.get(SET_UP).url.startswith("/sign-in/")  # it had given only the password


def test_a_code_is_asked_for_and_works_once(client, clinician):
    give_phone(clinician)
    used, other = code(), Client()
    assert sign_in(client).url == CODE
    assert not gets_in(client)
    assert client.post(CODE).url == CODE
    client.post(CODE, {"code": f"{used[:3]} {used[3:]}"})
    assert gets_in(client)
    sign_in(other)
    assert "has been used" in other.post(CODE, {"code": used}).text
    assert trail() == [
        "Carla: Signed in with a password and a code",
        "Carla: Failed to sign in: wrong code",
    ]


def test_wrong_codes_are_limited_even_if_the_password_is_given_again(clinician):
    give_phone(clinician)
    for guess in [*["000000"] * 5, code()]:
        client = Client()
        sign_in(client)
        page = client.post(CODE, {"code": guess})
    assert "too many wrong tries" in page.text
    assert trail()[-1] == "Carla: Failed to sign in: too many tries"


def test_cancel_frees_the_device_for_someone_else(client, clinician):
    give_phone(clinician)
    sign_in(client)
    client.post("/sign-out/")
    assert client.get("/sign-in/").status_code == 200
    assert client.post(CODE, {"code": code()}).url == "/sign-in/"


def test_moving_to_another_phone_takes_a_code_from_the_old_one(client, clinician):
    give_phone(clinician)
    client.force_login(clinician)
    assert client.get(SET_UP).url == "/account/"
    client.post(SET_UP + "remove/", {"code": code(steps_ahead=9)})
    assert gets_in(client)
    client.post(SET_UP + "remove/", {"code": code()})
    assert client.get("/account/").url == SET_UP
