"""Every page, from real servers on PostgreSQL: a large site beside one of a tenth of its size.

With BENCH_LARGE set, the large site has over 20,000 simulated patients and 200,000 tests. The user
belongs to every ward, which is the worst case for searching.
"""

import http.client
import json
import os
import re
import statistics
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

from benchmarks.bench_scans import photograph
from benchmarks.simulator.sheets import blank_sheet
from benchmarks.site_browser import browser_rows
from benchmarks.timing import Row
from tests.postgres import cluster
from tests.sites import Server, Site, hidden_fields, new_browser

PATIENTS = 20_500 if os.environ.get("BENCH_LARGE") else 2_050
REPEATS = 40
CLIENTS, LOAD_SECONDS = 8, 10
TOKEN = "0" * 32


class Visitor:
    def __init__(self, server: Server, plan: dict[str, Any]) -> None:
        self.server, self.plan = server, plan
        self.connection = http.client.HTTPConnection(urlsplit(server.url).netloc)
        self.cookies = {"Cookie": f"sessionid={plan['session']}; csrftoken={TOKEN}"}

    def time_ms(self, page: str, turn: int) -> float:
        """Each turn asks for another patient's page, where there is a choice."""
        requests = self.plan["pages"][page]
        path, form = requests[turn % len(requests)]
        headers = self.cookies | {"Content-Type": "application/x-www-form-urlencoded"}
        body = form and urlencode(form | {"csrfmiddlewaretoken": TOKEN})
        start = time.perf_counter()
        self.connection.request("POST" if form else "GET", path, body, headers)
        response = self.connection.getresponse()
        response.read()
        if response.status != 200:
            raise RuntimeError(f"{path} answered {response.status}")
        return 1000 * (time.perf_counter() - start)


def _start(patients: int, stack: ExitStack) -> tuple[Server, dict[str, Any]]:
    database = stack.enter_context(cluster())
    site = Site(Path(stack.enter_context(tempfile.TemporaryDirectory())), database.url)
    site.run("demo-data", "--patients", patients)
    script = "from benchmarks.site_pages import print_plan; print_plan()"
    plan = json.loads(site.run("shell", "--no-imports", "-c", script))
    return stack.enter_context(site.serving()), plan


def _p95(times: list[float]) -> float:
    return statistics.quantiles(times, n=20)[-1]


def _pages(large: tuple[Server, Any], small: tuple[Server, Any], size: str) -> Iterator[Row]:
    others, ratios = {}, {}
    for page in large[1]["pages"]:
        visitors = Visitor(*large), Visitor(*small)
        # In turns, so that whatever else the machine is doing slows both alike.
        turns = [[v.time_ms(page, turn) for v in visitors] for turn in range(REPEATS + 4)][4:]
        many, few = (list(times) for times in zip(*turns, strict=True))
        ratios[page] = statistics.median(many) / statistics.median(few)
        if page[0].isupper():
            yield Row(f"{page}, 95th percentile", "page", size, _p95(many), "ms", at_most=100)
        else:
            others[page] = _p95(many)
    slowest, steepest = max(others, key=others.__getitem__), max(ratios, key=ratios.__getitem__)
    feature = f"Slowest of {len(others)} other pages ({slowest}), 95th percentile"
    yield Row(feature, "page", size, others[slowest], "ms", at_most=100)
    feature = f"Steepest growth of any page ({steepest}), median"
    yield Row(feature, "page", "against a tenth of the size", ratios[steepest], "×", at_most=1.5)


def _load(server: Server, plan: dict[str, Any], size: str) -> Iterator[Row]:
    """An error in any request ends the benchmark."""
    mix = ("Ward board", "Patient", "Result", "Bedside entry", "Result", "Patient", "Search")
    end = time.monotonic() + LOAD_SECONDS

    def visit(first: int) -> int:
        visitor, turn = Visitor(server, plan), first
        while time.monotonic() < end:
            visitor.time_ms(mix[turn % len(mix)], turn)
            turn += 1
        return turn - first

    with ThreadPoolExecutor(CLIENTS) as pool:
        served = sum(pool.map(visit, range(CLIENTS)))
    feature = f"Mixed pages to {CLIENTS} clients, no errors"
    yield Row(feature, "page", size, served / LOAD_SECONDS, "a second", at_least=100)
    _send_photographs(server, plan)
    statuses = (Path(f"/proc/{pid}/status").read_text() for pid in server.workers())
    peak = max(int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) for status in statuses)
    feature = "A worker's peak memory, after all those and four photographs"
    yield Row(feature, "page", size, peak / 1000, "MB", at_most=250)


def _send_photographs(server: Server, plan: dict[str, Any]) -> None:
    photo = photograph(blank_sheet("letters", 1), megapixels=12)
    for path, _ in plan["pages"]["photographs:upload"][:4]:
        browser = new_browser()
        browser.cookies["sessionid"] = plan["session"]
        fields = hidden_fields(browser.get(server.url + path))
        assert "Check: " in browser.post(server.url + path, fields, files={"pictures": photo}).text


def rows() -> Iterator[Row]:
    with ExitStack() as stack:
        large, small = _start(PATIENTS, stack), _start(PATIENTS // 10, stack)
        server, plan = large
        size = f"{plan['tests']:,} tests"
        yield from _pages(large, small, size)
        yield from _load(server, plan, size)
        yield from browser_rows(server.url, plan["session"], plan["pages"]["Result"][:8])
