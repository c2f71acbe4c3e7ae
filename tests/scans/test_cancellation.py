import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.simulator import sheets
from benchmarks.simulator.camera import Shot
from benchmarks.simulator.faults import FAULTS, spoilt
from benchmarks.simulator.pens import draw
from neglectweb import pictures
from neglectweb.layouts import Item, TargetLayout
from neglectweb.scans.cancellation import read_sheet
from neglectweb.scans.refusal import OrientationError, RefusalError
from tests.scans.pictured import PENS, blank_sheet, left_neglect, marked, scanned, taken


def read(photo, sheet, **options):
    return read_sheet(pictures.open_picture(photo), sheet.picture, sheet.layout, **options)


def found(reading):
    return [mark.marked for mark in reading.marks]


def reason(photo, sheet):
    with pytest.raises(RefusalError) as refusal:
        read(photo, sheet)
    return refusal.value.reason


@pytest.mark.parametrize(
    ("name", "shape", "pen", "turns"),
    [
        ("letter", "tick", "pencil", 1),
        ("alberts", "stroke", "yellow highlighter", 2),
        ("Ota_Circle", "ring", "red felt tip", 3),
        ("dense", "ring", "black ballpoint", 0),
    ],
)
def test_a_sheet_is_read_by_its_content(shared, name, shape, pen, turns):
    sheet = blank_sheet(name, 1, shared)
    alarms = 2 if name in ("letter", "dense") else 0
    photo = taken(marked(sheet, shape, pen, alarms), turns=turns, tilt=22, curl=6, shadow=0.5)
    reading = read(photo, sheet)
    assert found(reading) == left_neglect(sheet).tolist()
    assert sum(mark.unsure for mark in reading.marks) <= 2
    assert len(reading.on_distractors) == alarms
    assert not reading.may_be_mirrored
    if shape == "ring":
        rings = left_neglect(sheet) & [item.figure == "whole" for item in sheet.layout.items]
        assert [mark.ringed is True for mark in reading.marks] == rings.tolist()


@pytest.mark.parametrize("fault", FAULTS)
def test_what_cannot_be_seen_is_refused_and_never_scored_as_omissions(fault):
    sheet = blank_sheet("dense", 1)
    photo = spoilt(np.random.default_rng(3), marked(sheet), sheet, Shot(megapixels=1.5), fault)
    assert reason(photo, sheet) == FAULTS[fault]


def test_the_mirror_image_of_a_nearly_symmetric_sheet_is_refused(shared):
    sheet = blank_sheet("Ota_Circle", 1, shared)
    assert reason(scanned(marked(sheet)[:, ::-1]), sheet) == "mirrored"


def test_another_form_is_refused_with_or_without_its_corner_marks():
    page, other = marked(blank_sheet("letters", 1)), blank_sheet("letters", 2)
    assert reason(scanned(page), other) == "other_form"
    page[:160] = page[-160:] = 250
    assert reason(scanned(page), other) == "other_sheet"


def test_a_sheet_that_looks_the_same_upside_down_is_asked_about():
    dense = blank_sheet("dense", 1)
    page = np.array(dense.picture)
    page[:, 1485:] = page[::-1, 1484::-1]
    half = [item for item in dense.layout.items if item.x < 1100]
    items = (*half, *(Item(2969 - item.x, 2099 - item.y) for item in half))
    sheet = sheets.Sheet(Image.fromarray(page), TargetLayout(2970, 2100, items))
    photo = scanned(marked(sheet, "cross"))
    with pytest.raises(OrientationError) as question:
        read(photo, sheet)
    assert len(question.value.choices) == 2
    assert found(read(photo, sheet, way_up=1)) == (~left_neglect(sheet)).tolist()


def test_an_unmarked_sheet_has_only_its_doubtful_ink_pointed_out():
    sheet = blank_sheet("shapes", 1)
    page = sheets.printed(np.random.default_rng(0), sheet.picture, 8)
    item = sheet.layout.items[20]
    underline = complex(item.x, item.y) / 10 + np.linspace(-3, 3, 20) + 4.6j
    draw(np.random.default_rng(0), page, 8, underline, PENS["pencil"])
    marks = read(scanned(page), sheet).marks
    assert [i for i, mark in enumerate(marks) if mark.marked or mark.unsure] == [20]
    assert marks[20].unsure


def test_print_that_shows_through_from_below_is_not_taken_for_marks():
    sheet = blank_sheet("shapes", 1)
    page = marked(sheet)
    below = cv2.resize(np.asarray(blank_sheet("letters", 2).picture), page.shape[1::-1])
    faint = 0.9 + 0.1 * cv2.blur(below, (5, 5))[..., None] / 255
    reading = read(scanned((page * faint).astype(np.uint8)), sheet)
    assert found(reading) == left_neglect(sheet).tolist()


@pytest.mark.parametrize("colour", ["white", "black"])
def test_a_blank_picture_without_figures_is_named_as_the_fault(colour):
    picture, layout = Image.new("RGB", (297, 210), colour), blank_sheet("dense", 1).layout
    assert reason(pictures.encode(picture, "PNG"), sheets.Sheet(picture, layout)) == "no_figures"
