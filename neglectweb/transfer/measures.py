"""The scores that leave the site: one list for the tables, their dictionary and FHIR."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from neglectweb.responses import Result


@dataclass(frozen=True)
class Measure:
    name: str
    path: str  # in the result
    meaning: str

    def of(self, result: Result | None) -> float | str | None:
        value = reduce(lambda part, name: getattr(part, name, None), self.path.split("."), result)
        return " ".join(value) if isinstance(value, tuple) else value  # type: ignore[return-value]


def _under(path: str, prefix: str = "", **meanings: str) -> Iterator[Measure]:
    for name, meaning in meanings.items():
        yield Measure(prefix + name, path + name, meaning)


def _posteriors(**meanings: str) -> Iterator[Measure]:
    for name, meaning in meanings.items():
        yield Measure(name, f"bayes.{name}.mean", f"{meaning}: posterior mean")
        yield Measure(f"{name}_low", f"bayes.{name}.low", f"Lower 95% limit of {name}")
        yield Measure(f"{name}_high", f"bayes.{name}.high", f"Upper 95% limit of {name}")


MEASURES = (
    *_under("", targets="Number of targets", hits="Number of targets found"),
    *_under(
        "horizontal.",
        severity="Severity from -0.5 to 0.5; positive is neglect of the left",
        severity_low="Lower 95% limit of severity",
        severity_high="Upper 95% limit of severity",
        mph="Mean x of the hits, in the units of the responses",
        mph_c="mph less the targets' mean x, over their range; positive is rightward",
        mph_lcr="Mean position of hits, scaled so that the outermost targets are -0.5 and 0.5",
        coc="Centre of Cancellation, twice mph_c",
        moh="mph_c computed on the targets' ranks",
        z="mph_c over its standard deviation without neglect",
        p="Two-sided permutation probability of so large a left-right bias",
        left_targets="Targets on the left",
        left_hits="Targets found on the left",
        right_targets="Targets on the right",
        right_hits="Targets found on the right",
        cautions="Codes of the cautions on a hit/miss result",
    ),
    *_under(
        "vertical.",
        "vertical_",
        verdict="upper_neglect, lower_neglect, no_bias_shown or not_scorable",
        p="Two-sided permutation probability of so large a vertical bias",
    ),
    *_under(
        "",
        coc_vertical="Vertical Centre of Cancellation; positive is upward, as in Cancel",
        false_alarms="Marks on something other than a target",
        allocentric_a="Neglect within objects, from a gap sheet; positive is of the left",
    ),
    *_under(
        "search.",
        revisits_immediate="Marks on the target that was marked just before",
        revisits_delayed="Returns to a target marked earlier",
        best_r="The larger absolute correlation of the order of marks with x or with y",
        mean_distance="Mean distance between successive marks, in the units of the responses",
        standardised_distance="mean_distance over the mean distance between nearest targets",
        mean_angle="Mean angle of the steps between marks, in degrees from the horizontal",
        standardised_angle="1 for a search along rows or columns, 0 for one along diagonals",
        intersections="Times that the search path crosses itself",
        intersection_rate="Crossings for each mark",
        q_score="Share of targets found, times targets found each second",
        speed="Speed of the search, in the units of the responses each second",
        mean_interval_s="Mean time between marks, in seconds",
        duration_s="Time to the last tap, in seconds",
        first_mark_s="Time to the first mark, in seconds",
        first_quadrant="The quarter of the sheet that was marked first",
    ),
    *_under(
        "",
        trials="Number of lines marked",
        skipped="Number of lines without a mark",
        dbe_mm="Directional bisection error; positive is rightward",
        percent_deviation="Mean error as a percentage of half the line",
        left_weight="Weight of the line's left end on the mark",
        right_weight="Weight of the line's right end on the mark",
        ewb="Endpoint weightings bias, right minus left; positive is neglect of the left",
        ewb_low="Lower 95% limit of ewb",
        ewb_high="Upper 95% limit of ewb",
        ews="Endpoint weightings sum",
        norms="The norms that a bisection verdict used",
    ),
    Measure("bisection_cautions", "cautions", "Codes of the cautions on a bisection result"),
    *_posteriors(
        sigma_left_mm="Uncertainty about the line's left end",
        sigma_right_mm="Uncertainty about the line's right end",
        sigma_centre_mm="Spread of the marks about the page's centre",
        length_mean_mm="Expected length of a line",
        length_var_mm2="Variance of the expected length",
    ),
)
