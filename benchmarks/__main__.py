"""`python -m benchmarks [NAME...]` runs each `bench_NAME.py` and prints one table."""

import importlib
import sys
from pathlib import Path

from benchmarks.timing import Row


def goal(row: Row) -> str:
    if row.at_most is not None:
        return f"≤ {row.at_most:g}" + ("" if row.value <= row.at_most else " **missed**")
    if row.at_least is not None:
        return f"≥ {row.at_least:g}" + ("" if row.value >= row.at_least else " **missed**")
    return ""


def main(names: list[str]) -> None:
    every = [p.stem.removeprefix("bench_") for p in Path(__file__).parent.glob("bench_*.py")]
    print("| Feature | Interface | Input | Measured | Goal |\n|---|---|---|---|---|")
    for name in names or sorted(every):
        for row in importlib.import_module(f"benchmarks.bench_{name}").rows():
            value = f"{row.value:,.0f}" if row.value >= 100 else f"{row.value:.3g}"
            cells = (row.feature, row.interface, row.size, f"{value} {row.unit}", goal(row))
            print("|", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
