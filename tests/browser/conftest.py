import pytest
from playwright.sync_api import sync_playwright

from tests.browser.driving import TABLET
from tests.support import find_chromium, require


@pytest.fixture(scope="session")
def chromium():
    path = find_chromium()
    require(path, "Chromium is not on the PATH, and CHROMIUM does not name it")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_browser(chromium, live_server, client, settings):
    """Opens a page in a browser of its own, signed in as `user`. A script error fails the test."""
    contexts, faults = [], []

    def open_(user=None, viewport=TABLET, **options):
        options = {"has_touch": True, "locale": "en-GB"} | options
        context = chromium.new_context(base_url=live_server.url, viewport=viewport, **options)
        contexts.append(context)
        context.on("weberror", lambda error: faults.append(str(error.error)))
        context.on("console", lambda m: "Content Security" in m.text and faults.append(m.text))
        if user:
            client.cookies.clear()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            cookie = {"name": name, "value": client.cookies[name].value, "url": live_server.url}
            context.add_cookies([cookie])
        return context.new_page()

    yield open_
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def page(open_browser, clinician):
    """A tablet on which the clinician is signed in."""
    return open_browser(clinician)
