"""The 72 real people, against the authors' own results."""

import numpy as np
import pytest
from scipy import stats

from benchmarks.validation.gong_data import (
    BAYESIAN,
    LOGISTIC,
    REGRESSION,
    accuracy,
    load_study,
    measures,
)
from scoring import CONTROL_RANGES


@pytest.fixture(scope="module")
def study(shared):
    return load_study(shared)


@pytest.fixture(scope="module")
def ours(study):
    return measures(study.results)


@pytest.mark.parametrize("name", REGRESSION)
def test_regression_measures_equal_the_authors(study, ours, name):
    assert ours[name] == pytest.approx(study.authors[name], abs=1e-6)


@pytest.mark.parametrize("name", BAYESIAN)
def test_posteriors_match_the_65_converged_fits(study, ours, name):
    sd = np.array([getattr(result.bayes, name).sd for result in study.results])
    their_sd = study.authors[f"{name}_sd"]
    assert study.converged.sum() == 65
    assert (np.abs(ours[name] - study.authors[name]) / their_sd)[study.converged].max() < 0.2
    assert (sd / their_sd)[study.converged] == pytest.approx(1, abs=0.12)


def test_group_differences_and_correlations_are_reproduced(study, ours):
    def t(name):
        return stats.ttest_ind(ours[name][study.patient], ours[name][~study.patient]).statistic

    assert t("sigma_left_mm") == pytest.approx(4.26, abs=0.06)
    assert t("sigma_difference_mm") == pytest.approx(3.99, abs=0.06)
    r = np.corrcoef(ours["sigma_difference_mm"], ours["ewb"])[0, 1]
    assert r == pytest.approx(0.949, abs=0.003)
    sigma_left = ours["sigma_left_mm"][study.patient]
    row = [np.corrcoef(sigma_left, scores)[0, 1] for scores in study.other_tests.values()]
    assert row == pytest.approx([0.60, 0.43, 0.41, 0.37, 0.75], abs=0.006)


def test_leave_one_out_accuracy_is_reproduced(study, ours):
    def correct(name):
        return round(72 * accuracy(LOGISTIC, study.patient, ours[name]))

    assert (correct("dbe_mm"), correct("ewb")) == (55, 60)  # 0.76 and 0.83
    assert correct("sigma_left_mm") in (64, 65)  # 0.90, but for a control on the boundary


@pytest.mark.parametrize("name", CONTROL_RANGES)
def test_the_norms_summarise_the_30_controls(study, ours, name):
    values, stored = ours[name][~study.patient], CONTROL_RANGES[name]
    logged = name in ("sigma_left_mm", "sigma_right_mm")
    scaled = np.log(values) if logged else values
    limits = stats.t.interval(0.95, 29, scaled.mean(), scaled.std(ddof=1) * np.sqrt(31 / 30))
    expected = values.mean(), values.std(ddof=1), *(np.exp(limits) if logged else limits)
    tolerance = stored.sd * (0.02 if "sigma" in name else 1e-4)
    assert (stored.mean, stored.sd, stored.low, stored.high) == pytest.approx(
        expected, abs=tolerance
    )


def test_the_papers_most_severe_patient_has_left_neglect(study):
    result = study.results[study.names.index("VN16")]
    assert result.verdict == "left_neglect"
    assert result.bayes.sigma_difference_mm.low > 50
