"""`neglectweb sheet`: write one of our own forms, ready to print."""

import argparse
import sys
from pathlib import Path

from neglectweb.formats.cancel import write_layout
from neglectweb.layouts import TargetLayout
from neglectweb.printing import render
from neglectweb.printing.forms import KINDS, MAX_SEED, PAPERS, Form


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="neglectweb sheet",
        description="Write sheet.pdf and, for a cancellation sheet, sheet.png and sheet.ini.",
    )
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument(
        "--seed",
        type=int,
        help=f"the same seed gives the same form, modulo {MAX_SEED + 1} (default: a fresh one)",
    )
    parser.add_argument("--out", type=Path, default=Path(), help="folder (default: this one)")
    parser.add_argument("--paper", choices=PAPERS, type=str.lower, default="a4")
    options = parser.parse_args(arguments)

    if options.seed is None:
        form = Form.fresh(options.kind, options.paper)
    else:
        form = Form(options.kind, options.seed % (MAX_SEED + 1), options.paper)
    files = {"sheet.pdf": render.pdf(form)}
    if isinstance(layout := form.layout, TargetLayout):
        files["sheet.png"] = render.png(form)
        files["sheet.ini"] = write_layout(layout, "sheet.png")
    try:
        options.out.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (options.out / name).write_bytes(content)
    except OSError as error:
        print(f"{error.filename or options.out}: {error.strerror}", file=sys.stderr)
        return 1
    print(f"Form {form.code}: wrote {', '.join(files)} in {options.out}")
    return 0
