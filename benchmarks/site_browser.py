"""How soon a result shows on a slow tablet: Chromium with its processor slowed fourfold."""

import statistics
from collections.abc import Iterator, Sequence

from playwright.sync_api import sync_playwright

from benchmarks.timing import Row
from tests.support import find_chromium

WATCH = """
window.drawn = [];
addEventListener("drawn", () => drawn.push(performance.now()), true);
"""
ALL_DRAWN = "() => drawn.length && drawn.length === document.querySelectorAll('.plot').length"
# The verdict is the first text of the page, so it is part of the first paint.
TIMES = "[performance.getEntriesByName('first-contentful-paint')[0].startTime, drawn.at(-1)]"


def browser_rows(url: str, session: str, results: Sequence[tuple[str, None]]) -> Iterator[Row]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        context = browser.new_context(base_url=url, viewport={"width": 820, "height": 1180})
        context.add_cookies([{"name": "sessionid", "value": session, "url": url}])
        context.add_init_script(WATCH)
        page = context.new_page()
        context.new_cdp_session(page).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        times = []
        for path, _ in (*results, *results):
            page.goto(path)
            page.wait_for_function(ALL_DRAWN)
            times.append(page.evaluate(TIMES))
        repeats = times[len(results) :]
    for name, visits in (("bisection", repeats[::2]), ("cancellation", repeats[1::2])):
        verdict, charts = (statistics.median(column) for column in zip(*visits, strict=True))
        size = f"{name}, repeat visit, processor slowed fourfold"
        yield Row("Verdict shown", "browser", size, verdict, "ms", at_most=500)
        yield Row("All charts drawn", "browser", size, charts, "ms", at_most=2000)
