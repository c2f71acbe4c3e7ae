"""Clinicians who enter tests through the real form of a running site, and try until it is saved."""

import json
import time

import requests

from tests.sites import hidden_fields, new_browser
from tests.support import ROOT

PATIENCE = 120  # seconds, for a busy machine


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
        self.browser = new_browser()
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
        return hidden_fields(page) | {"marks": marks, "note": f"Load {number}"}

    def save(self, fields):
        answer = self.insist(fields)
        assert (answer.status_code, answer.headers.get("Location")) == (
            302,
            f"/tests/{fields['key']}/",
        )
        return fields["key"]
