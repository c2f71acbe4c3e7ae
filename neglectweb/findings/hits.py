"""A hit/miss result in words, and its statistics with what each means."""

from neglectweb.findings.words import (
    Finding,
    Group,
    Statistic,
    count,
    evidence,
    grade,
    interval,
    number,
    p_value,
)
from scoring import Axis, Caution, HitsResult

CAUTIONS: dict[Caution, str] = {
    "few_hits": "So few targets were found that neglect is not ruled out.",
    "rests_on_few_hits": "This rests on only one or two found targets. Retest to confirm it.",
    "rests_on_few_omissions": "This rests on only one or two omissions. Retest to confirm it.",
    "low_hit_rate": "Many targets were missed, with no clear lean to one side. Consider a problem "
    "other than neglect, such as poor alertness, vision or understanding of the task.",
    "both_edges": "Targets were missed at both edges. These cancel out in the score, so look at "
    "the map.",
    "lopsided": "The targets crowd to one side, so the score uses their order (MOH) in place of "
    "their positions.",
    "false_alarms": "Other things were marked too. If the patient was guessing, the score "
    "understates any neglect.",
    "one_position": "The targets all lie at the same position from left to right.",
}


def side(axis: Axis) -> str:
    """ "left", "right", "upper" or "lower"; empty where no neglect is shown."""
    return axis.verdict.removesuffix("_neglect") if axis.verdict.endswith("_neglect") else ""


def side_within_objects(result: HitsResult) -> str:
    if result.allocentric_p is None or result.allocentric_p > result.alpha:
        return ""
    lean = result.allocentric_a or result.left_gaps_overlooked - result.right_gaps_overlooked
    return "left" if lean > 0 else "right"


def describe(result: HitsResult) -> Finding:
    axis, within = result.horizontal, side_within_objects(result)
    half = side(result.vertical) if result.vertical else ""
    # Omissions that gather at the top or the bottom are no sign of poor attention in general.
    codes = [code for code in axis.cautions if not (half and code == "low_hit_rate")]
    cautions = (*(CAUTIONS[code] for code in codes), *_gap_notes(result), *_vertical_notes(result))
    sentence, gaps = _counts(result), _even_gaps(result)
    if neglected := side(axis):
        # Missing a share s of the sheet, and nothing else, gives a severity of s / 2.
        share = 2 * abs(axis.severity or 0)
        if 0.01 <= share <= 0.9 and "rests_on_few_hits" not in codes:
            # Rounded down, so that the figure never lies in a worse band than the headline.
            sentence += (
                f" The bias is about as great as missing the {neglected}most "
                f"{int(100 * share + 1e-9)}% of the {'targets' if axis.lopsided else 'sheet'}."
            )
        sentence += f" The evidence is {evidence(axis.p or 0)} ({p_value(axis.p)}).{gaps}"
        return Finding(f"{grade(share)} {neglected} neglect", "neglect", sentence, cautions)
    if axis.p is not None:
        sentence += f" Chance alone could give this much lean to one side ({p_value(axis.p)})."
    sentence += gaps
    if within:
        return Finding(f"{within.title()} neglect within objects", "neglect", sentence, cautions)
    if half:
        return Finding(f"Possible {half} neglect", "none", sentence, cautions)
    if axis.severity is None:
        why = "" if result.hits else " With none found, no side can be judged."
        return Finding("Cannot be scored", "none", sentence + why, cautions)
    reassuring = set(cautions) <= {CAUTIONS["lopsided"]}
    return Finding("No neglect shown", "clear" if reassuring else "none", sentence, cautions)


def _counts(result: HitsResult) -> str:
    axis = result.horizontal
    if result.hits == result.targets:
        return f"Found all {result.targets:,} targets."
    found = f"Found {result.hits:,} of {count(result.targets, 'target')}"
    # On a lopsided sheet the verdict goes by order, and the halves may seem to contradict it.
    if axis.severity is None or axis.lopsided:
        return f"{found}."
    return (
        f"{found}: {axis.left_hits} of {axis.left_targets} on the left and "
        f"{axis.right_hits} of {axis.right_targets} on the right."
    )


def _overlooked(result: HitsResult) -> str:
    left, right = result.left_gaps_overlooked, result.right_gaps_overlooked
    return f"Overlooked {count(left, 'gap')} on the left of figures and {right} on the right"


def _even_gaps(result: HitsResult) -> str:
    """A gap sheet is given to ask about neglect within objects, so it says so when none shows."""
    if result.allocentric_a is None or side_within_objects(result):
        return ""
    if not result.left_gaps_overlooked + result.right_gaps_overlooked:
        return " No broken figure was taken for whole, so no neglect within objects is shown."
    p = p_value(result.allocentric_p)
    return f" {_overlooked(result)}, which does not show neglect within objects ({p})."


def _gap_notes(result: HitsResult) -> list[str]:
    overlooked = _overlooked(result)
    if within := side_within_objects(result):
        index = f"index {number(result.allocentric_a)}, " if result.allocentric_a else ""
        return [
            f"{overlooked}: {within} neglect within objects "
            f"({index}{p_value(result.allocentric_p)})."
        ]
    if result.allocentric_a is None and result.left_gaps_overlooked + result.right_gaps_overlooked:
        return [
            f"{overlooked}. Neglect within objects is not ruled out: its index needs both a whole "
            "and a broken figure to be marked correctly."
        ]
    return []


def _vertical_notes(result: HitsResult) -> list[str]:
    if not (result.vertical and (half := side(result.vertical))):
        return []
    slender = {"rests_on_few_hits", "rests_on_few_omissions"} & {*result.vertical.cautions}
    return [
        f"More was missed in the {half} part of the sheet ({p_value(result.vertical.p)}), which "
        f"may be {half} neglect{', but rests on only one or two targets' if slender else ''}."
    ]


def statistics(result: HitsResult) -> list[Group]:
    across = result.horizontal
    groups = [Group("Left to right", _scores(across, "Positive means neglect of the left."))]
    if result.allocentric_a is not None:
        meaning = (
            "Compares errors on figures with a gap on the left and on the right. Positive means "
            "that the left of each figure is neglected, wherever it lies."
        )
        value = f"{number(result.allocentric_a, 3, sign=True)} ({p_value(result.allocentric_p)})"
        groups[0].statistics.insert(2, Statistic("Allocentric index", value, meaning))
    groups.append(Group("Other measures", _others(across)))
    if down := result.vertical:
        verdict = f"{side(down).title()} neglect" if side(down) else "No bias shown"
        leading = Statistic(
            "Verdict",
            verdict if down.severity is not None else "Cannot be scored",
            "The same test, run from top to bottom.",
        )
        y_up = (result.coc_vertical or 0) * (down.coc or 0) > 0
        sign = (
            f"Positive means neglect of the {'lower' if y_up else 'upper'} part."
            if down.coc
            else ""
        )
        coc = Statistic(
            "Vertical CoC",
            number(result.coc_vertical, 3, sign=True),
            "The Centre of Cancellation from bottom to top; positive is upward, as in Cancel.",
        )
        groups.append(Group("Top to bottom", [leading, *_scores(down, sign), coc]))
    return groups


def _scores(axis: Axis, sign: str) -> list[Statistic]:
    return [
        Statistic(
            "Severity (MOH)" if axis.lopsided else "Severity (MPH)",
            number(axis.severity, 3, sign=True),
            f"The mean {'rank' if axis.lopsided else 'position'} of the hits, from −0.5 at one "
            f"outermost target to +0.5 at the other; 0 is no bias. {sign}",
        ),
        Statistic(
            "95% interval",
            interval(axis.severity_low, axis.severity_high, 3, sign=True),
            "Where the true severity probably lies, allowing for chance in what was found.",
        ),
        Statistic(
            "Probability by chance",
            p_value(axis.p),
            "How often someone without neglect who found as many targets would lean this far, to "
            "either side. It needs no control group.",
        ),
        Statistic(
            "z",
            number(axis.z, sign=True),
            f"The bias in standard deviations of chance (SD {number(axis.sd, 4)}).",
        ),
    ]


def _others(axis: Axis) -> list[Statistic]:
    def percent(share: float | None, sign: bool = False) -> str:
        return number(None if share is None else 100 * share, 0, sign=sign, unit="%")

    halves = axis.left_targets + axis.right_targets
    even = axis.left_targets / halves if halves else 0.5
    units = "in the sheet's own units"
    rows = (
        ("Hit rate", percent(axis.hit_rate), "Falls with any deficit, so it cannot show neglect."),
        (
            "Centre of Cancellation",
            number(axis.coc, 3, sign=True),
            "Twice the centred MPH. Its published cut-offs (0.081 for Bells, 0.083 for letters) "
            "are for comparison only: they flag about a third of people without neglect who find "
            "half the targets.",
        ),
        (
            "MPH, centred",
            number(axis.mph_c, 3, sign=True),
            "From the targets' mean to the hits' mean, as a share of the targets' span.",
        ),
        (
            "MPH, left-centre-right",
            number(axis.mph_lcr, 3, sign=True),
            "The same, scaled so that the outermost targets are exactly −0.5 and +0.5.",
        ),
        ("MOH", number(axis.moh, 3, sign=True), "The centred MPH of the targets' ranks."),
        (
            "Mean position of hits",
            number(axis.mph, 1),
            f"Not scaled, {units}. The targets' own mean is {number(axis.mpt, 1)}.",
        ),
        ("Median position of hits", number(axis.median_hit, 1), f"The middle hit, {units}."),
        ("Mean position of omissions", number(axis.mpo, 1), f"Of the missed targets, {units}."),
        (
            "Right minus left",
            percent(axis.right_minus_left, sign=True),
            "The hit rate on the right half minus that on the left. It can be the same in mild "
            "and in severe neglect.",
        ),
        (
            "Left over total",
            number(axis.left_over_total),
            f"The share of the hits that lie on the left half; about {number(even)} without "
            "neglect.",
        ),
    )
    return [Statistic(*row) for row in rows]
