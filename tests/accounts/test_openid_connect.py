"""Against a provider that the test starts on loopback."""

from urllib.parse import parse_qs, urlsplit

import oidc_provider_mock
import pytest
import requests
from django.test import Client

from neglectweb.accounts.models import User
from tests.signing_in import code, gets_in, give_phone, sign_in, trail

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")  # the provider's own
CARLA = {"email": "Carla@Hospital.example", "email_verified": True}


@pytest.fixture(scope="module")
def issuer():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("AUTHLIB_INSECURE_TRANSPORT", "1")
        patch.setenv("no_proxy", "localhost")
        with oidc_provider_mock.run_server_in_thread() as server:
            yield f"http://localhost:{server.server_port}"


@pytest.fixture
def arrive(issuer, settings, clinician, settings_from):
    """Sign in at the provider as `subject`, and return the browser."""
    configured = settings_from(
        NEGLECTWEB_OIDC_ISSUER=issuer,
        NEGLECTWEB_OIDC_CLIENT_ID="neglectweb",
        NEGLECTWEB_OIDC_CLIENT_SECRET="shared with the provider",
    )
    for name in ("OIDC_PROVIDER", "SOCIALACCOUNT_PROVIDERS"):
        setattr(settings, name, configured[name])
    User.objects.update(email="carla@hospital.example")

    def arrive_(subject="7", claims=CARLA, answer=None):
        requests.put(f"{issuer}/users/{subject}", json=claims).raise_for_status()
        client = Client()
        assert "Continue with your hospital account" in client.get("/sign-in/").text
        there = client.post("/sign-in/oidc/?auth_params=prompt%3Dnone", {"next": "/account/"}).url
        asked = parse_qs(urlsplit(there).query)
        assert (asked["prompt"], asked["code_challenge_method"]) == (["login"], ["S256"])
        back = requests.post(there, answer or {"sub": subject}, allow_redirects=False)
        client.led_to = client.get(back.headers["Location"]).url
        return client

    return arrive_


def test_an_invited_user_signs_in_and_again(arrive):
    for _ in range(2):
        client = arrive()
        assert client.led_to == "/account/"
        assert gets_in(client)
    assert trail() == [
        "Carla: Tied their OpenID Connect account to this user",
        *["Carla: Signed in with OpenID Connect"] * 2,
    ]


@pytest.mark.parametrize(
    "claims",
    [
        CARLA | {"email": "stranger@hospital.example"},
        CARLA | {"email_verified": False},
        {"preferred_username": "carla"},
    ],
)
def test_no_one_else_gets_in_or_gets_an_account(arrive, outsider, claims):
    client = arrive(claims=claims)
    assert "has not been invited" in client.get(client.led_to).text
    assert not gets_in(client)
    assert User.objects.count() == 2
    assert "Failed to sign in" in trail()[-1]


def test_a_provider_that_verifies_nothing_can_be_trusted(arrive, settings):
    settings.OIDC_TRUST_EMAIL = True
    assert gets_in(arrive(claims={"email": CARLA["email"]}))


def test_an_address_given_to_someone_else_does_not_let_them_in(arrive):
    assert gets_in(arrive("7"))
    assert not gets_in(arrive("8"))


def test_a_removed_user_stays_out(arrive):
    assert gets_in(arrive())
    User.objects.update(is_active=False)
    assert arrive().led_to == "/sign-in/"
    assert trail()[-1] == "Carla: Failed to sign in: access removed"


def test_the_second_factor_can_be_left_to_the_provider(arrive, settings, client, clinician):
    settings.SECOND_FACTOR = "everyone"
    assert not gets_in(arrive())
    settings.SECOND_FACTOR = "passwords"
    assert gets_in(arrive())
    sign_in(client)
    assert not gets_in(client)
    give_phone(clinician)
    with_phone = arrive()
    assert with_phone.led_to == "/sign-in/code/"
    assert with_phone.post("/sign-in/code/", {"code": code()}).url == "/account/"


def test_a_refusal_or_a_stale_reply_leads_back_with_a_message(arrive, client):
    assert arrive(answer={"action": "deny"}).led_to == "/sign-in/"
    page = client.get("/sign-in/oidc/callback/?code=1&state=2", follow=True)
    assert "did not sign you in" in page.text


def test_a_provider_that_is_down_gives_a_message(arrive, issuer, settings, client):
    provider = settings.SOCIALACCOUNT_PROVIDERS["openid_connect"]["APPS"][0]
    provider["settings"]["server_url"] = f"{issuer}/gone"
    assert "did not sign you in" in client.post("/sign-in/oidc/", follow=True).text
