"""The 72 people of Gong et al. (2023), with our scores and the authors' own."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.base import BaseEstimator
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import LeaveOneOut, cross_val_score
from sklearn.tree import DecisionTreeClassifier

import scoring
from scoring.checks import Flags, Floats

REGRESSION = ("left_weight", "right_weight", "ewb", "ews", "dbe_mm")
BAYESIAN = (
    "sigma_left_mm",
    "sigma_right_mm",
    "sigma_centre_mm",
    "length_mean_mm",
    "length_var_mm2",
)
# As in the authors' R code: no penalty, and the default limits of R's `tree`.
LOGISTIC = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-8)
TREE = DecisionTreeClassifier(
    criterion="entropy", min_samples_split=10, min_samples_leaf=5, random_state=0
)

Measures = dict[str, Floats]  # one value for each person


@dataclass(frozen=True)
class Study:
    names: list[str]
    left: Floats
    right: Floats
    marks: Floats  # a row for each person
    results: list[scoring.BisectionResult]
    authors: Measures
    other_tests: Measures  # of the patients only

    @property
    def patient(self) -> Flags:
        return np.char.startswith(self.names, "VN")

    @property
    def converged(self) -> Flags:
        return self.authors["max_rhat"] <= 1.01

    @property
    def errors(self) -> Floats:
        return self.marks - (self.left + self.right) / 2

    def expected_error(self, person: int, lengths: Floats) -> Floats:
        """The fitted observer's mean error on lines of these lengths. It takes the gamma for a
        normal distribution, and leaves out the pull towards the page centre."""
        fit = self.results[person].bayes
        assert fit is not None
        half_var = fit.length_var_mm2.mean / 4
        left_var, right_var = fit.sigma_left_mm.mean**2, fit.sigma_right_mm.mean**2
        lean = (left_var - right_var) / (left_var + right_var + 4 * half_var)
        return lean * (lengths - fit.length_mean_mm.mean) / 2


def load_study(data: Path) -> Study:
    trials, authors, other_tests = (
        _columns(data / "bisection" / f"{name}.csv")
        for name in ("marks", "authors_fits", "other_tests")
    )
    names = authors.pop("participant").tolist()
    if other_tests.pop("participant").tolist() != [name for name in names if "VN" in name]:
        raise ValueError("other_tests.csv does not list the patients of authors_fits.csv in order.")
    left, right, *marks = (trials[name].astype(float) for name in ("L", "R", *names))
    results = [scoring.score_bisection(left, right, mark) for mark in marks]
    authors["sigma_difference_mm"] = authors["sigma_left_mm"] - authors["sigma_right_mm"]
    return Study(names, left, right, np.array(marks), results, authors, other_tests)


def measures(results: list[scoring.BisectionResult]) -> Measures:
    """Our regression measures and posterior means, under the names of the authors' columns."""
    return {name: np.array([getattr(one, name) for one in results]) for name in REGRESSION} | {
        name: np.array([getattr(one.bayes, name).mean for one in results])
        for name in (*BAYESIAN, "sigma_difference_mm")
    }


def accuracy(classifier: BaseEstimator, patient: Flags, *predictors: Floats) -> float:
    """The share of people put in the right group by a classifier trained on all the others."""
    table = np.column_stack(predictors)
    return float(cross_val_score(classifier, table, patient, cv=LeaveOneOut()).mean())


def _columns(path: Path) -> dict[str, np.ndarray]:
    table = np.genfromtxt(path, delimiter=",", names=True, dtype=None)
    return {name: table[name] for name in table.dtype.names or ()}
