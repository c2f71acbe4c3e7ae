"""How often the reading of simulated photographs is wrong, in doubt or refused."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from benchmarks.simulator import sheets, trials
from benchmarks.simulator.camera import random_shot
from benchmarks.simulator.faults import FAULTS, spoilt
from benchmarks.simulator.pens import HELD_OUT_PENS, HELD_OUT_SHAPES, Pen
from benchmarks.validation.tables import table
from neglectweb import pictures
from neglectweb.scans import PHOTO_PIXELS
from neglectweb.scans.bisection import read_line
from neglectweb.scans.cancellation import SheetReading, read_sheet
from neglectweb.scans.corners import identify
from neglectweb.scans.refusal import RefusalError

FIRST_SEED = 130_000  # the reader was tuned on lower seeds
PHOTOGRAPHS, LINES, FAULTY = 210, 320, 14
NAMES = {
    "letters": "Our letters",
    "shapes": "Our shapes",
    "gaps": "Our gaps",
    "letter": "Letter sheet",
    "alberts": "Albert's lines",
    "Ota_Circle": "Ota's circles",
    "dense": "Dense solid figures",
}


def section(data: Path, figures: Path) -> str:
    cv2.setNumThreads(1)
    counts = {name: Counter[str]() for name in NAMES}
    for seed in range(FIRST_SEED, FIRST_SEED + PHOTOGRAPHS):
        trial = trials.cancellation_trial(seed, HELD_OUT_PENS, HELD_OUT_SHAPES, data)
        counts[trial.name].update(tally(trial))
    total = sum(counts.values(), Counter[str]())
    errors = np.abs([line_error(FIRST_SEED + i, HELD_OUT_PENS) for i in range(LINES)])
    measured = errors[np.isfinite(errors)]
    header = ("Sheet", "Pictures", "Refused", "Wrong way round", "Items", "Right")
    return f"""## Reading photographs (simulated)

Every picture here is simulated: none is a photograph of a patient's sheet. The seeds and the pens
were not used in tuning the reader, though the simulated camera was the same.
[Photographs](scans.md#how-it-was-tested) describes the simulator.

{
        table(
            (*header, "Wrong and not flagged", "Flagged"),
            [
                *(_row(NAMES[name], count) for name, count in counts.items()),
                _row("**All**", total),
                ("Goal", "≥ 200", "≤ 3%", 0, "", "≥ 99.5%", "≤ 0.1%", "≤ 5%"),
            ],
        )
    }

An item is a target, or any figure of a gap sheet. A flagged item counts as right only if the
reader's guess was right. On gap sheets, a ring was told from other marks wrongly, without a flag,
for {total["shape wrong"]:,} of {total["shapes"]:,} marks. Of {total["alarms"]:,} marks on
distractors, {total["alarms listed"]:,} were listed, with {total["alarms invented"]:,} more that
were not there (counted by picture).

### Bisection

Of {LINES} photographed pages, **{np.mean(errors <= 0.5):.1%}** were measured to within 0.5 mm (goal
99%). That leaves {np.sum(measured > 0.5)} further out, and {LINES - len(measured)} refused or left
for the clinician to measure. The median error was {np.median(measured):.2f} mm and the largest
{measured.max():.2f} mm.

### Pictures that must be refused

{table(("Fault", "Pictures", "Refused", "With the right reason"), _faults(data))}
"""


def tally(trial: trials.Trial) -> Counter[str]:
    reading = _read(trial.photo, trial.sheet)
    if isinstance(reading, RefusalError):
        return Counter(pictures=1, refused=1)
    marks, items = reading.marks, trial.sheet.layout.items
    wrong = np.array([mark.marked for mark in marks]) != trial.marked
    flagged = np.array([mark.unsure for mark in marks])
    count = Counter(pictures=1, items=len(marks), wrong=wrong.sum(), flagged=flagged.sum())
    count.update({"silent": (wrong & ~flagged).sum(), "turned": _turned(reading, trial)})
    if trial.sheet.layout.has_gaps:
        for mark, item, made in zip(marks, items, trial.marked, strict=True):
            ring = trial.shape == "ring" and item.figure == "whole"
            count["shapes"] += int(made)
            count["shape wrong"] += int(made and not mark.unsure and mark.ringed is (not ring))
    elif trial.name != "alberts":  # which has no distractors
        listed = len(reading.on_distractors)
        count["alarms"] = trial.false_alarms
        count["alarms listed"] = min(listed, trial.false_alarms)
        count["alarms invented"] = max(listed - trial.false_alarms, 0)
    return count


def line_error(seed: int, pens: tuple[Pen, ...]) -> float:
    """In mm; infinite where there is no single reading."""
    data, mark = trials.bisection_trial(seed, pens)
    photo = pictures.open_picture(data, PHOTO_PIXELS)
    try:
        known = identify(np.asarray(photo.convert("L")))
        marks = read_line(photo, known)[0] if known else []
    except RefusalError:
        marks = []
    return marks[0] - mark if len(marks) == 1 else np.inf


def _read(photo: bytes, sheet: sheets.Sheet) -> SheetReading | RefusalError:
    try:
        return read_sheet(pictures.open_picture(photo, PHOTO_PIXELS), sheet.picture, sheet.layout)
    except RefusalError as refusal:
        return refusal


def _turned(reading: SheetReading, trial: trials.Trial) -> bool:
    """Whether the straightened picture is more like the marked page turned or mirrored."""

    def detail(picture: np.ndarray) -> np.ndarray:
        small = cv2.resize(picture, (600, 420), interpolation=cv2.INTER_AREA).mean(2)
        return small - cv2.blur(small, (9, 9))

    seen, page = detail(np.asarray(reading.straightened)), detail(trial.page)
    ways = (page, page[::-1], page[:, ::-1], page[::-1, ::-1])
    return bool(np.argmax([(seen * way).sum() for way in ways]))


def _row(name: str, count: Counter[str]) -> tuple[object, ...]:
    items = count["items"]
    return (
        name,
        count["pictures"],
        f"{count['refused']} ({count['refused'] / count['pictures']:.1%})",
        count["turned"],
        f"{items:,}",
        f"{1 - count['wrong'] / items:.2%}",
        f"{count['silent']} ({count['silent'] / items:.2%})",
        f"{count['flagged'] / items:.2%}",
    )


def _faults(data: Path) -> list[tuple[object, ...]]:
    rows: list[tuple[object, ...]] = []
    for index, fault in enumerate([*FAULTS, "another sheet or form"]):
        reasons = []
        for seed in FIRST_SEED + 1000 + index * FAULTY + np.arange(FAULTY):
            rng, name = np.random.default_rng(seed), trials.SHEETS[seed % len(trials.SHEETS)]
            sheet = sheets.blank_sheet(name, int(seed), data)
            marked, pen = sheets.responses(rng, sheet.layout), HELD_OUT_PENS[seed % 5]
            page = sheets.marked_page(rng, sheet, marked, pen, str(rng.choice(HELD_OUT_SHAPES)))
            photo = spoilt(rng, page, sheet, replace(random_shot(rng), megapixels=3), fault)
            if fault not in FAULTS:
                other = "dense" if name in sheets.PUBLISHED else name
                sheet = sheets.blank_sheet(other, int(seed) + 1, data)
            if isinstance(refusal := _read(photo, sheet), RefusalError):
                reasons.append(refusal.reason)
        right = sum(reason.startswith(FAULTS.get(fault, "other_")) for reason in reasons)
        rows.append((fault.capitalize(), FAULTY, len(reasons), right))
    return rows
