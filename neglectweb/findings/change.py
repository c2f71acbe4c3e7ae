"""A comparison of two tests in words."""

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


def describe(change: Change, after: Result | None, differences: tuple[str, ...] = ()) -> Finding:
    """`differences` says how the two tests differed in sheet, medium or conditions."""
    headline, tone = VERDICTS[change.verdict]
    if change.difference is None or after is None:
        sentence = REASONS[change.reason or "not_scorable"]
        for measure in change.measures:
            if measure.name == "dbe_mm":
                way = "right" if measure.difference > 0 else "left"
                sentence += (
                    f" The marks moved {abs(measure.difference):.1f} mm to the {way} on average, "
                    f"which is {'more than' if measure.changed else 'within'} chance."
                )
        return Finding(headline, tone, sentence, differences)
    sentence = _amount(change, "Severity" if isinstance(after, HitsResult) else "The bias")
    if change.side_switch:
        lean = after.horizontal.severity if isinstance(after, HitsResult) else after.ewb
        was, now = ("right", "left") if (lean or 0) > 0 else ("left", "right")
        headline, tone = "Changed side", "neglect"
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
    return Finding(headline, tone, sentence, differences)


def _amount(change: Change, measure: str) -> str:
    difference, low, high = change.difference or 0, change.low or 0, change.high or 0
    if round(difference, 2) == 0:
        return f"{measure} is the same (95% interval {interval(low, high, sign=True)})."
    # The interval is that of the fall or the rise, with a bound near zero still showing its sign.
    low, high = (low, high) if difference > 0 else (-high, -low)
    span = f"95% interval {interval(low, high, 2 if abs(low) >= 0.005 else 3)}"
    moved = f"{measure} {'rose' if difference > 0 else 'fell'} by {number(abs(difference))}"
    if change.verdict != "no_change_shown":
        return f"{moved}, more than chance explains ({span})."
    if low > 0:
        return f"{moved} ({span}), but even the test that leans further shows no neglect."
    return f"{moved}, which chance could explain ({span})."
