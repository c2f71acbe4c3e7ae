import numpy as np
import pytest
from scipy.spatial.distance import cdist

from neglectweb import pictures
from neglectweb.formats.cancel import read_layout
from neglectweb.printing import render
from neglectweb.printing.forms import Form
from neglectweb.sheets.likeness import figures_like


def check_found(picture, layout, figure, within):
    wanted = np.array([(item.x, item.y) for item in layout.items if item.figure == figure])
    found = figures_like(pictures.encode(picture, "JPEG"), *wanted[3])
    assert len(found) == len(wanted)
    assert cdist(wanted, [(f["x"], f["y"]) for f in found]).min(axis=1).max() < within


@pytest.mark.parametrize(
    ("kind", "figure"), [("letters", "whole"), ("gaps", "whole"), ("gaps", "left_gap")]
)
def test_one_figure_finds_its_like_and_no_other(kind, figure):
    form = Form(kind, 8)
    check_found(render.picture(form), form.layout, figure, within=5)


@pytest.mark.parametrize(
    ("name", "figure"),
    [("letter.png", "whole"), ("Ota_Circle.jpg", "whole"), ("Ota_Circle.jpg", "right_gap")],
)
def test_it_agrees_with_cancels_layouts_of_real_sheets(shared, name, figure):
    path = shared / "cancel" / name
    layout, _ = read_layout(path.with_suffix(".ini").read_bytes())
    check_found(pictures.open_picture(path.read_bytes()), layout, figure, within=45)


def test_blank_paper_is_like_nothing():
    picture = render.picture(Form("letters", 8), px_per_mm=4)
    assert figures_like(pictures.encode(picture, "JPEG"), 5, 400) == []
