"""Turning the marks that were found into what the entry page proposes."""

from dataclasses import dataclass
from itertools import groupby
from typing import TYPE_CHECKING

from neglectweb.findings.words import count
from neglectweb.layouts import TargetLayout
from neglectweb.responses import Point

if TYPE_CHECKING:
    from neglectweb.scans.cancellation import SheetReading

SAME_MARK_MM = 1.0  # two pictures of one page agree if their marks are this close


@dataclass(frozen=True)
class Found:
    """The fields of a cancellation sheet's `Proposal`."""

    marked: list[int]
    marked_broken: list[int]
    doubtful: list[int]
    false_alarms: list[Point]
    notes: list[str]


def found_on(layout: TargetLayout, reading: "SheetReading") -> Found:
    marks = dict(enumerate(reading.marks))
    marked = {i for i, mark in marks.items() if mark.marked}
    doubtful = {i for i, mark in marks.items() if mark.unsure}
    whole = {i for i, item in enumerate(layout.items) if item.figure == "whole"}
    broken: set[int] = set()
    notes = []
    if marked and layout.has_gaps:
        # Gap sheets come with several instructions, so the patient's own habit decides.
        rings, strokes = ({i for i in marked if marks[i].ringed is ring} for ring in (True, False))
        on_gaps = len(marked - whole) > 0.75 * len(marked)
        if min(len(rings), len(strokes)) >= max(2, 0.1 * len(marked)):
            swapped = len(rings & whole) / len(rings) < len(strokes & whole) / len(strokes) - 0.3
            broken = rings if swapped else strokes
            doubtful |= marked - rings - strokes
            meanings = ("broken", "whole") if swapped else ("whole", "broken")
            notes.append("A ring is taken to mean {}, and any other mark {}.".format(*meanings))
        else:
            broken = marked if on_gaps else set()
            doubtful |= min(rings, strokes, key=len)
            meaning = "broken" if on_gaps else "whole"
            notes.append(f"The marks are of one kind, and are taken to mean {meaning}.")
    if not marked:
        notes.append("No mark was found. Check on the paper that none is too faint to show.")
    if alarms := len(reading.on_distractors):
        notes.append(f"The patient also marked {count(alarms, 'distractor')}, shown by △.")
    return Found(
        sorted(marked - broken), sorted(broken), sorted(doubtful), [*reading.on_distractors], notes
    )


@dataclass(frozen=True)
class Protocol:
    """A reading for each line that has exactly one mark, and a reason for each of the others."""

    readings: dict[int, float]  # by the line's index
    problems: dict[int, str]
    missing: list[int]  # page numbers
    repeated: list[int]

    @property
    def notes(self) -> list[str]:
        return [
            f"{label} page{'s' * (len(pages) > 1)}: {_runs(pages)}."
            for label, pages in (("Missing", self.missing), ("Repeated", self.repeated))
            if pages
        ]


def _runs(pages: list[int]) -> str:
    runs = (list(run) for _, run in groupby(pages, lambda page: page - pages.index(page)))
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)


def collate(lines: int, pages: list[tuple[int, list[float]]]) -> Protocol:
    """Put together the marks of numbered pages, which may be in any order."""
    copies = [[marks for number, marks in pages if number == i + 1] for i in range(lines)]
    readings, problems = {}, {}
    for index, found in enumerate(copies):
        every = sorted(mark for marks in found for mark in marks)
        listed = " and ".join(f"{mark:g}" for mark in every)
        if not found:
            problems[index] = "This page is missing"
        elif not every:
            problems[index] = "No mark was found"
        elif all(len(marks) == 1 for marks in found) and every[-1] - every[0] <= SAME_MARK_MM:
            readings[index] = round(sum(every) / len(every), 1)
        elif len(found) > 1:
            problems[index] = f"Its {len(found)} pictures disagree: {listed} mm"
        else:
            problems[index] = f"No single clear mark: ink at {listed} mm"
    return Protocol(
        readings,
        problems,
        missing=[page for page, found in enumerate(copies, 1) if not found],
        repeated=[page for page, found in enumerate(copies, 1) if len(found) > 1],
    )
