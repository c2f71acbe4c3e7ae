"""Installed outside the checkout, the command scores a file and serves its pages."""

import json
import re
import subprocess
import sys

import pytest
from uv import find_uv_bin

from tests.sites import Site, new_browser, sign_in_to_demo
from tests.support import ROOT, require

pytestmark = pytest.mark.once


def run(*command):
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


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


def test_it_scores_a_file_and_serves_its_pages(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    unset = {"NEGLECTWEB_DATA_DIR": "", "XDG_DATA_HOME": "", "PYTHONPATH": ""}
    site = Site(tmp_path, variables=unset | {"HOME": str(tmp_path)}, command=(str(command),))
    rows = "".join(f"{x},{int(x >= 10)}\n" for x in range(20))
    (tmp_path / "test.csv").write_text(f"x,hit\n{rows}")
    result = json.loads(site.run("score", "test.csv", "--json"))
    assert (result["horizontal"]["mph"], result["horizontal"]["verdict"]) == (14.5, "left_neglect")

    with site.serving("--demo") as server:
        browser = new_browser()
        board = sign_in_to_demo(browser, server).text
        patient = re.search(r'href="(/patients/[^"]+)">WORSENING', board)[1]
        files = re.findall(r'"(/static/[^"]+)"', browser.get(server.url + patient).text)
        assert any("plotly" in name for name in files)
        assert {browser.get(server.url + name).status_code for name in files} == {200}
