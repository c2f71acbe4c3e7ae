import os
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.management import call_command
from django.test import Client

from neglectweb.commands import serve
from neglectweb.running import environment
from tests.sites import Site

SECRET = "0123456789abcdef" * 4
HOSPITAL = {"NEGLECTWEB_URL": "https://neglect.example/", "NEGLECTWEB_SECRET_KEY": SECRET}


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"NEGLECTWEB_URL": "http://neglect.example"}, "HTTPS proxy"),
        ({"NEGLECTWEB_URL": "https://example.org/neglect"}, "no path"),
        ({"NEGLECTWEB_SECRET_KEY": ""}, "NEGLECTWEB_SECRET_KEY"),
        ({"NEGLECTWEB_SECRET_KEY": "changeme" * 8}, "NEGLECTWEB_SECRET_KEY"),
        ({"NEGLECTWEB_SECOND_FACTOR": "no"}, "everyone, passwords, optional"),
        ({"NEGLECTWEB_OIDC_ISSUER": "http://id.example"}, "https://(.|\n)*ID(.|\n)*SECRET"),
        ({"NEGLECTWEB_TIME_ZONE": "London"}, "Europe/London"),
        ({"NEGLECTWEB_URL": "https://[neglect"}, "HTTPS proxy"),
        ({"NEGLECTWEB_URL": "https://neglect.example:port"}, "HTTPS proxy"),
        ({"DATABASE_URL": "mysql://db/neglect"}, "postgres://"),
        ({"DATABASE_URL": "postgres://db/"}, "host/name"),
        ({"DATABASE_URL": "postgres://me:ab/cd@db/neglect"}, "%2F"),
        ({"DATABASE_URL_FILE": os.devnull}, "empty file"),
    ],
)
def test_it_refuses_to_start_and_says_why(settings_from, variables, named):
    with pytest.raises(SystemExit, match=named):
        settings_from(**HOSPITAL | variables)


def test_listening_beyond_loopback_needs_an_address_and_a_secret():
    with pytest.raises(SystemExit, match=r"NEGLECTWEB_URL.*\n.*NEGLECTWEB_SECRET_KEY"):
        serve.main(["--host", "0.0.0.0"])


def test_the_demonstration_stays_on_loopback(capsys):
    with pytest.raises(SystemExit):
        serve.main(["--demo", "--host", "0.0.0.0"])
    assert "this machine only" in capsys.readouterr().err


@pytest.mark.parametrize("afar", [{"REMOTE_ADDR": "192.0.2.1"}, {"HTTP_X_FORWARDED_FOR": "x"}])
def test_a_site_without_an_address_turns_a_proxy_away(client, afar):
    page = client.get("/sign-in/", **afar)
    assert page.status_code == 403
    assert "NEGLECTWEB_URL" in page.text


@pytest.mark.django_db
def test_with_an_address_all_is_https_and_check_deploy_is_clean(
    settings, settings_from, tmp_path, monkeypatch
):
    (tmp_path / "secret").write_text(SECRET + "\n")
    from_file = {"NEGLECTWEB_SECRET_KEY": "", "NEGLECTWEB_SECRET_KEY_FILE": tmp_path / "secret"}
    for name, value in settings_from(**HOSPITAL | from_file).items():
        if name.startswith(("SEC", "SITE_", "CSRF_", "SESSION_", "ALLOWED_")):
            setattr(settings, name, value)
    assert (settings.SECRET_KEY, settings.SECOND_FACTOR) == (SECRET, "everyone")
    with monkeypatch.context() as patch:
        patch.delenv("DJANGO_ALLOW_ASYNC_UNSAFE")  # which the browser tests' event loop needs
        call_command("check", deploy=True, fail_level="DEBUG")
    client = Client(SERVER_NAME="neglect.example", REMOTE_ADDR="192.0.2.1")
    assert client.get("/sign-in/").url == "https://neglect.example/sign-in/"
    page = client.get("/sign-in/", headers={"X-Forwarded-Proto": "https"})
    assert page.cookies["csrftoken"]["secure"]
    assert "max-age=31536000" in page["Strict-Transport-Security"]
    assert "script-src 'self'" in page["Content-Security-Policy"].split("; ")
    assert client.get("/healthz", SERVER_NAME="10.0.0.7").text == "ok\n"
    assert client.get("/sign-in/", SERVER_NAME="other.example", secure=True).status_code == 400


def test_the_time_zone_is_the_machines_own(settings_from, monkeypatch):
    monkeypatch.setattr("tzlocal.get_localzone_name", lambda: "Europe/Rome")
    assert settings_from(NEGLECTWEB_TIME_ZONE="")["TIME_ZONE"] == "Europe/Rome"


def test_an_existing_data_folder_is_closed_to_other_users(settings_from, tmp_path):
    database = tmp_path / "neglectweb.sqlite3"
    database.touch()
    for path in (tmp_path, database):
        path.chmod(0o777)
    settings_from(NEGLECTWEB_DATA_DIR=tmp_path)
    modes = {path.name: path.stat().st_mode & 0o077 for path in (tmp_path, *tmp_path.iterdir())}
    assert modes == {tmp_path.name: 0, "neglectweb.sqlite3": 0, "secret-key": 0}


def test_a_folder_that_all_users_share_is_refused_and_left_alone(settings_from, tmp_path):
    tmp_path.chmod(0o1777)
    with pytest.raises(SystemExit, match="shared with other users"):
        settings_from(NEGLECTWEB_DATA_DIR=tmp_path)
    assert stat.S_IMODE(tmp_path.stat().st_mode) == 0o1777


def test_a_folder_that_cannot_be_written_is_named(settings_from, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root could write to any
    with pytest.raises(SystemExit, match="Cannot write to the data folder"):
        settings_from()


def test_starting_together_gives_one_secret(tmp_path):
    with ThreadPoolExecutor(16) as pool:
        (secret,) = set(pool.map(environment.kept_secret, [tmp_path] * 16))
    assert len(secret) >= 50


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", check=True, dry_run=True)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--help", "reset_sign_in"),
        ("help serve", "--workers"),
        ("help demo-data", "--patients"),
        ("--version", "neglectweb "),
    ],
)
def test_help_needs_no_data_folder(tmp_path, arguments, words):
    assert words in Site(tmp_path / "data").run(*arguments.split())
    assert not list(tmp_path.iterdir())
