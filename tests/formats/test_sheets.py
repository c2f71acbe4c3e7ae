"""Cancel's files, and marks or taps matched to a sheet."""

from dataclasses import replace

import pytest

from neglectweb import formats
from neglectweb.formats import FileError, Options, cancel
from neglectweb.layouts import Item, TargetLayout
from neglectweb.responses import GapFigure, HitResponses, Point

INI = """[STR]
ImageName=C:\\Tests\\100% rings.png
[INT]
MaxX=900
MaxY=600
nCheck=3
[Check]
Point1=100|50|1|1|0
Point2=200|60|1|2|0
Point3=300|70|0|1|1
Point4=999|999|1|1|0
"""
SHEET = TargetLayout(
    1000,
    600,
    (Item(100, 100), Item(500, 100), Item(900, 400)),
    demonstration=(Item(500, 300),),
    distractors=(Item(520, 100),),
)


def test_a_cancel_file_without_its_stale_points():
    [test] = formats.read_tests("saved as.txt", INI.encode("utf-16"))
    gaps = (GapFigure(200, 60, "left", marked_whole=True, marked_broken=False),)
    assert test.responses == HitResponses(
        (100, 300), (True, False), (50, 70), size=(900, 600), gaps=gaps, marked_broken=(1,)
    )
    assert cancel.read_test(cancel.write_test(test.responses)).responses == test.responses
    layout, image_name = cancel.read_layout(INI.encode())
    assert image_name == "100% rings.png"
    assert cancel.read_layout(cancel.write_layout(layout, image_name)) == (layout, image_name)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("nCheck=3", "nCheck=5", "Point5 is missing"),
        ("200|60|1|2|0", "200|60", "Row 9: Point2"),
        ("Point3", "Point2", "Row 10: .point2. is given twice"),
        ("[INT]", "[BOOL]\nCopyTask=1\n[INT]", "figure-copying"),
        ("nCheck=3", "nCheck=2001", "at most 2,000"),
    ],
)
def test_a_bad_cancel_file(old, new, message):
    with pytest.raises(FileError, match=message):
        formats.read_tests("a.ini", INI.replace(old, new).encode())


def test_other_units_reach_cancel_with_the_same_scores():
    x = tuple(-4.5 + column for column in range(10))
    responses = HitResponses(x, tuple(at > 0 for at in x), y=x, y_up=True)
    ours, theirs = (
        responses.score(),
        cancel.read_test(cancel.write_test(responses)).responses.score(),
    )
    assert theirs.horizontal.coc == pytest.approx(ours.horizontal.coc, abs=1e-3)
    assert theirs.vertical.verdict == ours.vertical.verdict == "lower_neglect"


def test_marks_go_to_the_nearest_printed_thing():
    marks = b"X,Y\n104,97\n99,101\n900,410\n515,100\n500,300\n"
    [test] = formats.read_tests("marks.csv", marks, Options(targets=SHEET))
    assert test.responses.hit == (True, False, True)
    assert test.responses.repeats == (0,)
    assert test.responses.false_alarms == (Point(515, 100),)
    assert test.notes == ("1 of the 5 marks matched no target (row 5).",)


def test_marks_in_the_wrong_direction_or_units_are_refused():
    upward = b"x,y\n100,500\n900,200\n"
    with pytest.raises(FileError, match="2 of the 2 marks lie on no target"):
        formats.read_tests("marks.csv", upward, Options(targets=SHEET))
    options = Options(targets=replace(SHEET, px_per_mm=10), y_up=True)
    for marks in (upward, b"x (mm),y (mm)\n10,50\n90,20\n"):
        assert formats.read_tests("m.csv", marks, options)[0].responses.hit == (True, False, True)


def test_a_log_with_no_taps_is_a_sheet_with_no_hits():
    [test] = formats.read_tests("raw.txt", b"ppname\ttime\tx\ty\n", Options(targets=SHEET))
    assert (test.responses.hit, test.responses.taps, test.medium) == ((False,) * 3, (), "screen")


def test_a_table_of_targets():
    layout = formats.read_layout("t.csv", b"x;y;type\n10;5;whole\n20;7,5;Left gap\n30;9;demo\n")
    assert layout.items == (Item(10, 5), Item(20, 7.5, "left_gap"))
    assert layout.demonstration == (Item(30, 9),)
    assert formats.read_layout("t.csv", b"10,5\n20,7\n").items == (Item(10, 5), Item(20, 7))
