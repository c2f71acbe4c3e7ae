"""Reading, refusing, importing and exporting files. BENCH_LARGE=1 adds 10,000 tests."""

import csv
import os
import random
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from datetime import date, timedelta
from itertools import product
from pathlib import Path

import xlsxwriter

from benchmarks.site import signed_in
from benchmarks.timing import Row, median_ms
from neglectweb import formats

ROOT = Path(__file__).resolve().parent.parent
EXAMPLES = ROOT / "static" / "transfer" / "examples"
PROGRAM = str(Path(sys.executable).with_name("neglectweb"))
# A child's peak memory starts from its parent's, so a small process does the measuring.
MEASURE = """
import resource, subprocess, sys, time
start = time.perf_counter()
status = subprocess.call(sys.argv[1:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
print(status, time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
ADD_USER = "from tests import clinic; clinic.make_user('timer', clinic.make_ward())"


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from reading(folder)
        yield from refusals(folder)
        yield from importing(folder)
        yield from pages(folder)


def run(folder: Path, *arguments: object, status: int = 0) -> tuple[float, float]:
    """The command's seconds and peak megabytes, on a site of its own in `folder`."""
    environment = {name: value for name, value in os.environ.items() if name != "DATABASE_URL"}
    environment |= {"NEGLECTWEB_DATA_DIR": str(folder), "PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", MEASURE, PROGRAM, *map(str, arguments)]
    ended, seconds, peak = map(float, subprocess.check_output(command, env=environment).split())
    if ended != status:
        raise RuntimeError(f"{arguments} ended with status {ended:g}")
    return seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)


def write_tests(path: Path, tests: int) -> Path:
    """Simulated: five visits a patient, one in four a bisection, each sheet with its own layout."""
    chance = random.Random(tests)
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["record number", "date", "x", "y", "hit", "left", "right", "mark"])
        for n in range(tests):
            who = (f"{n // 5:06}", date(2024, 1, 1) + timedelta(n // 5 % 300 + 7 * (n % 5)))
            neglect = chance.random()
            if n % 4:
                for _ in range(60):
                    x, y = chance.randrange(3000), chance.randrange(2000)
                    found = chance.random() < (0.93 if x > 2000 * neglect else 0.15)
                    table.writerow([*who, x, y, int(found), "", "", ""])
            else:
                for left, right, _ in product((-40, -80), (40, 80), range(8)):
                    mark = (left + right) / 2 + (right - left) * neglect / 5 + chance.uniform(-9, 9)
                    table.writerow([*who, "", "", "", left, right, round(mark, 1)])
    return path


def reading(folder: Path) -> Iterator[Row]:
    small, large = EXAMPLES / "hits.csv", write_tests(folder / "200.csv", 200)
    for path, size in [(small, "30 targets"), (large, "200 tests")]:
        data = path.read_bytes()
        took = median_ms(lambda data=data: formats.read_tests("a.csv", data), 3)  # type: ignore[misc]
        yield Row("Read a CSV file", "Python", size, took, "ms")
    for path, size in [(small, "30 targets"), (EXAMPLES / "bisection.csv", "32 lines")]:
        seconds = min(run(folder, "score", path)[0] for _ in range(3))
        yield Row("Score a file", "command", size, seconds, "s", at_most=1)


def refusals(folder: Path) -> Iterator[Row]:
    (folder / "large.csv").write_text("x,hit\n" + "1,1\n" * 10_000_000)
    (folder / "long.csv").write_text("x,y,hit\n" + "1234,567,1\n" * 1_700_000)
    with zipfile.ZipFile(folder / "packed.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(200_000_000))
    with xlsxwriter.Workbook(folder / "sparse.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["x", "hit"])
        sheet.write(1_000_000, 90, 1)
    for name, size in {
        "large.csv": "40 MB",
        "long.csv": "one test of 1.7 million targets",
        "packed.xlsx": "workbook that unpacks to 200 MB",
        "sparse.xlsx": "workbook that spans 90 million cells",
    }.items():
        seconds, peak = run(folder, "score", folder / name, status=1)
        yield Row("Refuse a file", "command", size, seconds, "s", at_most=1)
        yield Row("Refuse a file: memory", "command", size, peak, "MB", at_most=300)


def importing(folder: Path) -> Iterator[Row]:
    def measure(tests: int) -> tuple[float, float]:
        site = folder / f"site-{tests}"
        run(site, "migrate")
        run(site, "shell", "-c", ADD_USER)
        path = write_tests(folder / "import.csv", tests)
        return run(site, "import", path, "--user", "timer", "--y-down")

    seconds, peak = measure(1000)
    yield Row("Import", "command", "1,000 tests", seconds, "s", at_most=20)
    yield Row("Import: memory", "command", "1,000 tests", peak, "MB")
    if os.environ.get("BENCH_LARGE"):
        longer, higher = measure(10_000)
        size = "10,000 tests against 1,000"
        yield Row("Import: growth of time", "command", size, longer / seconds, "×", at_most=10)
        yield Row("Import: growth of memory", "command", size, higher / peak, "×", at_most=10)


def pages(folder: Path) -> Iterator[Row]:
    client, user = signed_in()
    from tests import clinic

    def send(to: str, path: Path) -> str:
        with path.open("rb") as file:
            return client.post(to, {"chosen": file})["Location"]

    start = f"/patients/{clinic.make_patient(user).id}/upload/"
    took = median_ms(lambda: client.get(send(start, EXAMPLES / "hits.csv")))
    yield Row("Upload and preview a file", "page", "30 targets", took, "ms")

    url = send("/import/", folder / "200.csv")
    client.post(url, {"topic": "y_up", "y_up": "down"})
    client.post(url, {"filing": "", "ward": user.wards.all()[0].id})
    yield Row("Preview an import", "page", "200 tests", median_ms(lambda: client.get(url), 3), "ms")
    took = median_ms(lambda: client.post(url, {"import": ""})["Location"], 1)
    yield Row("Import", "page", "200 tests", took, "ms")
    for file in ("scores", "responses", "workbook"):
        form = {"file": file, "since": "2024-01-01", "until": "2024-12-31"}
        took = median_ms(lambda form=form: client.post("/export/", form).getvalue(), 1)  # type: ignore[misc]
        yield Row(f"Export {file}", "page", "200 tests", took, "ms")
