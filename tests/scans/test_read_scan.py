import csv
import json

import pytest

from neglectweb.commands import read_scan, score
from neglectweb.commands import sheet as sheet_command
from tests.scans.pictured import blank_sheet, left_neglect, marked, scanned


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sheet")
    assert sheet_command.main(["letters", "--seed", "1", "--out", str(folder)]) == 0
    return folder


def run(folder, picture, sheet="sheet.ini"):
    (folder / "photo.jpg").write_bytes(picture)
    return read_scan.main([str(folder / "photo.jpg"), "--sheet", str(folder / sheet)])


def test_it_prints_the_marks_in_the_sheets_order_for_score_to_read(folder, capsys):
    sheet = blank_sheet("letters", 1)
    capsys.readouterr()
    assert run(folder, scanned(marked(sheet))) == 0
    printed = capsys.readouterr().out
    assert list(csv.reader(printed.splitlines())) == [
        ["x", "y", "hit", "unsure"],
        *(
            [str(item.x), str(item.y), str(int(hit)), "0"]
            for item, hit in zip(sheet.layout.items, left_neglect(sheet), strict=True)
        ),
    ]
    (folder / "marks.csv").write_text(printed)
    assert score.main([str(folder / "marks.csv"), "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["horizontal"]["verdict"] == "left_neglect"


def test_a_refusal_is_one_line_that_names_the_file_at_fault(folder, capsys):
    (folder / "lost.ini").write_text((folder / "sheet.ini").read_text().replace(".png", ".bmp"))
    capsys.readouterr()
    for picture, sheet, words in (
        (
            scanned(marked(blank_sheet("letters", 2))),
            "sheet.ini",
            "photo.jpg: This is another form",
        ),
        (b"text", "sheet.ini", "photo.jpg: This file is not a JPEG"),
        (b"", "lost.ini", "lost.ini: Its blank picture (ImageName=sheet.bmp)"),
        (b"", "none.ini", "none.ini: No such file"),
    ):
        assert run(folder, picture, sheet) == 1
        out, error = capsys.readouterr()
        assert (out, error.count("\n")) == ("", 1)
        assert words in error
