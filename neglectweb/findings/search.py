"""The search measures in words. They describe; there are no norms here to judge them by."""

from neglectweb.findings.words import Group, Statistic, count, number
from scoring import Search


def summary(search: Search) -> str:
    marks = search.taps - search.stray_taps
    if not marks:
        return "No target was marked, so there is no search to describe."
    start = f"in the {_quadrant(search)} quarter of the sheet"
    if marks == 1:
        return f"One target was marked, {start}, so there is no path to measure."
    return (
        f"The search began {start} and made {count(marks, 'mark')} in "
        f"{number(search.duration_s, 0)} s. It "
        f"{_did('crossed its own path', search.intersections)}, and "
        f"{_did('came back later to a marked target', search.revisits_delayed)}."
    )


def statistics(search: Search) -> Group:
    rows = (
        (
            "Immediate revisits",
            number(search.revisits_immediate, 0),
            "A target marked again at once, as in perseveration.",
        ),
        (
            "Delayed revisits",
            number(search.revisits_delayed, 0),
            "A target marked again after others: the patient lost track of where they had been.",
        ),
        (
            "Best R",
            number(search.best_r),
            "How steadily the search moved across or down the sheet: 1 is a steady sweep, 0 none.",
        ),
        (
            "Crossings",
            number(search.intersections, 0),
            "How often the path crossed itself. An organised search seldom does.",
        ),
        (
            "Crossing rate",
            number(search.intersection_rate),
            "Crossings for each mark, leaving out immediate revisits.",
        ),
        (
            "Mean distance",
            number(search.mean_distance, 1),
            "From one marked target to the next, in the sheet’s units.",
        ),
        (
            "Standardised distance",
            number(search.standardised_distance),
            "The same, where 1 is the usual distance between nearest targets. Lower is tidier.",
        ),
        (
            "Mean angle",
            number(search.mean_angle, 0, unit="°"),
            "The slope of the steps: 0° is along rows and 90° is along columns.",
        ),
        (
            "Standardised angle",
            number(search.standardised_angle),
            "1 when every step is level or upright, 0 when every step is diagonal.",
        ),
        (
            "Q score",
            number(search.q_score),
            "The share of targets found, times the number found each second. Higher is better.",
        ),
        ("Speed", number(search.speed, 1), "Along the path, in the sheet’s units a second."),
        ("Time between marks", number(search.mean_interval_s, 1, unit=" s"), "The mean."),
        (
            "Duration",
            number(search.duration_s, 1, unit=" s"),
            "From the start to the last tap, without pauses.",
        ),
        (
            "First mark",
            f"{_quadrant(search).capitalize()}, at {number(search.first_mark_s, 1)} s"
            if search.first_quadrant
            else "–",
            "People with left neglect tend to start on the right.",
        ),
        (
            "Stray taps",
            f"{search.stray_taps:,} of {search.taps:,}",
            "Taps on no target. They are not part of the path.",
        ),
    )
    return Group("Search measures", [Statistic(*row) for row in rows])


def _did(what: str, n: int) -> str:
    times = {1: "once", 2: "twice"}.get(n, f"{n:,} times")
    return f"{what} {times}" if n else f"never {what}"


def _quadrant(search: Search) -> str:
    return (search.first_quadrant or "").replace("-", " ")
