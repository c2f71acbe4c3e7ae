"""Positions are measured on the PDF as a printer would draw it, not read back from our code."""

import cv2
import numpy as np
import pypdfium2
import pytest
from scipy.spatial.distance import cdist

from neglectweb import cli
from neglectweb.formats.cancel import read_layout
from neglectweb.layouts import Line
from neglectweb.printing import page as place
from neglectweb.printing import render
from neglectweb.printing.forms import TARGETS, Form, read_corner_ids

PAGE_MM = {"a4": (297, 210), "letter": (279.4, 215.9)}
PX = 10  # to the mm


def printed(pdf, paper):
    with pypdfium2.PdfDocument(pdf) as document:
        for page in document:
            assert np.array(page.get_size()) / 72 * 25.4 == pytest.approx(PAGE_MM[paper], abs=0.01)
            yield page.render(scale=PX * 25.4 / 72 - 1e-5, grayscale=True).to_numpy().copy()


def blots(grey):
    """Left, top, width and height of each piece of ink, in mm from the top left."""
    return cv2.connectedComponentsWithStats((grey < 128).astype(np.uint8))[2][1:, :4] / PX


def line_ends(grey):
    middle = len(grey) // 2
    ((left, _, width, _),) = blots(grey[middle - 100 : middle + 100])
    return np.array([left, left + width]) - grey.shape[1] / PX / 2


@pytest.mark.parametrize("paper", PAGE_MM)
@pytest.mark.parametrize("kind", TARGETS)
def test_each_figure_is_within_a_fifth_of_a_mm_of_its_stored_position(kind, paper):
    form = Form(kind, 31, paper)
    (grey,) = printed(render.pdf(form), paper)
    boxes, layout = blots(grey), form.layout
    stored = np.array([(item.x, item.y) for item in layout.items]) / layout.px_per_mm
    boxes = boxes[cdist(stored, boxes[:, :2] + boxes[:, 2:] / 2).argmin(axis=1)]
    for item, (x, y), (left, top, width, height) in zip(layout.items, stored, boxes, strict=True):
        # A gap shortens a circle's box on its own side, so measure from the other.
        across = {
            "whole": left + width / 2,
            "left_gap": left + width - height / 2,
            "right_gap": left + height / 2,
        }[item.figure]
        assert np.hypot(across - x, top + height / 2 - y) < 0.2
        if kind == "gaps":
            ink = [grey[round(y * PX), round((x + side) * PX)] < 128 for side in (-4, 4)]
            assert ink == [item.figure != "left_gap", item.figure != "right_gap"]


@pytest.mark.parametrize("paper", PAGE_MM)
def test_each_line_end_is_within_a_fifth_of_a_mm(paper):
    form = Form("bisection", 31, paper)
    for line, grey in zip(form.layout.lines, printed(render.pdf(form), paper), strict=True):
        assert line_ends(grey) == pytest.approx([line.left, line.right], abs=0.15)


def test_a_units_own_lines_are_printed_true():
    pages = printed(
        render.lines_pdf("Ours", [Line(-100, 100), Line(12.5, 130)], "letter"), "letter"
    )
    ends = np.array([line_ends(grey) for grey in pages])
    assert ends == pytest.approx(np.array([[-100, 100], [12.5, 130]]), abs=0.15)


@pytest.mark.parametrize("paper", PAGE_MM)
def test_the_margins_of_a_bisection_page_favour_no_side_and_hide_the_centre(paper):
    (grey,) = printed(render.pdf(Form("bisection", 31, paper), [5]), paper)
    height, width = grey.shape
    grey[height // 2 - 10 : height // 2 + 10] = 255  # rub out the line
    assert grey[height // 2 - 80 * PX : height // 2 + 80 * PX].min() == 255
    assert grey[:, width // 2 - 25 * PX : width // 2 + 25 * PX].min() == 255
    for x, y in place.CORNER_MARKS:  # alike in outline, not in pattern
        column, row = round(width / 2 + x * PX), round(height / 2 + y * PX)
        grey[row - 45 : row + 45, column - 45 : column + 45] = 0
    ink = (255.0 - grey).sum(axis=0)
    assert np.average(np.arange(width) + 0.5, weights=ink) == pytest.approx(width / 2, abs=PX)


def test_the_scale_bar_is_as_long_as_it_says():
    (grey,) = printed(render.pdf(Form("letters", 31)), "a4")
    widths = cv2.connectedComponentsWithStats((grey < 230).astype(np.uint8))[2][1:, 2] / PX
    assert widths[widths > 20] == pytest.approx([50, 50], abs=0.25)


def test_the_corner_marks_name_a_small_blurred_page():
    form = Form("bisection", 199_999, "letter")
    grey = cv2.GaussianBlur(np.array(render.picture(form, 17, px_per_mm=4)), (0, 0), 1.5)
    markers = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_1000)
    ids = cv2.aruco.ArucoDetector(markers).detectMarkers(grey)[1].ravel()
    assert len(ids) == 4
    assert read_corner_ids(ids) == (form, 17)


def run(monkeypatch, *arguments):
    monkeypatch.setattr("sys.argv", ["neglectweb", "sheet", *map(str, arguments)])
    return cli.main()


@pytest.mark.parametrize("kind", ["letters", "gaps"])
def test_the_command_writes_a_picture_and_a_layout_that_match_its_pdf(kind, tmp_path, monkeypatch):
    out = tmp_path / "new" / "folder"
    assert run(monkeypatch, kind, "--seed", 12, "--out", out) == 0
    (grey,) = printed((out / "sheet.pdf").read_bytes(), "a4")
    picture = cv2.imread(str(out / "sheet.png"), cv2.IMREAD_GRAYSCALE)
    assert np.mean((picture < 128) != (grey < 128)) < 0.002
    layout = read_layout((out / "sheet.ini").read_bytes())[0]
    assert (layout.height, layout.width) == picture.shape
    assert layout.items == Form(kind, 12).layout.items


def test_the_command_writes_only_a_pdf_for_bisection(tmp_path, monkeypatch):
    assert run(monkeypatch, "bisection", "--seed", 20270102, "--out", tmp_path) == 0
    assert [file.name for file in tmp_path.iterdir()] == ["sheet.pdf"]


def test_the_command_names_a_folder_that_it_cannot_write(tmp_path, monkeypatch, capsys):
    (tmp_path / "taken").touch()
    assert run(monkeypatch, "bisection", "--out", tmp_path / "taken") == 1
    assert "taken: File exists" in capsys.readouterr().err
