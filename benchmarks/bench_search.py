"""Search measures and tests on screen, with simulated taps in a random order."""

import json
import subprocess
import sys
import tempfile
import uuid
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import scoring
from benchmarks.site import signed_in
from benchmarks.timing import Row, median_ms
from neglectweb.charts import hits, search
from neglectweb.layouts import Item, TargetLayout
from neglectweb.matching import match_marks
from neglectweb.printing.forms import Form
from neglectweb.responses import Tap

RADIUS = 50
FORM = Form("letters", 1)


def rows() -> Iterator[Row]:
    for targets, count in ((64, 75), (300, 400), (64, 5000), (1000, 5000)):
        places = np.random.default_rng(targets).uniform(0, (1920, 1080), (targets, 2))
        layout = TargetLayout(1920, 1080, tuple(Item(x, y) for x, y in places.tolist()))
        taps, size = _taps(layout, count), f"{count:,} taps on {targets:,} targets"
        log = [(tap.time_ms, tap.x, tap.y) for tap in taps]
        x, y = places.T
        time = median_ms(partial(scoring.score_search, x, y, log, radius=RADIUS), 5)
        yield Row("Search measures", "Python", size, time, "ms")
        time = median_ms(partial(_score_and_chart, layout, taps), 5)
        goal = 100 if count < 100 else None
        yield Row("Score a tap log and build all its charts", "Python", size, time, "ms", goal)
        if targets == 64:
            yield Row("Score a tap log", "command", size, _command_ms(layout, taps), "ms", 1000)
    yield from _pages()


def _taps(layout: TargetLayout, count: int) -> list[Tap]:
    rng = np.random.default_rng(count)
    items = [layout.items[at] for at in rng.integers(len(layout.items), size=count)]
    slips = rng.normal(0, 6, (count, 2)).round().tolist()
    return [
        Tap(1500 * (order + 1), item.x + across, item.y + down)
        for order, (item, (across, down)) in enumerate(zip(items, slips, strict=True))
    ]


def _score_and_chart(layout: TargetLayout, taps: list[Tap]) -> str:
    responses = match_marks(layout, taps, RADIUS, timed=True)
    charts = hits.charts(responses, responses.score()) + search.charts(responses)
    return json.dumps([chart.figure for chart in charts])


def _command_ms(layout: TargetLayout, taps: list[Tap]) -> float:
    with tempfile.TemporaryDirectory() as folder:
        raw, targets = Path(folder, "raw.txt"), Path(folder, "targets.txt")
        raw.write_text(
            "time\tx\ty\n" + "".join(f"{t.time_ms}\t{t.x:.0f}\t{t.y:.0f}\n" for t in taps)
        )
        targets.write_text("x\ty\n" + "".join(f"{i.x:.0f}\t{i.y:.0f}\n" for i in layout.items))
        program = Path(sys.executable).with_name("neglectweb")
        command = [program, "score", raw, "--targets", targets, "--json"]
        return median_ms(partial(subprocess.run, command, check=True, capture_output=True), 3)


def _pages() -> Iterator[Row]:
    client, user = signed_in()
    from django.utils import timezone

    from neglectweb.patients.writes import Details, add_patient
    from neglectweb.screen.models import Run
    from neglectweb.sheets.generated import sheet_for

    details = Details(record_number=uuid.uuid4().hex[:8], family_name="Search", given_name="Sam")
    patient, sheet = (
        add_patient(user, details, user.wards.all()[0], timezone.now()),
        sheet_for(FORM),
    )
    assert isinstance(sheet.layout, TargetLayout)

    def get(address: str) -> None:
        assert client.get(address).status_code == 200

    def finish(runs: list[Run], log: str) -> str:
        address = f"{runs.pop().get_absolute_url()}finish"
        return client.post(address, {"log": log}).json()["next"]

    for count in (75, 5000):
        size = f"{count:,} taps on 60 targets"
        log = json.dumps({"parts": [[(t.time_ms, t.x, t.y) for t in _taps(sheet.layout, count)]]})
        runs = [
            Run.objects.create(user=user, patient=patient, sheet=sheet, marks_visible=True)
            for _ in range(6)
        ]
        if count == 75:
            time = median_ms(partial(get, runs[0].get_absolute_url()))
            yield Row("Open a test on screen", "page", "60 targets", time, "ms")
        time = median_ms(partial(finish, runs, log), 5)
        yield Row("Save a test on screen, after the password check", "page", size, time, "ms")
        time = median_ms(partial(get, finish(runs, log)), 5)
        yield Row("Result with the search section", "page", size, time, "ms")
