import csv
import json
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.simulator.sheets import marked_page
from neglectweb.commands import read_scan, score
from neglectweb.commands import sheet as sheet_command
from neglectweb.layouts import Item
from tests.scans.pictured import PENS, blank_sheet, left_neglect, marked, scanned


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


@pytest.mark.parametrize("crosses", [False, True], ids=["whole ones only", "rings and crosses"])
def test_a_gap_sheet_is_scored_on_its_whole_figures(tmp_path, capsys, crosses):
    """The patient finds every whole figure, and takes each with a left gap for whole too."""
    assert sheet_command.main(["gaps", "--seed", "1", "--out", str(tmp_path)]) == 0
    sheet = blank_sheet("gaps", 1)
    figures = np.array([item.figure for item in sheet.layout.items])
    rng, pen = np.random.default_rng(1), PENS["blue ballpoint"]
    as_seen = replace(
        sheet.layout,  # the simulator rings whole figures and crosses the others
        items=[Item(i.x, i.y) if i.figure == "left_gap" else i for i in sheet.layout.items],
    )
    wanted = crosses | (figures != "right_gap")
    page = marked_page(rng, replace(sheet, layout=as_seen), wanted, pen, "ring")
    capsys.readouterr()
    assert run(tmp_path, scanned(page)) == 0
    printed = capsys.readouterr().out
    rows = list(csv.DictReader(printed.splitlines()))
    assert list(rows[0]) == ["x", "y", "hit", "unsure", "type", "means_broken"]
    assert [(row["type"], row["hit"] == "1", row["means_broken"] == "1") for row in rows] == [
        (figure, hit, crosses and figure == "right_gap")
        for figure, hit in zip(figures, wanted, strict=True)
    ]
    assert sum(row["unsure"] == "1" for row in rows) <= 0.05 * len(rows)

    (tmp_path / "marks.csv").write_text(printed)
    assert score.main([str(tmp_path / "marks.csv"), "--json"]) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["targets"] == result["hits"] == sum(figures == "whole")
    assert result["left_gaps_overlooked"] == sum(figures == "left_gap")
    assert result["right_gaps_overlooked"] == 0


def test_a_whole_figure_taken_for_broken_is_no_hit_and_doubt_about_a_gap_is_told(tmp_path, capsys):
    rows = [f"{x},0,1,0,whole,{x < 3:d}" for x in range(12)] + ["5,1,1,1,left_gap,1"]
    (tmp_path / "marks.csv").write_text("\n".join(["x,y,hit,unsure,type,means_broken", *rows]))
    assert score.main([str(tmp_path / "marks.csv")]) == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "Found 9 of 12 targets" in said
    assert "(row 14)" in said
