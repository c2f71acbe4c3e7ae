"""A line bisection result in words, and its statistics with what each means."""

from neglectweb.findings.words import (
    Finding,
    Group,
    Statistic,
    Tone,
    count,
    evidence,
    grade,
    interval,
    number,
    p_value,
)
from scoring.bayes import BayesFit
from scoring.bisection import BisectionCaution, BisectionResult, BisectionWithheld
from scoring.norms import CONTROL_RANGES

REASONS: dict[BisectionWithheld | BisectionCaution, str] = {
    "no_marks": "No line was marked.",
    "too_few_for_weights": "The endpoint weights need at least 4 marked lines.",
    "ends_not_independent": "There are no endpoint weights, because the lines' left and right "
    "ends do not vary independently, as when all lines are centred.",
    "too_few_for_interval": "There are too few lines to give the bias an interval.",
    "too_few_for_bayes": "The Bayesian model needs at least 8 marked lines.",
    "one_line_length": "The Bayesian model needs lines of more than one length.",
    "other_protocol": "There is no verdict, because the norms hold only for the 32-line protocol.",
    "not_on_paper": "There is no verdict, because the norms hold only for tests on paper.",
    "too_many_skipped": "There is no verdict, because more than 2 of the 32 lines have no mark.",
    "lines_skipped": "Some lines have no mark, which may itself be a sign of neglect.",
    "few_trials": "With so few lines, the result is rough.",
    "near_limit": "Given the scatter of the marks, a retest may fall on the other side of the "
    "healthy limit.",
    "low_ews": "The marks follow the lines' ends less than healthy people's do, which suggests "
    "poor attention in general.",
    "dbe_disagrees": "The average error is outside the healthy range, on a side that the verdict "
    "does not name. Look at the lines.",
}
# Why a measure is missing is no caution to a doctor, and is said among the statistics.
MISSING = {
    "too_few_for_weights": "Endpoint weights",
    "ends_not_independent": "Endpoint weights",
    "too_few_for_bayes": "Bayesian model",
    "one_line_length": "Bayesian model",
}


def describe(result: BisectionResult) -> Finding:
    codes = (*result.withheld, *result.cautions)
    cautions = tuple(REASONS[code] for code in codes if code not in MISSING)
    if result.dbe_mm is None:
        return Finding("Cannot be scored", "none", " ".join(cautions))
    lean = f"{abs(result.dbe_mm):.1f} mm {'right' if result.dbe_mm > 0 else 'left'} of the middle"
    if abs(result.dbe_mm) < 0.05:
        lean = "at the middle"
    sentence = f"Over {count(result.trials, 'line')}, the marks lay on average {lean}."
    if result.ewb is None:
        sentence += " Left neglect would push them to the right, and right neglect to the left."
        return Finding(f"Marks {lean}", "none", sentence, cautions)
    if result.controls is None:
        sentence += (
            f" They followed the left end with a weight of {number(result.left_weight)} and the "
            f"right with {number(result.right_weight)}; even attention gives 0.50 each."
        )
        if result.ewb_low is None or result.ewb_high is None:
            return Finding(f"Marks {lean}", "none", sentence, cautions)
        if result.ewb_low <= 0 <= result.ewb_high:
            return Finding("No clear bias, no norms", "none", sentence, cautions)
        towards, away = ("Right", "left") if result.ewb > 0 else ("Left", "right")
        sentence += f" So the {away} end got less attention."
        return Finding(f"{towards}ward bias, no norms", "none", sentence, cautions)
    p = result.controls.p
    if result.verdict == "no_bias_shown":
        sentence += f" They followed both ends as evenly as healthy people's do ({p_value(p)})."
        tone: Tone = "clear" if set(result.cautions) <= {"near_limit"} else "none"
        return Finding("No neglect shown", tone, sentence, cautions)
    side = result.verdict.removesuffix("_neglect")
    sentence = (
        f"Over {count(result.trials, 'line')}, the marks followed the {side} end less than those "
        f"of 30 healthy people aged about 71. They lay on average {lean}"
    )
    # A patient who marks at a fixed distance from one end may err either way on average.
    against = result.dbe_mm * (1 if side == "left" else -1) < 0.05
    sentence += ", but the average can hide neglect." if against else "."
    # The controls' p ignores the scatter of this patient's own marks, which may explain the bias.
    if "near_limit" in result.cautions:
        sentence += " The evidence is weak."
        return Finding(f"Possible {side} neglect", "neglect", sentence, cautions)
    sentence += f" The evidence is {evidence(p)} ({p_value(p)})."
    return Finding(f"{grade(result.ewb)} {side} neglect", "neglect", sentence, cautions)


def statistics(result: BisectionResult) -> list[Group]:
    def healthy(name: str, places: int) -> str:
        normal = result.controls if name == "ewb" else CONTROL_RANGES[name]
        if result.controls is None or normal is None:
            return ""
        return f" Healthy range: {interval(normal.low, normal.high, places)}."

    weights = [
        Statistic(
            "Weighting bias (EWB)",
            number(result.ewb, 3, sign=True),
            "The right end's weight minus the left's: 0 is even, +1 ignores the left end and −1 "
            f"the right.{healthy('ewb', 2)}",
        ),
        Statistic(
            "95% interval",
            interval(result.ewb_low, result.ewb_high, 3, sign=True),
            "Where the true bias probably lies, allowing for the scatter of the marks.",
        ),
        Statistic(
            "Left and right weights",
            f"{number(result.left_weight)} and {number(result.right_weight)}",
            "How far the mark moves when that end of the line moves by 1 mm.",
        ),
        Statistic(
            "Weighting sum (EWS)",
            number(result.ews, 3),
            f"The two weights together; lower when attention is poor overall.{healthy('ews', 2)}",
        ),
    ]
    if controls := result.controls:
        value = f"t = {number(controls.t)}, {p_value(controls.p)}"
        meaning = "Crawford and Howell's two-sided test of the bias against 30 healthy people."
        weights.insert(2, Statistic("Against controls", value, meaning))
    errors = [
        Statistic(
            "Mean error (DBE)",
            number(result.dbe_mm, 1, sign=True, unit=" mm"),
            f"From the true middle to the mark; positive is rightward.{healthy('dbe_mm', 1)}",
        ),
        Statistic(
            "Percent deviation",
            number(result.percent_deviation, 1, sign=True, unit="%"),
            "The same error as a share of half the line.",
        ),
    ]
    groups = [Group("Scores", errors if result.ewb is None else weights + errors)]
    if result.bayes:
        groups.append(Group("Bayesian model", _model(result.bayes)))
    if missing := [Statistic(MISSING[c], "–", REASONS[c]) for c in result.withheld if c in MISSING]:
        groups.append(Group("Not given", missing))
    return groups


def _model(fit: BayesFit) -> list[Statistic]:
    estimates = (
        ("Left uncertainty", fit.sigma_left_mm, "How vaguely the left end is located."),
        ("Right uncertainty", fit.sigma_right_mm, "How vaguely the right end is located."),
        ("Left minus right", fit.sigma_difference_mm, "Positive in left neglect."),
        ("Centre spread", fit.sigma_centre_mm, "How far marks stray from the page's centre."),
        ("Expected length", fit.length_mean_mm, "The length assumed where an end is unclear."),
        ("Its variance", fit.length_var_mm2, "Small where the expected length is held rigidly."),
    )
    return [
        *(
            Statistic(
                name,
                number(value.mean, 1, unit=" mm²" if value is fit.length_var_mm2 else " mm"),
                f"{meaning} 95% interval: {interval(value.low, value.high, 1)}.",
            )
            for name, value, meaning in estimates
        ),
        Statistic(
            "Alpha and beta",
            f"{number(fit.alpha, 1)} and {number(fit.beta, 3)} per mm",
            "The shape and rate of the gamma distribution with that mean and variance.",
        ),
    ]
