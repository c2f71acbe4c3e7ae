"""`neglectweb score`: score the tests in files, with no database."""

import argparse
import json
import sys
import textwrap
from dataclasses import asdict
from pathlib import Path

import scoring
from neglectweb import findings, formats
from neglectweb.findings.words import interval, number
from neglectweb.formats import command_line
from neglectweb.responses import Result


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="neglectweb score", description="Score the cancellation and bisection tests in files."
    )
    parser.add_argument("--json", action="store_true", help="one JSON object a line for each test")
    command_line.add_arguments(parser)
    given = parser.parse_intermixed_args(arguments)
    try:
        options = command_line.options(given)
    except formats.FileError as error:
        print(f"{given.targets}: {error}", file=sys.stderr)
        return 1
    status = 0
    for path in given.files:
        try:
            tests = formats.read_tests(path.name, command_line.contents(path), options)
            for test, result in formats.scored(tests):
                print((_as_json if given.json else _in_words)(path, test, result))
        except formats.FileError as error:
            print(command_line.complaint(path, error), file=sys.stderr)
            status = 1
    return status


def _as_json(path: Path, test: formats.FoundTest, result: Result) -> str:
    about = {"participant": test.participant, "date": test.date, "label": test.label or test.task}
    return json.dumps(asdict(result) | about | {"file": path, "notes": test.notes}, default=str)


def _in_words(path: Path, test: formats.FoundTest, result: Result) -> str:
    title = ", ".join(
        str(part) for part in (path, test.participant, test.date, test.label or test.task) if part
    )
    finding = findings.describe(result)
    lines = [f"{finding.headline}. {finding.sentence}", *finding.cautions, _figures(result)]
    if test.y_assumed:
        lines.append("y was taken to grow downward; if it grows upward, add --y-up.")
    indented = (textwrap.indent(textwrap.fill(line, 96), "  ") for line in [*lines, *test.notes])
    return "\n".join(["".join(filter(str.isprintable, title)), *indented, ""])


def _figures(result: Result) -> str:
    if isinstance(result, scoring.HitsResult):
        axis = result.horizontal
        spread = interval(axis.severity_low, axis.severity_high, 3)
        figures = {
            f"Severity (95% interval {spread})": axis.severity,
            "MPH": axis.mph,
            "CoC": axis.coc,
            "z": axis.z,
            "allocentric index": result.allocentric_a,
            "best R": result.search.best_r if result.search else None,
            "Q score": result.search.q_score if result.search else None,
        }
    else:
        figures = {
            "DBE (mm)": result.dbe_mm,
            "EWB": result.ewb,
            "EWS": result.ews,
            "left uncertainty (mm)": result.bayes.sigma_left_mm.mean if result.bayes else None,
            "right uncertainty (mm)": result.bayes.sigma_right_mm.mean if result.bayes else None,
        }
    known = (f"{name} {number(value, 3)}" for name, value in figures.items() if value is not None)
    return "; ".join(known)
