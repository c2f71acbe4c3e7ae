import cv2
import numpy as np
import pytest
from PIL import Image

from benchmarks.simulator import sheets
from benchmarks.simulator.camera import Shot
from benchmarks.simulator.faults import FAULTS, spoilt
from benchmarks.simulator.pens import Pen, draw, paths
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


def silently_wrong(reading, truth):
    return sum(m.marked != t and not m.unsure for m, t in zip(reading.marks, truth, strict=True))


def in_doubt(reading):
    return [index for index, mark in enumerate(reading.marks) if mark.unsure]


def unmarked(sheet):
    return sheets.printed(np.random.default_rng(0), sheet.picture, 8)


def centre(item):
    return complex(item.x, item.y) / 10


@pytest.mark.parametrize(("pen", "erased"), [("hard pencil", True), ("black marker", False)])
def test_a_black_and_white_scan_is_believed_only_if_the_pen_survives_it(pen, erased):
    sheet = blank_sheet("letters", 1)
    page = cv2.resize(marked(sheet, pen=pen), None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA)
    reading = read(scanned((page > 140) * np.uint8(255)), sheet)
    assert silently_wrong(reading, left_neglect(sheet)) == 0
    assert len(in_doubt(reading)) == 60 if erased else len(in_doubt(reading)) <= 2


def test_the_blank_picture_itself_is_not_taken_for_a_bleached_scan():
    sheet = blank_sheet("letters", 1)
    assert in_doubt(read(pictures.encode(sheet.picture, "PNG"), sheet)) == []


def test_pencil_lost_on_the_overexposed_side_is_not_taken_for_neglect():
    sheet = blank_sheet("dense", 1)
    page = marked(sheet, "ring", "hard pencil")
    light = np.clip(np.linspace(-0.5, 2.2, page.shape[1]), 0.85, 1.7)[:, None]
    reading = read(scanned(np.clip(page * light, 0, 255).astype(np.uint8)), sheet)
    assert found(reading) != left_neglect(sheet).tolist()
    assert silently_wrong(reading, left_neglect(sheet)) == 0


def test_one_faint_speck_does_not_put_an_unmarked_sheet_in_doubt():
    sheet = blank_sheet("gaps", 1)
    page, speck = unmarked(sheet), Pen("speck", (245, 245, 245), 0.5, grain=0)
    path = centre(sheet.layout.items[20]) + np.linspace(-1.5, 1.5, 20)
    draw(np.random.default_rng(0), page, 8, path, speck)
    assert in_doubt(read(scanned(page), sheet)) == [20]


def test_a_mark_inside_a_solid_figure_is_pointed_out():
    sheet = blank_sheet("dense", 1)
    page = np.maximum(unmarked(sheet), 50)
    path = centre(sheet.layout.items[20]) + np.linspace(-0.5, 0.5, 20)
    draw(np.random.default_rng(0), page, 8, path, PENS["black marker"])
    assert in_doubt(read(scanned(page), sheet)) == [20]


def test_among_rings_ink_that_only_passes_through_a_solid_target_is_doubtful():
    sheet, rng = blank_sheet("dense", 1), np.random.default_rng(0)
    page, index = marked(sheet, "ring"), int(np.argmin(left_neglect(sheet)))
    arc = paths(rng, "ring", 0, 9)[0][:12]
    draw(rng, page, 8, arc - arc[6] + centre(sheet.layout.items[index]), PENS["blue ballpoint"])
    assert in_doubt(read(scanned(page), sheet)) == [index]


def test_spreading_toner_does_not_look_like_ink_on_small_solid_figures():
    dense = blank_sheet("dense", 1)
    small = cv2.dilate(np.asarray(dense.picture), np.ones((21, 21), np.uint8))
    sheet = sheets.Sheet(Image.fromarray(small), dense.layout)
    page = 250 - (250 - cv2.GaussianBlur(unmarked(sheet), (0, 0), 1.5)) * 1.6
    assert in_doubt(read(scanned(page.clip(30).astype(np.uint8)), sheet)) == []


@pytest.mark.parametrize("colour", ["white", "black"])
def test_a_blank_picture_without_figures_is_named_as_the_fault(colour):
    picture, layout = Image.new("RGB", (297, 210), colour), blank_sheet("dense", 1).layout
    assert reason(pictures.encode(picture, "PNG"), sheets.Sheet(picture, layout)) == "no_figures"
