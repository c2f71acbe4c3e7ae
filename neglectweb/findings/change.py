"""A comparison of two tests in words."""

from dataclasses import replace

from neglectweb.findings.hits import side_within_objects
from neglectweb.findings.words import Finding, Tone, interval, number
from neglectweb.responses import Result
from scoring import Change, HitsResult

LIMIT = (
    "Change is judged against sampling noise only. Patients also vary with tiredness and time of "
    "day, so confirm a change that matters with another test."
)
VERDICTS: dict[str, tuple[str, Tone]] = {
    "improved": ("Improved", "clear"),
    "worsened": ("Worsened", "neglect"),
    "switched": ("Changed side", "neglect"),
    "no_change_shown": ("No change shown", "none"),
    "not_comparable": ("Not comparable", "none"),
}
REASONS = {
    "different_kinds": "These are different kinds of test.",
    "not_scorable": "One of the two tests has no score.",
    "no_ewb": "One of the two tests gives no weighting bias with an interval.",
    "different_lines": "The lines of the two tests differ too much in length.",
}
MEASURES = {
    "dbe_mm": "Mean error (mm)",
    "ewb": "Weighting bias",
    "sigma_left_mm": "Left uncertainty (mm)",
    "sigma_right_mm": "Right uncertainty (mm)",
    "sigma_difference_mm": "Left minus right uncertainty (mm)",
    "sigma_centre_mm": "Centre spread (mm)",
    "length_mean_mm": "Expected length (mm)",
    "length_var_mm2": "Its variance (mm²)",
}


def outcome(change: Change) -> str:
    """A key of `VERDICTS`. Less neglect on the other side is not to be called an improvement."""
    return "switched" if change.side_switch else change.verdict


def describe(
    change: Change, before: Result | None, after: Result | None, differences: tuple[str, ...] = ()
) -> Finding:
    """`differences` says how the two tests differed in sheet, medium or conditions."""
    if change.difference is None or after is None:
        return replace(_without_severity(change, before, after), cautions=differences)
    headline, tone = VERDICTS[outcome(change)]
    sentence = _amount(change, "Severity" if isinstance(after, HitsResult) else "The bias")
    if change.side_switch:
        lean = after.horizontal.severity if isinstance(after, HitsResult) else after.ewb
        was, now = ("right", "left") if (lean or 0) > 0 else ("left", "right")
        sentence = (
            f"Neglect was on the {was} and is now on the {now}: check that neither sheet was "
            f"entered the wrong way round. {sentence}"
        )
    if change.general_attention:
        more = "More" if change.general_attention == "better" else "Fewer"
        sentence += (
            f" {more} targets were found even on the best side: general attention was "
            f"{change.general_attention}, which is not itself a change in neglect."
        )
    if within := _within_objects(before, after):
        headline, sentence = f"{headline} across the sheet", f"{sentence} {within}"
    return Finding(headline, tone, sentence, differences)


def _without_severity(change: Change, before: Result | None, after: Result | None) -> Finding:
    """What can still be said of centred lines, or of a sheet on which nothing was found."""
    if error := next((m for m in change.measures if m.name == "dbe_mm"), None):
        way = "right" if error.difference > 0 else "left"
        return Finding(
            f"Marks moved {way}" if error.changed else "No change shown",
            "none",
            f"The marks moved {abs(error.difference):.1f} mm to the {way} on average, which is "
            f"{'more than' if error.changed else 'within'} chance. These lines give no verdict.",
        )
    sentence = REASONS[change.reason or "not_scorable"]
    if isinstance(before, HitsResult) and isinstance(after, HitsResult):
        sentence += (
            f" Found {before.hits:,} of {before.targets:,} targets then, and {after.hits:,} of "
            f"{after.targets:,} now."
        )
        if before.hits and not after.hits:
            sentence += " Check whether the patient has become drowsy or more unwell."
    return Finding(*VERDICTS["not_comparable"], sentence)


def _within_objects(before: Result | None, after: Result) -> str:
    if not (isinstance(before, HitsResult) and isinstance(after, HitsResult)):
        return ""
    if not (side_within_objects(before) or side_within_objects(after)):
        return ""
    then, now = (
        "not measured"
        if result.allocentric_a is None
        else f"{f'on the {side}' if (side := side_within_objects(result)) else 'not shown'} "
        f"(index {number(result.allocentric_a)})"
        for result in (before, after)
    )
    return f"Neglect within objects was {then} and is now {now}; that change is not tested."


def _amount(change: Change, measure: str) -> str:
    difference, low, high = change.difference or 0, change.low or 0, change.high or 0
    if round(difference, 2) == 0 and change.verdict == "no_change_shown":
        return f"{measure} is the same (95% interval {interval(low, high, sign=True)})."
    # The interval is that of the fall or the rise, with a bound near zero still showing its sign.
    low, high = (low, high) if difference > 0 else (-high, -low)
    places = 2 if min(abs(low), abs(difference)) >= 0.005 else 3
    span = f"95% interval {interval(low, high, places)}"
    moved = f"{measure} {'rose' if difference > 0 else 'fell'} by {number(abs(difference), places)}"
    if change.verdict != "no_change_shown":
        return f"{moved}, more than chance explains ({span})."
    if low > 0:
        return f"{moved} ({span}), but even the test that leans further shows no neglect."
    return f"{moved}, which chance could explain ({span})."
