import io
import json

import numpy as np
import pypdfium2
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from PIL import Image

from neglectweb.common.models import StoredFile
from neglectweb.formats.cancel import write_layout
from neglectweb.layouts import Item, Line, TargetLayout
from neglectweb.printing import render
from neglectweb.printing.forms import Form
from neglectweb.sheets.models import Sheet
from tests import clinic

ROW = [(20 + 30 * i, 50) for i in range(12)]


def png(width=400, height=200):
    """White, but for its top left corner."""
    picture, file = Image.new("L", (width, height), 255), io.BytesIO()
    picture.paste(0, (0, 0, 40, 40))
    picture.save(file, "PNG")
    return SimpleUploadedFile("sheet.png", file.getvalue())


def table(points):
    text = "x,y\n" + "".join(f"{x},{y}\n" for x, y in points)
    return SimpleUploadedFile("targets.csv", text.encode())


def ini(width, height):
    layout = TargetLayout(width, height, tuple(Item(x, y) for x, y in ROW))
    return SimpleUploadedFile("sheet.ini", write_layout(layout, "sheet.png"))


def marks(points, role="whole"):
    return json.dumps([{"x": x, "y": y, "role": role} for x, y in points])


def places(sheet):
    return [(item.x, item.y) for item in sheet.layout.items]


def ours():
    return Sheet.objects.filter(name="Ours").latest("version")


def problems(response):
    return " ".join(text for texts in response.context["form"].errors.values() for text in texts)


@pytest.fixture
def add(signed_in):
    usual = {"name": "Ours", "task": "cancellation", "page": 1, "repeats": 1}
    return lambda way, **typed: signed_in.post(reverse(f"sheets:add_{way}"), usual | typed)


@pytest.fixture
def edit(signed_in):
    def post(sheet, points, page="edit", **typed):
        typed = {"name": "Ours", "marks": marks(points)} | typed
        return signed_in.post(reverse(f"sheets:{page}", args=[sheet.id]), typed)

    return post


@pytest.fixture
def draft(add):
    add("picture", picture=png())
    return ours()


def test_a_draft_is_offered_only_once_it_has_enough_targets(draft, edit):
    refused = edit(draft, ROW[:9])
    assert "needs 10 to 2,000 targets, and this one has 9" in problems(refused)
    assert refused.context["form"]["marks"].value() == marks(ROW[:9])
    assert draft not in Sheet.objects.library()
    edit(draft, ROW)
    assert places(Sheet.objects.library().get(id=draft.id)) == ROW


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (marks([*ROW, (401, 5)]), "off the sheet"),
        (marks([(5, y) for y in range(12)]), "all in one column"),
        (marks(ROW, "other"), "could not be read"),
        ('[{"x": NaN, "y": 1, "role": "whole"}]', "could not be read"),
    ],
)
def test_marks_that_cannot_be_scored_are_refused(draft, edit, text, message):
    assert message in problems(edit(draft, [], marks=text))


def test_editing_adds_a_version_and_leaves_a_used_sheet_alone(draft, edit, clinician, patient):
    edit(draft, ROW)
    test = clinic.make_test(clinician, patient, sheet=ours())
    for _ in range(2):  # a double tap
        edit(draft, ROW[1:])
    assert [(sheet.version, places(sheet)) for sheet in draft.versions()] == [
        (2, ROW[1:]),
        (1, ROW),
    ]
    assert test.current.sheet_id == draft.id
    assert [str(sheet) for sheet in Sheet.objects.library().filter(name="Ours")] == [
        "Ours, version 2"
    ]
    assert "Version 2 of this sheet was saved" in problems(edit(draft, ROW[2:]))


def test_only_a_draft_can_be_turned_or_discarded(draft, edit):
    edit(draft, ROW)
    assert "cannot be turned" in problems(edit(draft, ROW, turn=""))
    assert "Retire it instead" in problems(edit(draft, ROW, discard=""))
    assert edit(Sheet.objects.library()[0], ROW).status_code == 404


def test_turning_keeps_each_target_on_its_figure(draft, edit, signed_in):
    edit(draft, [(10, 30)], turn="")
    response = signed_in.get(reverse("sheets:picture", args=[draft.id]))
    picture = Image.open(io.BytesIO(response.content)).convert("L")
    assert (picture.size, places(ours())) == ((200, 400), [(170, 10)])
    assert picture.getpixel((170, 10)) < 50
    assert "no-store" in response["Cache-Control"]


def test_a_discarded_draft_leaves_no_picture(draft, edit):
    edit(draft, [], name="", discard="")
    assert not Sheet.objects.filter(id=draft.id)
    assert not StoredFile.objects.exists()


@pytest.mark.parametrize(
    ("points", "warning"),
    [
        (ROW, None),
        ([*ROW, *[(25, 50)] * 4], "crowd to the patient’s left"),
        ([*ROW, *[(345, 50)] * 4], "crowd to the patient’s right"),
        ([*ROW, (185, 190)], "crowd to the far edge"),
    ],
)
def test_the_editor_warns_of_a_lopsided_layout(draft, edit, points, warning):
    warnings = edit(draft, points, "check").json()["warnings"]
    assert [warning in text for text in warnings] == ([True] if warning else [])


def test_a_chosen_page_of_a_pdf_prints_again_at_its_true_size(add, signed_in):
    lines = render.lines_pdf("", [Line(-10, 10), Line(-100, 60)], "a4")
    add("picture", picture=SimpleUploadedFile("sheet.pdf", lines), page=2)
    response = signed_in.get(reverse("sheets:pdf", args=[ours().id]))
    with pypdfium2.PdfDocument(response.content) as document:
        grey = document[0].render(scale=254 / 72, grayscale=True).to_numpy()
        ink = np.flatnonzero(grey[1050] < 128) / 10 - 297 / 2
    assert (ink[0], ink[-1]) == pytest.approx((-100, 60), abs=0.2)


def test_an_upload_that_is_no_sheet_is_refused_with_the_cause(add):
    text = SimpleUploadedFile("sheet.png", b"not a picture")
    assert "not a JPEG, PNG or HEIC" in problems(add("picture", picture=text))
    one_page = SimpleUploadedFile("sheet.pdf", render.pdf(Form("gaps", 1)))
    assert "has no page 3" in problems(add("picture", picture=one_page, page=3))
    assert "Row 3" in problems(add("file", positions=table([(1, 2), ("far", 3)])))
    assert "another shape" in problems(add("file", positions=ini(200, 400), picture=png()))
    assert "off the sheet" in problems(add("file", positions=table(ROW), picture=png(100)))
    assert "under 8,192" in problems(add("file", positions=table(ROW), picture=png(9000, 60)))
    assert not StoredFile.objects.exists()


def test_a_cancel_file_follows_a_picture_of_another_resolution(add):
    add("file", positions=ini(400, 200), picture=png(800, 400), y_up="on")
    assert places(ours()) == [(2 * x, 2 * y) for x, y in ROW]


def test_a_table_is_in_the_pixels_of_its_picture_even_if_that_is_shrunk(add):
    add("file", positions=table(ROW), picture=png(8000, 250), y_up="on")
    assert np.array(places(ours())) == pytest.approx(np.array([(x, 200) for x, _ in ROW]) * 0.512)


@pytest.mark.parametrize(("y_up", "down"), [({}, 20), ({"y_up": "on"}, -20)])
def test_a_bare_table_keeps_its_units_sides_and_repeats(add, y_up, down):
    add("file", positions=table([(-60, -10), (20, 10)] * 5), **y_up)
    left, right = places(ours())[:2]
    assert np.subtract(right, left).tolist() == [80, down]
    assert places(ours()) == [left, right] * 5
    assert left[0] + right[0] == ours().layout.width


def test_a_grid_repeats_each_position(add, signed_in):
    for _ in range(2):  # a double tap
        add("grid", task="tactile", columns=4, rows=2, repeats=3)
    sheet = Sheet.objects.get(name="Ours")
    assert (
        "Tactile detection · 24 targets at 8 positions"
        in signed_in.get(sheet.get_absolute_url()).text
    )
    assert signed_in.get(reverse("sheets:picture", args=[sheet.id])).text.count("<circle") == 8
    assert "already called" in problems(add("grid", name="OURS", columns=12, rows=1))
    assert "limit is 2,000" in problems(add("grid", name="Big", columns=60, rows=60))


def test_a_protocol_is_read_as_people_type_it_and_can_be_edited(add, signed_in):
    add("lines", lines="200\r\n\r\n−80\t40,5\n-40, 80\n-20;20", repeats=2, shuffle="on")
    expected = {Line(-100, 100), Line(-80, 40.5), Line(-40, 80), Line(-20, 20)}
    lines = ours().layout.lines
    assert set(lines[:4]) == set(lines[4:]) == expected
    address = reverse("sheets:edit", args=[ours().id])
    rows = signed_in.get(address).context["form"]["lines"].value()
    signed_in.post(address, {"name": "Ours", "lines": f"{rows}\n50", "repeats": 1})
    assert (ours().version, ours().layout.lines) == (2, (*lines, Line(-25, 25)))


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("40,80", "two ends with a space"),  # 40.8 mm long, or from 40 to 80?
        ("80 -40", "left end given first"),
        ("0 200", "within 130 mm"),
        ("long", "is not a number"),
        ("100\n" * 500, "at most 500 lines"),
    ],
    ids=lambda text: text[:8],
)
def test_a_line_that_is_unclear_or_off_the_page_is_refused(add, row, message):
    assert message in problems(add("lines", lines=f"100\n{row}"))


def test_a_grid_is_edited_as_a_grid(add, signed_in):
    add("grid", task="tactile", columns=4, rows=2, repeats=3)
    url = reverse("sheets:edit", args=[ours().id])
    shape = {"name": "Ours", "columns": 4, "rows": 2, "repeats": 3}
    assert {name: signed_in.get(url).context["form"][name].value() for name in shape} == shape
    signed_in.post(url, shape | {"repeats": 5})
    assert (ours().version, ours().task, len(ours().layout.items)) == (2, "tactile", 40)


def test_a_lines_length_may_be_typed_with_its_unit(add):
    add("lines", lines="200 mm\n-80mm 40mm")
    assert ours().layout.lines == (Line(-100, 100), Line(-80, 40))


def test_marks_nested_without_end_are_refused(edit, draft):
    assert edit(draft, [], "check", marks='[{"nested":' + "[" * 100_000).status_code == 400
