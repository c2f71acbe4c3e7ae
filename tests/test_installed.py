"""Installed outside the checkout, the command scores a file and serves its pages."""

import http.cookiejar
import json
import os
import re
import subprocess
import sys
import urllib.parse
import urllib.request

import pytest
from uv import find_uv_bin

from tests.support import ROOT, require

pytestmark = pytest.mark.once


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, text=True, **options).stdout


@pytest.fixture(params=["wheel", "git"])
def command(request, tmp_path):
    uv, source = find_uv_bin(), f"git+{ROOT.as_uri()}"
    if request.param == "wheel":
        run(uv, "build", "--wheel", "--out-dir", tmp_path, ROOT)
        (source,) = tmp_path.glob("*.whl")
    else:
        require((ROOT / ".git").exists(), "this is not a git checkout")
    run(uv, "venv", "--python", sys.executable, tmp_path / "venv")
    run(
        uv, "pip", "install", "--python", tmp_path / "venv", "-c", ROOT / "requirements.txt", source
    )
    return tmp_path / "venv" / "bin" / "neglectweb"


def test_it_scores_a_file_and_serves_its_pages(command, tmp_path):
    outside = {"cwd": tmp_path, "env": {"PATH": os.environ["PATH"], "HOME": str(tmp_path)}}
    rows = "".join(f"{x},{int(x >= 10)}\n" for x in range(20))
    (tmp_path / "test.csv").write_text(f"x,hit\n{rows}")
    result = json.loads(run(command, "score", "test.csv", "--json", **outside))
    assert (result["horizontal"]["mph"], result["horizontal"]["verdict"]) == (14.5, "left_neglect")

    serve = [command, "serve", "--demo", "--port", "0", "--workers", "1"]
    with subprocess.Popen(serve, stdout=subprocess.PIPE, text=True, **outside) as server:
        try:
            said = ""
            while "Password:" not in said:
                line = server.stdout.readline()
                assert line, f"the server ended after: {said}"
                said += line
            site = re.search(r"http://[\d.:]+", said)[0]
            login = dict(re.findall(r"(Username|Password): (\S+)", said))
            cookies = urllib.request.HTTPCookieProcessor(http.cookiejar.CookieJar())
            browser = urllib.request.build_opener(cookies, urllib.request.ProxyHandler({}))
            page = browser.open(site)
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', page.read().decode())[1]
            form = {"login": login["Username"], "password": login["Password"]}
            sent = urllib.parse.urlencode(form | {"csrfmiddlewaretoken": token}).encode()
            board = browser.open(page.url, sent).read().decode()
            patient = re.search(r'href="(/patients/[^"]+)">WORSENING', board)[1]
            files = re.findall(r'"(/static/[^"]+)"', browser.open(site + patient).read().decode())
            assert any("plotly" in name for name in files)
            assert all(browser.open(site + name).read() for name in files)
        finally:
            server.terminate()
