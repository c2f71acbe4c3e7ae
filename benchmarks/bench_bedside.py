"""The entry pages: the live score after each tap or reading, opening a sheet, and saving."""

import gc
import json
import random
import statistics
import uuid
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from benchmarks.site import signed_in
from benchmarks.timing import Row, median_ms, times_ms
from neglectweb.layouts import Item, LineLayout, TargetLayout
from neglectweb.printing.forms import Form

REPEATS = 30


def _simulated(layout: TargetLayout | LineLayout, rng: random.Random) -> dict[str, Any]:
    """A new patient each time, from no neglect to severe, so that nothing is cached."""
    neglect = rng.uniform(0, 0.6)
    if isinstance(layout, LineLayout):
        lengths = (line.right - line.left for line in layout.lines)
        readings = (mm * (1 + neglect) / 2 + rng.uniform(-5, 5) for mm in lengths)
        return {f"line_{number}": f"{mm:.1f}" for number, mm in enumerate(readings, 1)}
    seen = (item.x / layout.width + rng.gauss(0, 0.3) > neglect for item in layout.items)
    marks = [
        (1 if item.figure == "whole" else 2) * hit
        for item, hit in zip(layout.items, seen, strict=True)
    ]
    return {"marks": json.dumps({"items": marks})}


def rows() -> Iterator[Row]:
    client, user = signed_in()
    from django.urls import reverse

    from neglectweb.sheets.generated import sheet_for
    from neglectweb.sheets.writes import add_sheet
    from tests import clinic

    rng, patient = random.Random(7), clinic.make_patient(user)
    dots = tuple(Item(rng.uniform(0, 3000), rng.uniform(0, 2000)) for _ in range(2000))
    sheets = {
        "60 targets": sheet_for(Form("letters", 4021)),
        "120 figures with and without gaps": sheet_for(Form("gaps", 4021)),
        "2,000 targets": add_sheet(user, "Dots", "cancellation", TargetLayout(3000, 2000, dots)),
        "32 lines": sheet_for(Form("bisection", 4021)),
    }

    def posting(url: str, layout: TargetLayout | LineLayout, status: int) -> Callable[[], None]:
        entries = [_simulated(layout, rng) | {"key": uuid.uuid4()} for _ in range(REPEATS + 1)]

        def post() -> None:
            reply = client.post(url, entries.pop())
            if reply.status_code != status or b"No score yet" in reply.content:
                raise RuntimeError(f"{url} refused the entry")

        post()  # loads what is imported late
        gc.freeze()  # as `neglectweb serve` does once it has loaded everything
        return post

    for size, sheet in sheets.items():
        live = posting(
            reverse("bedside:score", args=[sheet.id]) + "?medium=paper", sheet.layout, 200
        )
        slow = statistics.quantiles(times_ms(live, REPEATS), n=20)[-1]
        yield Row("Live score, 95th percentile", "page", size, slow, "ms", at_most=100)
        url = reverse("bedside:enter", args=[patient.id, sheet.id])
        yield Row("Open the entry page", "page", size, median_ms(partial(client.get, url)), "ms")
        yield Row("Save a test", "page", size, median_ms(posting(url, sheet.layout, 302)), "ms")
