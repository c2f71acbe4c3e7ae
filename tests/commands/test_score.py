import csv
import json
import subprocess
import sys

import pytest

from neglectweb.commands.score import main
from tests.support import ROOT

EXAMPLES = ROOT / "static" / "transfer" / "examples"


@pytest.fixture
def score(capsys):
    def run(*arguments):
        assert main([*map(str, arguments), "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return run


def table(path, delimiter=","):
    return list(csv.DictReader(path.read_text().splitlines(), delimiter=delimiter))


def test_cancels_own_scores(shared, score):
    folder = shared / "cancel" / "scored"
    rows = table(folder / "expected.csv")
    assert {row["file"] for row in rows} == {path.name for path in folder.glob("*.ini")}
    for row in rows:
        [result] = score(folder / row.pop("file"))
        axis = result["horizontal"]
        ours = {
            "mean_x_px": axis["mph"],
            "coc": axis["coc"],
            "hits": result["hits"],
            "targets": result["targets"],
            "coc_vertical": result["coc_vertical"],
            "left_found": axis["left_hits"],
            "left_missed": axis["left_targets"] - axis["left_hits"],
            "right_found": axis["right_hits"],
            "right_missed": axis["right_targets"] - axis["right_hits"],
            "allocentric_a": result["allocentric_a"],
        }
        assert ours == pytest.approx({k: float(v) if v else None for k, v in row.items()}, abs=1e-6)


@pytest.mark.parametrize("log", ["organised", "disorganised", "left-neglect"])
def test_cancellationtools_summaries(shared, score, log):
    folder = shared / "cancellationtools"
    [summary] = table(folder / log / "summary.txt", "\t")
    [result] = score(
        folder / log / "raw.txt", "--targets", folder / "targets.txt", "--size", "1920x1080"
    )
    assert (result["participant"], result["date"]) == (summary["ppname"], summary["testdate"])
    assert result["targets"] - result["hits"] == int(summary["om_tot"])
    theirs = {
        "omissions_left": "om_left",
        "omissions_right": "om_right",
        "revisits_immediate": "revisits_imm",
        "revisits_delayed": "revisits_del",
        "best_r": "bestR",
        "standardised_distance": "stand_interdist",
        "standardised_angle": "stand_angle",
        "mean_interval_s": "mean_intertime",
        "first_mark_across": "first_cancel_x",
    }
    for ours, name in theirs.items():
        assert result["search"][ours] == pytest.approx(float(summary[name]), abs=1e-6), ours


def test_all_72_real_people(shared, score):
    results = {r["participant"]: r for r in score(shared / "bisection" / "marks.csv")}
    rows = table(shared / "bisection" / "marks.csv")
    assert list(results) == list(rows[0])[2:]
    assert len(results) == 72
    for name, result in results.items():
        errors = [float(row[name]) - (float(row["L"]) + float(row["R"])) / 2 for row in rows]
        assert result["dbe_mm"] == pytest.approx(sum(errors) / 32)


def test_y_upward_reverses_only_the_vertical_verdict(tmp_path, score):
    path = tmp_path / "a.csv"
    path.write_text("x,y,hit\n" + "".join(f"{n},{n},{int(n > 9)}\n" for n in range(20)))
    for flags, vertical in [((), "upper_neglect"), (("--y-up",), "lower_neglect")]:
        [result] = score(path, *flags)
        assert (result["horizontal"]["verdict"], result["vertical"]["verdict"]) == (
            "left_neglect",
            vertical,
        )


def test_unsure_rows_from_a_scan_are_scored_as_proposed_and_named(tmp_path, score):
    path = tmp_path / "scan.csv"
    path.write_text("x,y,hit,unsure\n" + "".join(f"{n},0,1,{int(n == 3)}\n" for n in range(12)))
    [result] = score(path)
    assert result["hits"] == 12
    assert "unsure of 1 of the targets (row 5)" in result["notes"][0]


def test_each_bad_file_gets_one_line_and_the_rest_are_scored(tmp_path, capsys):
    (bad := tmp_path / "bad.csv").write_text("x,hit\n1,1\n2,\nthree,1\n")
    (short := tmp_path / "short.csv").write_text("x,hit\n1,1\n")
    assert main(map(str, [bad, tmp_path / "none.csv", short, EXAMPLES / "hits.csv"])) == 1
    out, err = capsys.readouterr()
    assert err.splitlines() == [
        f"{bad}: Row 3: hit is empty: write 1 or 0 (more in row 4)",
        f"{tmp_path / 'none.csv'}: No such file or directory",
        f"{short}: Row 2: A test needs 10 to 2,000 targets; this one has 1",
    ]
    assert "left neglect. Found" in out


def test_the_examples_are_scored_without_django():
    code = "import sys, neglectweb.cli as c; sys.exit(c.main() or 'django' in sys.modules)"
    command = [sys.executable, "-c", code, "score", "--json", *EXAMPLES.iterdir()]
    assert len(subprocess.check_output(command, cwd=ROOT).splitlines()) == 9
