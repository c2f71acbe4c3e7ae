"""Clinicians who enter tests through the real form of a running site, and try until it is saved."""

import json
import re
import time
from html import unescape

import requests

from tests.support import ROOT

PATIENCE = 120  # seconds, for a busy machine


def form_fields(page):
    """The hidden fields, as a browser would send them."""
    found = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', page)
    return {name: unescape(value) for name, value in found}


def missed(number):
    """Each test's misses spell its number in binary, so that no two are alike."""
    return [bool(number >> bit & 1) for bit in range(60)]


def prepare(site):
    """Fill the site. Returns a sign-in's cookie, and the entry pages of its patients."""
    code = (
        f"import sys; sys.path.insert(0, {str(ROOT)!r}); "
        "from tests.keeping.hospital import prepare_for_writers; prepare_for_writers()"
    )
    cookie, *pages = site.run("shell", "--no-imports", "-c", code).split()
    return cookie, pages


class Writer:
    def __init__(self, server, cookie, page):
        self.address = server.url + page
        self.browser = requests.Session()
        self.browser.trust_env = False  # no proxy
        self.browser.headers["Connection"] = "close"
        self.browser.cookies["sessionid"] = cookie
        self.failed_saves = 0

    def send(self, fields=None):
        method = "POST" if fields else "GET"
        options = {"data": fields, "allow_redirects": False, "timeout": PATIENCE}
        return self.browser.request(method, self.address, **options)

    def insist(self, fields=None):
        """Only a broken connection or the "send again" page is a reason to try again."""
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline:
            try:
                if (answer := self.send(fields)).status_code != 503:
                    return answer
            except (requests.ConnectionError, requests.exceptions.ChunkedEncodingError):
                pass
            self.failed_saves += bool(fields)
            time.sleep(0.5)
        raise TimeoutError("the site did not come back")

    def fill_in(self, number):
        page = self.insist()
        assert page.status_code == 200
        marks = json.dumps({"items": [int(not miss) for miss in missed(number)]})
        return form_fields(page.text) | {"marks": marks, "note": f"Load {number}"}

    def save(self, fields):
        answer = self.insist(fields)
        assert (answer.status_code, answer.headers.get("Location")) == (
            302,
            f"/tests/{fields['key']}/",
        )
        return fields["key"]
