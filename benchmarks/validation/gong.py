"""Line bisection against Gong, Zhao, McIntosh & Lucas (2023), on their 72 people."""

from collections import Counter
from pathlib import Path

import numpy as np
from scipy import stats

import scoring
from benchmarks.validation import bisection_simulations
from benchmarks.validation.gong_data import (
    BAYESIAN,
    LOGISTIC,
    REGRESSION,
    TREE,
    Measures,
    Study,
    accuracy,
    load_study,
    measures,
)
from benchmarks.validation.gong_figures import draw_cross_over, draw_groups
from benchmarks.validation.slow_bayes import slow_fit
from benchmarks.validation.tables import table

LABELS = {
    "dbe_mm": "DBE",
    "centred_dbe_mm": "DBE on the centred lines",
    "ewb": "EWB",
    "sigma_left_mm": "Left uncertainty",
    "sigma_right_mm": "Right uncertainty",
    "sigma_centre_mm": "Centre uncertainty",
    "sigma_difference_mm": "Left minus right uncertainty",
    "length_mean_mm": "Expected length",
    "length_var_mm2": "Variance of expected length",
}
# What the paper prints.
PAPER_T = {
    "sigma_left_mm": 4.69,
    "sigma_difference_mm": 3.80,
    "length_mean_mm": -2.32,
    "length_var_mm2": -6.45,
}
PAPER_R = 0.923
PAPER_ACCURACY = {
    ("sigma_left_mm",): (0.90, 0.92),
    ("sigma_left_mm", "sigma_right_mm"): (0.90, 0.92),
    ("ewb",): (0.85, 0.82),
    ("dbe_mm",): (0.76, 0.64),
}
PAPER_TABLE_1 = {
    "dbe_mm": (0.47, 0.28, 0.27, 0.21, 0.61),
    "centred_dbe_mm": (0.47, 0.28, 0.27, 0.21, 0.61),
    "ewb": (0.61, 0.52, 0.49, 0.40, 0.77),
    "sigma_left_mm": (0.59, 0.42, 0.40, 0.37, 0.75),
    "sigma_difference_mm": (0.61, 0.40, 0.34, 0.37, 0.73),
}
SUBSETS = 10


def section(data: Path, figures: Path) -> str:
    study = load_study(data)
    ours = measures(study.results)
    ours["centred_dbe_mm"] = study.errors[:, study.left == -study.right].mean(axis=1)
    draw_groups(study, ours, figures / "gong-groups.png")
    draw_cross_over(study, ("NC30", "VN16", "VN37", "VN46"), figures / "gong-cross-over.png")
    return f"""## Line bisection: Gong et al. (2023)

42 patients with a right-hemisphere stroke and 30 healthy controls each bisected 32 lines. The data
are those of McIntosh, Ietswaart & Milner (2017), as published by Gong, Zhao, McIntosh & Lucas.
The authors changed their priors after the paper, so there are two things to compare with: the
**paper**, and the **revised fits** in their repository, whose priors we use.

![Our left uncertainty lies on the line of equality with the authors'; it is higher in patients; \
and left minus right uncertainty rises with EWB]({figures.name}/gong-groups.png)

{_agreement(study, ours)}

{_groups(study, ours)}

{_classification(study, ours)}

{_table_1(study, ours)}

{_cross_over(study)}

![Error against line length for one control and three patients, with each fitted observer]\
({figures.name}/gong-cross-over.png)

{_differences(study)}

{_verdicts(study)}

{_fewer_lines(study, ours)}

{bisection_simulations.subsections()}
"""


def _agreement(study: Study, ours: Measures) -> str:
    largest = max(np.abs(ours[name] - study.authors[name]).max() for name in REGRESSION)
    rows = []
    for name in BAYESIAN:
        gap = np.abs(ours[name] - study.authors[name]) / study.authors[f"{name}_sd"]
        good, bad = gap[study.converged], gap[~study.converged]
        rows.append((LABELS[name], *(f"{x:.2f}" for x in (np.median(good), good.max(), bad.max()))))
    header = (
        "Parameter",
        f"Median of the {study.converged.sum()} converged",
        "Largest of those",
        f"Largest of the {(~study.converged).sum()} that did not converge",
    )
    return f"""### Person by person

The endpoint weights, EWB, EWS and DBE differ from the authors' by at most {largest:.7f}, which is
their rounding. The table gives the gap between our posterior mean and their revised fit, in their
posterior SDs. A fit of theirs counts as converged if its R-hat is at most 1.01.

{table(header, rows)}"""


def _groups(study: Study, ours: Measures) -> str:
    patient, rows = study.patient, []
    for name, printed in PAPER_T.items():
        theirs, mine = (
            stats.ttest_ind(source[name][patient], source[name][~patient])
            for source in (study.authors, ours)
        )
        means = f"{ours[name][~patient].mean():.1f}", f"{ours[name][patient].mean():.1f}"
        ts = (f"{t:.2f}" for t in (printed, theirs.statistic, mine.statistic))
        rows.append(
            (LABELS[name], *means, *ts, f"{mine.pvalue:.3f}" if mine.pvalue >= 0.001 else "< 0.001")
        )
    header = ("Measure", "Controls", "Patients", "t(70), paper", "Revised fits", "Ours", "Our p")
    r_theirs, r_ours = (
        np.corrcoef(source["sigma_difference_mm"], source["ewb"])[0, 1]
        for source in (study.authors, ours)
    )
    return f"""### Patients against controls

Group means are ours, in mm (mm² for the variance).

{table(header, rows)}

Left minus right uncertainty correlates with EWB at r = {PAPER_R} in the paper, {r_theirs:.3f} in
the revised fits and {r_ours:.3f} in ours."""


def _classification(study: Study, ours: Measures) -> str:
    rows = []
    for names, printed in PAPER_ACCURACY.items():
        row = [" + ".join(LABELS[name] for name in names)]
        for classifier, figure in zip((LOGISTIC, TREE), printed, strict=True):
            found = (
                accuracy(classifier, study.patient, *(source[name] for name in names))
                for source in (study.authors, ours)
            )
            row += [f"{value:.2f}" for value in (figure, *found)]
        rows.append(row)
    header = ("Predictor", "Logistic, paper", "Revised", "Ours", "Tree, paper", "Revised", "Ours")
    return f"""### Leave-one-out accuracy

This tells stroke patients from healthy people, which is not a diagnosis of neglect: not every
patient had it. One person is 0.014, and calling everyone a patient scores
{study.patient.mean():.2f}.

{table(header, rows)}"""


def _table_1(study: Study, ours: Measures) -> str:
    rows = []
    for name, printed in PAPER_TABLE_1.items():
        values = ours[name][study.patient]
        found = (np.corrcoef(values, scores)[0, 1] for scores in study.other_tests.values())
        cells = (f"{r:.2f} ({figure:.2f})" for r, figure in zip(found, printed, strict=True))
        rows.append((LABELS[name], *cells))
    return f"""### Table 1: correlations with other tasks

Pearson's r in the 42 patients, with the paper's figure in brackets.

{table(("Measure", *map(str.upper, study.other_tests)), rows)}"""


def _cross_over(study: Study) -> str:
    people = [
        person
        for person, result in enumerate(study.results)
        if study.patient[person] and result.verdict == "left_neglect"
    ]
    length = study.right - study.left
    lengths = np.unique(length)
    expected = np.array([study.expected_error(person, lengths) for person in people]).T
    rows = []
    for each, fitted in zip(lengths, expected, strict=True):
        seen = study.errors[people][:, length == each].mean(axis=1)
        means = f"{seen.mean():+.1f}", f"{fitted.mean():+.1f}"
        counts = (seen < 0).sum(), (fitted < 0).sum(), ((seen < 0) & (fitted < 0)).sum()
        rows.append((f"{each:.0f} mm", *means, *counts))
    header = (
        "Line",
        "Mean error (mm)",
        "Fitted error",
        "Patients who err leftward",
        "Fitted to do so",
        "Both",
    )
    return f"""### The cross-over effect

Someone who is unsure of the left end puts the mark about half an expected length from the right
end. On lines shorter than expected, that is left of the middle. The table covers the {len(people)}
patients whose verdict is left neglect. The fitted error takes the gamma for a normal distribution
and leaves out the pull towards the page centre.

{table(header, rows)}

The model finds the patients who cross over, but expects many more of them than there are. It has
no term for an error that is the same on every line, such as VN46's."""


def _differences(study: Study) -> str:
    slow = [
        slow_fit(study.left, study.right, marks, result.bayes)["sigma_left_mm"].mean
        for marks, result in zip(study.marks, study.results, strict=True)
        if result.bayes
    ]
    brute_force = accuracy(LOGISTIC, study.patient, np.array(slow))
    rows = [
        (
            "Every t, the r with EWB, accuracy from both uncertainties, Table 1's Bayesian rows",
            "The priors. Flat priors on the gamma's shape and rate, as in the paper, give no "
            "proper posterior; the revised ones are flat on its mean and variance. What is left "
            "between the revised fits and ours is their sampling error and unconverged runs.",
        ),
        (
            "Logistic accuracy of left uncertainty alone",
            "The authors' sampling error. One control, NC05, lies on the boundary: 4.53 mm in "
            "their fit and 4.57 in ours, with a posterior SD of 1.28. The classifier is the same, "
            f"and brute-force integration of all 72 posteriors gives {brute_force:.2f} too.",
        ),
        (
            "The DBE row of Table 1",
            "DBE on the 16 centred lines alone gives the printed row. Ours uses all 32, as do "
            "the authors' revised results.",
        ),
        (
            "Both accuracies of EWB",
            "One person each, and not established: the authors' own EWB values give our figures. "
            "Five people lie at the boundary, so that even rounding EWB to two decimals gives "
            "the printed logistic figure.",
        ),
        (
            "Tree accuracy of DBE",
            "Not established, and not the scores, which are equal. The authors used R's `tree` "
            "and we use scikit-learn with the same limits on the size of a node.",
        ),
        (
            "VN46, the paper's example of a fixed idea of length",
            "The priors. Under the revised ones this patient's expectation is broad, and the "
            "authors' later analysis shows VN37 instead.",
        ),
    ]
    return "### Each difference from the paper\n\n" + table(("Difference", "Cause"), rows)


def _verdicts(study: Study) -> str:
    counts = Counter(zip(study.patient, (r.verdict for r in study.results), strict=True))
    rows = [
        (name, *(counts[patient, v] for v in ("left_neglect", "no_bias_shown", "right_neglect")))
        for name, patient in (("Patients", True), ("Controls", False))
    ]
    flagged = [
        result
        for result, patient in zip(study.results, study.patient, strict=True)
        if not patient and result.verdict != "no_bias_shown"
    ]
    cautioned = sum("near_limit" in result.cautions for result in flagged)
    return f"""### Our verdicts

{table(("Group", "Left neglect", "No bias shown", "Right neglect"), rows)}

{len(flagged)} of the 30 controls lie outside their own 95% range, where 1 or 2 would be expected.
Of those, {cautioned} carry the caution that the result is near the limit. There is no second
group of controls to test the range on, and no patient with a left-hemisphere stroke."""


def _fewer_lines(study: Study, ours: Measures) -> str:
    rng = np.random.default_rng(2023)
    _, kind = np.unique(np.c_[study.left, study.right], axis=0, return_inverse=True)
    by_kind = np.argsort(kind, kind="stable").reshape(4, 8)
    names, rows = ("sigma_left_mm", "ewb", "dbe_mm"), []
    for repeats in (8, 6, 4, 2):
        found = []
        for _ in range(1 if repeats == 8 else SUBSETS):
            kept = (rng.permuted(by_kind, axis=1)[:, :repeats].ravel() for _ in study.names)
            results = [
                scoring.score_bisection(study.left[lines], study.right[lines], marks[lines])
                for lines, marks in zip(kept, study.marks, strict=True)
            ]
            part = measures(results)
            found.append(
                [accuracy(LOGISTIC, study.patient, part[name]) for name in names]
                + [np.sqrt(np.mean((part["ewb"] - ours["ewb"]) ** 2))]
            )
        *accuracies, drift = np.array(found).T
        cells = (
            f"{a.mean():.2f}" + (f" ({a.min():.2f}–{a.max():.2f})" if len(a) > 1 else "")
            for a in accuracies
        )
        rows.append((4 * repeats, *cells, f"{drift.mean():.3f}"))
    header = ("Lines", *(LABELS[name] for name in names), "EWB's distance from all 32 (RMS)")
    return f"""### With 24, 16 and 8 lines

Leave-one-out logistic accuracy: the mean and range over {SUBSETS} random subsets of each person's
trials, with the four lines equally often. Shorter tests get scores but no verdict, because the
controls' range holds for 32 lines.

{table(header, rows)}"""
