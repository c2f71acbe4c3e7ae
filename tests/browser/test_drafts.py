"""Nothing typed is lost, and nobody else gets it."""

from base64 import b64decode

import pytest
from django.contrib.sessions.models import Session as SignIn
from django.urls import reverse
from playwright.sync_api import expect

from neglectweb.assessments.models import Test
from tests import clinic
from tests.browser.driving import check_accessible
from tests.browser.entering import (
    button,
    entry_url,
    ready_made,
    saved,
    score_says,
    tap,
    without_charts,
)

NOTE = "Daughter was present"
DRAFTS = "Object.entries(localStorage).filter(([name]) => name.startsWith('draft '))"


def settled(page):
    """Wait until the draft holds the latest change: encrypting takes a moment."""
    page.wait_for_timeout(200)
    return page.evaluate(DRAFTS)


@pytest.fixture
def url(patient):
    return entry_url(patient, ready_made("letters"))


@pytest.fixture
def entered(page, url):
    """A page on which 59 of 60 targets and a note have been entered, and nothing saved."""
    layout = ready_made("letters").layout
    without_charts(page).goto(url)
    button(page, "All found").tap()
    tap(page, layout, layout.items[0])
    page.get_by_text("Date, examiner and conditions").tap()
    page.get_by_label("Note").fill(NOTE)
    score_says(page, "Found 59 of 60")
    assert len(settled(page)) == 1
    return page


def notice(page):
    return page.locator("#draft-notice")


def sign_in(page, user):
    page.get_by_label("Username").fill(user.username)
    page.get_by_label("Password").fill(clinic.PASSWORD)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def check_saved_once(page):
    revision = saved(page)
    assert (revision.result.hits, revision.session.note) == (59, NOTE)
    assert Test.objects.count() == 1
    assert page.evaluate(DRAFTS) == []
    return revision


def test_an_entry_survives_a_reload_and_every_failure_at_save(entered, url):
    page = entered
    page.reload()
    expect(notice(page)).to_contain_text("your unsaved entry")
    score_says(page, "Found 59 of 60")

    def lose_the_reply(route):
        assert route.fetch().status == 201
        route.abort()

    for failure, words in (
        (lambda route: route.abort(), "did not answer"),
        (lambda route: route.fulfill(status=503), "could not take it"),
        (lose_the_reply, "did not answer"),
    ):
        page.route(f"**{url}", failure, times=1)
        button(page, "Save").tap()
        expect(notice(page)).to_contain_text(words)
    check_accessible(page)
    button(page, "Save").dblclick()
    check_saved_once(page)


def test_an_entry_survives_an_expired_sign_in_and_a_new_csrf_token(entered, clinician, settings):
    SignIn.objects.all().delete()
    button(entered, "Save").tap()
    notice(entered).get_by_role("link", name="Sign in").tap()
    sign_in(entered, clinician)
    score_says(entered, "Found 59 of 60")
    entered.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    button(entered, "Save").tap()
    check_saved_once(entered)


def test_the_next_user_of_the_tablet_cannot_see_or_read_it(entered, clinician, ward):
    page = entered

    def take_over(user):
        SignIn.objects.all().delete()
        page.reload()
        sign_in(page, user)
        score_says(page, "No score yet")
        return settled(page)

    [(_, stored)] = take_over(clinic.make_user("colin", ward))
    expect(notice(page)).to_have_count(0)
    assert NOTE.encode() not in stored.encode() + b64decode(stored.split()[-1])
    take_over(clinician)
    button(page, "Carry on with it").tap()
    score_says(page, "Found 59 of 60")


def test_a_draft_is_never_taken_for_another_test(entered, url, clinician):
    other = without_charts(entered.context.new_page())

    def check_blank(address):
        other.goto(address)
        score_says(other, "No score yet")
        settled(other)

    check_blank(url)  # the first tab is still using its draft
    expect(notice(other)).to_have_count(0)
    entered.close()
    check_blank(entry_url(clinic.make_patient(clinician), ready_made("letters")))
    expect(notice(other)).to_have_count(0)
    check_blank(url)
    button(other, "Carry on with it").tap()
    score_says(other, "Found 59 of 60")

    other.clock.install()
    other.clock.fast_forward("25:00:00")
    other.reload()
    score_says(other, "No score yet")
    assert settled(other) == []


def test_the_second_of_two_corrections_is_stopped_and_loses_nothing(entered, open_browser, ward):
    layout = ready_made("letters").layout
    button(entered, "Save").tap()
    test_id = saved(entered).test_id
    pages = [without_charts(open_browser(clinic.make_user("colin", ward))), entered]
    for page, missed in zip(pages, ([5], [6, 7]), strict=True):
        page.goto(reverse("bedside:correct", args=[test_id]))
        score_says(page, "Found 59 of 60")
        for index in missed:
            tap(page, layout, layout.items[index])
        page.get_by_label("Reason").fill(f"Also missed {missed}")
    first, second = pages
    button(first, "Save correction").tap()
    assert saved(first).result.hits == 58

    settled(second)
    second.reload()  # the draft must still know which revision it began from
    score_says(second, "Found 57 of 60")
    button(second, "Save correction").tap()
    expect(second.locator("#problems")).to_contain_text("Colin changed this test")
    expect(second.locator("#problems")).to_contain_text("Found 58 of 60")
    assert Test.objects.get().current.result.hits == 58
    check_accessible(second)
    button(second, "Save correction").tap()
    revision = saved(second)
    assert (revision.number, revision.result.hits, revision.reason) == (3, 57, "Also missed [6, 7]")
