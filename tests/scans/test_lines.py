import cv2
import numpy as np
import pytest

from benchmarks.simulator.pens import TUNING_PENS
from benchmarks.validation.scans import line_error
from neglectweb import pictures
from neglectweb.scans.bisection import read_line
from neglectweb.scans.corners import identify
from neglectweb.scans.refusal import RefusalError
from tests.scans.pictured import BISECTION, line_page, scanned, taken


def read(data):
    photo = pictures.open_picture(data)
    known = identify(np.asarray(photo.convert("L")))
    return known.form, known.page, read_line(photo, known)[0]


@pytest.mark.parametrize("seed", [2, 3, 4])
def test_a_photographed_mark_is_measured_to_half_a_millimetre(seed):
    assert abs(line_error(seed, TUNING_PENS)) <= 0.5


def test_an_upside_down_page_with_a_thumb_on_one_corner_is_measured_from_the_patients_left():
    page = line_page(5, 21.5, shape="cross")
    cv2.circle(page, (180, 100), 110, (220, 170, 140), -1)
    assert read(taken(page, turns=2, curl=6)) == (BISECTION, 5, pytest.approx([21.5], abs=0.5))


@pytest.mark.parametrize("marks", [(), (30, 62), (40, 44)])
def test_no_mark_and_two_marks_are_reported_as_they_are(marks):
    assert read(scanned(line_page(2, *marks)))[2] == pytest.approx(marks, abs=0.5)


def test_a_covered_line_and_a_mirror_image_are_refused():
    page = line_page(1, 60)
    with pytest.raises(RefusalError, match="mirror"):
        read(scanned(page[:, ::-1]))
    cv2.circle(page, (1000, 840), 70, (220, 170, 140), -1)
    with pytest.raises(RefusalError, match="covered"):
        read(scanned(page))
