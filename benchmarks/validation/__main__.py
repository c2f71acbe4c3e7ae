"""`python -m benchmarks.validation DATA [NAME...]` rebuilds the validation page.

Each section is a module with `section(data, figures) -> str`: it returns Markdown that opens with
a level-two heading, and saves its pictures in `figures`. Sections that are not named are kept.
"""

import argparse
import importlib
import re
from pathlib import Path

SECTIONS = ("toraldo", "error_rates", "gong", "change", "scans")
DOCS = Path(__file__).resolve().parents[2] / "docs"
INTRODUCTION = """# Validation

How the scores compare with the two papers, and how often they are wrong. Only the bisection data
of 72 people are from real patients and controls; all else is simulated. None of this is a clinical
validation. `make validation DATA=FOLDER` rebuilds every table and figure on this page; the
[developer's page](developers.md#reference-data) says what the folder holds.
"""


def main() -> None:
    parser = argparse.ArgumentParser(description="Rebuild docs/validation.md.")
    parser.add_argument("data", type=Path, help="the folder of public reference data")
    parser.add_argument("names", nargs="*", metavar="NAME", help=", ".join(SECTIONS))
    arguments = parser.parse_args()
    page, figures = DOCS / "validation.md", DOCS / "validation"
    figures.mkdir(exist_ok=True)
    rebuilt = {
        name: importlib.import_module(f"benchmarks.validation.{name}").section(
            arguments.data, figures
        )
        for name in arguments.names or SECTIONS
    }
    parts = re.split(r"<!-- (\w+) -->\n", page.read_text() if page.exists() else "")
    texts = dict(zip(parts[1::2], parts[2::2], strict=True)) | rebuilt
    body = [f"<!-- {name} -->\n{texts[name].strip()}\n" for name in SECTIONS if name in texts]
    page.write_text("\n".join([INTRODUCTION, *body]))


if __name__ == "__main__":
    main()
