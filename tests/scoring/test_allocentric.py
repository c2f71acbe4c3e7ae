import csv
import re

import pytest
from scipy.stats import fisher_exact

from scoring import ScoringError, allocentric_a, allocentric_p, whole_only_p

NAMES = ("whole_correct", "left_as_whole", "right_as_whole", "left_as_broken", "right_as_broken")


def counts(*values):
    return dict(zip(NAMES, values, strict=True))


def test_the_index_equals_that_of_cancel(shared):
    folder = shared / "cancel/scored"
    with (folder / "expected.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["allocentric_a"]]
    assert len(rows) == 4
    for row in rows:
        items = re.findall(r"\|(\d)\|(\d)\|(\d)$", (folder / row["file"]).read_text(), re.M)
        whole = [sum(item[:2] == ("1", kind) for item in items) for kind in "123"]
        broken = [sum(item[1:] == (kind, "1") for item in items) for kind in "23"]
        assert allocentric_a(**counts(*whole, *broken)) == pytest.approx(
            float(row["allocentric_a"])
        )
        shown = allocentric_p(**counts(*whole, *broken)) < 0.05
        assert shown == ("egocentric" not in row["file"])


def test_p_is_fishers_and_the_same_for_either_side():
    expected = 2 * fisher_exact([[9, 11], [2, 18]], alternative="greater").pvalue
    assert allocentric_p(**counts(20, 9, 2, 11, 18)) == pytest.approx(expected)
    assert allocentric_p(**counts(20, 2, 9, 18, 11)) == pytest.approx(expected)


def test_with_whole_figures_alone_p_is_fishers_and_never_contradicts_the_counts():
    expected = 2 * fisher_exact([[9, 16], [1, 19]], alternative="greater").pvalue
    assert whole_only_p(9, 25, 1, 20) == whole_only_p(1, 20, 9, 25) == pytest.approx(expected)
    assert whole_only_p(5, 40, 4, 4) == whole_only_p(4, 40, 4, 4) == 1
    with pytest.raises(ScoringError, match="among those seen"):
        whole_only_p(5, 4, 0, 4)


def test_figures_that_were_never_reached_do_not_sway_p():
    assert allocentric_a(**counts(8, 0, 0, 2, 14)) > 0.3
    assert allocentric_p(**counts(8, 0, 0, 2, 14)) == 1


def test_undefined_and_impossible_counts():
    assert allocentric_a(**counts(0, 1, 1, 1, 1)) is None
    assert allocentric_p(**counts(20, 5, 0, 0, 0)) is None
    with pytest.raises(ScoringError, match="negative"):
        allocentric_a(**counts(20, -1, 0, 5, 5))
