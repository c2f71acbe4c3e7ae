"""Nothing typed is lost, and nobody else gets it."""

from base64 import b64decode
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session as SignIn
from django.urls import reverse
from django.utils import timezone
from playwright.sync_api import expect

from neglectweb.assessments.models import Test
from neglectweb.assessments.writes import Entry, correct_test
from neglectweb.matching import as_marked
from tests import clinic
from tests.browser.driving import check_accessible
from tests.browser.entering import (
    button,
    entry_url,
    ready_made,
    saved,
    score_says,
    sign_in,
    tap,
    without_charts,
)

NOTE = "Daughter was present"
DRAFTS = "Object.entries(localStorage).filter(([name]) => name.startsWith('draft '))"


def kept(page, text):
    """Wait until a draft holds `text`: encrypting takes a moment."""
    page.evaluate(
        """async (text) => {
          const script = document.querySelector("script[src$='/draft.js']");
          const { drafts } = await import(new URL("draft-store.js", script.src));
          for (const end = Date.now() + 20000; Date.now() < end; ) {
            if (JSON.stringify(await drafts()).includes(text)) return;
            await new Promise(requestAnimationFrame);
          }
          throw new Error("No draft was kept");
        }""",
        text,
    )


def make_older(page, hours):
    [(name, stored)] = page.evaluate(DRAFTS)
    time, rest = stored.split(" ", 1)
    older = [name, f"{int(time) - hours * 3_600_000} {rest}"]
    page.evaluate("([name, value]) => localStorage.setItem(name, value)", older)


def check_blank(page):
    """Nothing was restored, and the page has finished looking for drafts to offer."""
    page.wait_for_function("() => history.state?.draft")
    page.evaluate("navigator.locks.query().then(() => {})")
    score_says(page, "No score yet")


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
    kept(page, NOTE)
    return page


def notice(page):
    return page.locator("#draft-notice")


def check_saved_once(page):
    revision = saved(page)
    assert (revision.result.hits, revision.session.note) == (59, NOTE)
    assert Test.objects.count() == 1
    assert page.evaluate(DRAFTS) == []
    return revision


def test_an_entry_survives_a_reload_a_sign_in_and_every_failure_at_save(
    entered, url, clinician, settings
):
    page = entered
    page.reload()
    expect(notice(page)).to_contain_text("your unsaved entry")
    score_says(page, "Found 59 of 60")

    SignIn.objects.all().delete()
    button(page, "Save").tap()
    notice(page).get_by_role("link", name="Sign in").tap()
    sign_in(page, clinician)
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
    page.context.clear_cookies(name=settings.CSRF_COOKIE_NAME)
    button(page, "Save").dblclick()
    check_saved_once(page)


def test_the_next_user_cannot_read_it_and_the_next_day_does_not_redate_it(entered, clinician, ward):
    page = entered

    def take_over(user):
        SignIn.objects.all().delete()
        page.reload()
        sign_in(page, user)
        check_blank(page)

    take_over(clinic.make_user("colin", ward))
    expect(notice(page)).to_have_count(0)
    [(_, stored)] = page.evaluate(DRAFTS)
    assert NOTE.encode() not in stored.encode() + b64decode(stored.split()[-1])
    make_older(page, hours=20)
    take_over(clinician)
    button(page, "Carry on with it").tap()
    score_says(page, "Found 59 of 60")
    button(page, "Save").tap()
    ago = timezone.now() - check_saved_once(page).session.time
    assert timedelta(hours=20) <= ago < timedelta(hours=20, minutes=5)


def test_a_draft_is_never_taken_for_another_test(entered, url, clinician):
    other = entered.context.new_page()

    def offers(address):
        other.goto(address)
        check_blank(other)
        return notice(other).count()

    assert not offers(url)  # the first tab is still using its draft
    entered.close()
    assert not offers(entry_url(clinic.make_patient(clinician), ready_made("letters")))
    assert offers(url)
    make_older(other, hours=25)
    assert not offers(url)
    assert other.evaluate(DRAFTS) == []


def test_the_second_of_two_corrections_is_stopped_and_loses_nothing(page, patient, ward):
    sheet, colin = ready_made("letters"), clinic.make_user("colin", ward)
    layout = sheet.layout
    test = clinic.make_test(colin, patient, as_marked(layout, [0] + [1] * 59), sheet=sheet)
    without_charts(page).goto(reverse("bedside:correct", args=[test.id]))
    score_says(page, "Found 59 of 60")
    tap(page, layout, *layout.items[6:8])
    page.get_by_label("Reason").fill("Two more missed")
    kept(page, "Two more missed")
    theirs = Entry(sheet.task, as_marked(layout, [0] * 2 + [1] * 58), sheet=sheet)
    correct_test(colin, test.id, theirs, "One more missed", seen=1)

    page.reload()  # the draft must still know which revision it began from
    score_says(page, "Found 57 of 60")
    button(page, "Save correction").tap()
    expect(page.locator("#problems")).to_contain_text("Colin changed this test")
    expect(page.locator("#problems")).to_contain_text("Found 58 of 60")
    assert Test.objects.get().current.result.hits == 58
    check_accessible(page)
    button(page, "Save correction").tap()
    revision = saved(page)
    assert (revision.number, revision.result.hits, revision.reason) == (3, 57, "Two more missed")
