import re

import pytest
from django.db import OperationalError
from playwright.sync_api import expect

from neglectweb.accounts import adapters, links, sessions
from neglectweb.patients import views
from tests.browser.driving import TABLET_LANDSCAPE, check_accessible, picture_for_docs, press
from tests.clinic import PASSWORD
from tests.signing_in import code

MINUTE = 60_000


def choose_password(page):
    page.get_by_label("New password", exact=True).fill("walnut ferry lantern")
    page.get_by_label("New password again").fill("walnut ferry lantern")
    check_accessible(page)
    page.get_by_role("button", name="Save and sign in").click()


def test_from_the_first_link_to_a_colleagues_invitation(open_browser, settings, transactional_db):
    settings.SECOND_FACTOR = "everyone"
    page = open_browser(viewport=TABLET_LANDSCAPE)
    page.goto(links.for_first_administrator())
    page.get_by_label("Full name").fill("Amal Haddad")
    page.get_by_label("Username").fill("Amal")
    choose_password(page)
    key = page.locator("#key").inner_text()
    check_accessible(page)
    page.get_by_label("Code from the app").fill(code(key))
    page.get_by_role("button", name="Finish").click()

    page.get_by_role("link", name="Add a ward").click()
    page.get_by_label("Name").fill("Stroke unit")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("link", name="Add a user").click()
    page.get_by_label("Full name").fill("Ben Ng")
    page.get_by_label("Username").fill("ben")
    page.get_by_label("Stroke unit").check()
    check_accessible(page)
    page.get_by_role("button", name="Add user").click()
    expect(page.locator("#link")).to_contain_text("/welcome/")

    page.get_by_role("button", name="Sign out").click()
    page.get_by_label("Username").fill("amal")
    page.get_by_label("Password").fill("walnut ferry lantern")
    check_accessible(page)
    page.get_by_role("button", name="Sign in").click()
    page.get_by_label("Code from the app").fill(code(key, steps_ahead=1))
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("Stroke unit")
    page.goto("/administration/")
    check_accessible(page)
    page.get_by_role("link", name="Audit trail").click()
    expect(page.get_by_role("row", name="Added ben to Stroke unit")).to_contain_text("Amal Haddad")
    check_accessible(page)
    picture_for_docs(page, "audit")


@pytest.fixture
def record(page, patient):
    """A patient's details, on a tablet whose clock the test moves."""
    page.clock.install()
    page.goto(f"/patients/{patient.id}/edit/")
    return page


@pytest.mark.once
def test_an_idle_page_warns_can_be_kept_and_then_clears_itself(record, monkeypatch):
    warning = record.get_by_role("alertdialog")
    record.clock.fast_forward(12 * MINUTE)
    with record.expect_response("**/still-here/"):
        record.get_by_label("Given name").press_sequentially("h")
    record.clock.fast_forward(12 * MINUTE)
    expect(warning).to_be_hidden()
    record.clock.fast_forward(int(1.5 * MINUTE))
    expect(warning).to_contain_text("will close in 2 minutes")
    with record.expect_response("**/still-here/"):
        warning.get_by_role("button", name="Stay signed in").click()
    expect(warning).to_be_hidden()
    expect(record.get_by_label("Given name")).to_have_value(re.compile("h"))

    monkeypatch.setattr(sessions, "IDLE_SECONDS", 0)
    record.clock.fast_forward(16 * MINUTE)
    expect(record.get_by_text("You were signed out")).to_be_visible()
    assert "OKAFOR" not in record.content()


@pytest.mark.once
def test_the_final_time_out_warns_once_and_cannot_be_put_off(record, monkeypatch):
    monkeypatch.setattr(sessions, "LONGEST_SECONDS", 300)
    record.reload()
    record.clock.fast_forward(int(3.5 * MINUTE))
    expect(record.get_by_role("alertdialog")).to_contain_text("Save your work now")
    record.get_by_role("button", name="Carry on").click()
    record.clock.fast_forward(2000)
    expect(record.get_by_role("alertdialog")).to_be_hidden()
    monkeypatch.setattr(sessions, "LONGEST_SECONDS", 0)
    record.clock.fast_forward(2 * MINUTE)
    expect(record.get_by_role("heading", name="Sign in")).to_be_visible()


@pytest.mark.once
def test_signing_out_clears_the_other_tabs(record):
    other = record.context.new_page()
    other.goto("/account/")
    other.get_by_role("button", name="Sign out").click()
    expect(record.get_by_role("heading", name="Sign in")).to_be_visible()


def database_fails(*_):
    raise OperationalError


@pytest.mark.parametrize("then", ["time passes", "sign-out"])
@pytest.mark.once
def test_the_page_that_holds_an_entry_in_an_outage_lets_go_of_it(record, monkeypatch, then):
    monkeypatch.setattr(views, "open_patient", database_fails)
    record.locator("main form").first.evaluate("form => form.submit()")
    record.wait_for_selector("text=Send again")
    record.wait_for_load_state()
    record.clock.fast_forward(14 * MINUTE)
    assert "Okafor" in record.content()
    if then == "sign-out":
        other = record.context.new_page()
        other.goto("/account/")
        other.get_by_role("button", name="Sign out").click()
    else:
        record.clock.fast_forward(2 * MINUTE)
    expect(
        record.get_by_role("link", name="Try again").or_(record.get_by_label("Username"))
    ).to_be_visible()
    assert "Okafor" not in record.content()


def test_a_reload_after_an_outage_signs_no_one_in(open_browser, clinician, monkeypatch):
    page = open_browser()
    page.goto("/sign-in/")
    page.get_by_label("Username").fill("carla")
    page.get_by_label("Password").fill(PASSWORD)
    with monkeypatch.context() as patch:
        patch.setattr(
            adapters.AccountAdapter, "pre_authenticate", lambda *_, **__: database_fails()
        )
        press(page, "Sign in")
        expect(page.get_by_role("link", name="Try again")).to_be_visible()
    check_accessible(page)
    page.reload()
    expect(page.get_by_role("heading", name="Sign in")).to_be_visible()
