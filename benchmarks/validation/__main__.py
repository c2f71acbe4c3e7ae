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

| Question | Answer |
| --- | --- |
| Are Toraldo's results reproduced? | Yes, but for the [Appendix \
equation](#figure-2-and-the-appendix-equation), which fails at high hit rates and which we do not\
 use |
| Are people without neglect called neglect patients? | [At the nominal rate](#false-positives), \
whatever their hit rate. Fixed cut-offs do far worse. |
| Is neglect missed? | [Often](#power), when it is mild and the patient is also inattentive |
| Are Gong's results reproduced? | Their revised fits are, [person by person](#person-by-person).\
 The paper [differs in places](#each-difference-from-the-paper), mostly through its priors. |
| Are the bisection norms sound? | They rest on [30 controls](#our-verdicts), and have no \
independent test |
| Is a reported change real? | It is [seldom sampling noise](#change-and-the-severity-interval). \
Variation from day to day is not covered. |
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
