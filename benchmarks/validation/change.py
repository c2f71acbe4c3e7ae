"""How often the change test is wrong, and how often the severity interval holds the truth."""

from dataclasses import astuple, dataclass
from pathlib import Path

import numpy as np
from numpy.random import Generator

import scoring
from benchmarks.validation.sheets import Patient
from benchmarks.validation.tables import table
from scoring.checks import Floats

PAIRS = 1000
SEED = 2027


def draw_sheet(name: str, rng: Generator) -> Floats:
    """A new layout of the kind and size named, such as "60 scattered"."""
    count, kind = name.split(" ", 1)
    n = int(count)
    even = (np.arange(n) + rng.random(n)) / n
    kinds: dict[str, np.ndarray] = {
        "scattered": even,
        "in 7 columns": np.arange(n) % 7 + rng.normal(0, 0.05, n),
        "in 2 columns": np.arange(n) % 2.0,
        "in 4 columns": np.arange(n) % 4.0,
        "at random": rng.random(n),
        "lopsided": even**1.6,
    }
    return kinds[kind]


@dataclass(frozen=True)
class Scenario:
    name: str
    before: Patient
    after: Patient | None = None  # None: the same
    sheet: str = "60 scattered"
    later_sheet: str | None = None  # None: the same sheet again


UNCHANGED = (
    Scenario("No neglect, finds nearly all", Patient(0, 0, 0.98)),
    Scenario("No neglect, finds 80%", Patient(0, 0, 0.8), sheet="35 in 7 columns"),
    Scenario("No neglect, finds half", Patient(0, 0, 0.5)),
    Scenario("No neglect, finds a fifth", Patient(0, 0, 0.2), sheet="108 scattered"),
    Scenario("No neglect, finds about three", Patient(0, 0, 0.05)),
    Scenario("No neglect, ceiling falls", Patient(0, 0, 0.95), Patient(0, 0, 0.4)),
    Scenario("Very shallow left", Patient(1, 0, 0.95)),
    Scenario("Very shallow, high", Patient(2, -0.8, 1), sheet="108 scattered"),
    Scenario("Shallow left", Patient(3, 0, 0.95)),
    Scenario("Shallow right", Patient(-4, 0.2, 0.9), sheet="35 in 7 columns"),
    Scenario("Shallow, ceiling falls", Patient(3, 0, 0.95), Patient(3, 0, 0.4)),
    Scenario("Shallow, few hits", Patient(6, 0.5, 0.95), sheet="108 scattered"),
    Scenario("Shallow left", Patient(4, 0, 0.9), sheet="40 in 2 columns"),
    Scenario("Slight left", Patient(12, -0.55, 0.99)),
    Scenario("Mild left", Patient(12, -0.35, 0.95)),
    Scenario("Mild right", Patient(-20, 0.4, 1), sheet="35 scattered"),
    Scenario("Mild, ceiling falls", Patient(12, -0.3, 0.95), Patient(12, -0.3, 0.4)),
    Scenario("Moderate left", Patient(12, 0, 0.95)),
    Scenario("Moderate right", Patient(-8, 0, 0.7), sheet="108 scattered"),
    Scenario("Moderate, ceiling falls", Patient(12, 0, 0.95), Patient(12, 0, 0.4)),
    Scenario("Steep left", Patient(40, 0.05, 0.95)),
    Scenario("Steep right, in columns", Patient(-30, 0.1, 0.99), sheet="41 in 7 columns"),
    Scenario("A sheer edge", Patient(200, -0.1, 1)),
    Scenario("Severe left", Patient(12, 0.3, 0.95)),
    Scenario("Severe right", Patient(-15, -0.3, 0.9), sheet="35 scattered"),
    Scenario("Very severe left", Patient(25, 0.42, 0.95)),
    Scenario("Severe, ceiling falls", Patient(12, 0.25, 0.95), Patient(12, 0.25, 0.4)),
    Scenario("No neglect", Patient(0, 0, 0.7), None, "35 in 7 columns", "108 scattered"),
    Scenario("Mild right", Patient(-12, 0.3, 0.95), None, "108 scattered", "35 in 7 columns"),
    Scenario("Moderate left", Patient(12, 0, 0.95), None, "60 scattered", "41 in 7 columns"),
    Scenario("Steep left", Patient(30, 0, 0.98), None, "108 in 4 columns", "108 scattered"),
    Scenario("Severe left", Patient(15, 0.25, 0.95), None, "41 in 7 columns", "108 scattered"),
    Scenario("Moderate left", Patient(20, -0.1, 0.95), None, "60 at random", "60 at random"),
    Scenario("Moderate left", Patient(12, -0.1, 0.95), None, "60 lopsided", "60 scattered"),
    Scenario("Moderate right", Patient(-12, 0, 0.95), None, "60 lopsided", "60 scattered"),
    Scenario("Moderate left", Patient(8, 0, 0.9), sheet="12 scattered"),
    Scenario("Shallow left", Patient(2, 0, 0.8), sheet="2000 at random"),
)
CHANGED = (
    Scenario("Left, better", Patient(12, 0, 0.95), Patient(12, -0.2, 0.95)),
    Scenario("Right, better", Patient(-12, 0, 0.95), Patient(-12, 0.2, 0.95)),
    Scenario("Left, worse", Patient(12, -0.2, 0.95), Patient(12, 0, 0.95)),
    Scenario("Left, better", Patient(12, 0, 0.95), Patient(12, -0.2, 0.95), "60 in 7 columns"),
    Scenario("Left, better", Patient(12, 0, 0.95), Patient(12, -0.2, 0.95), "60 at random"),
    Scenario("Left, a little better", Patient(12, 0, 0.95), Patient(12, -0.1, 0.95)),
    Scenario("Left, better", Patient(12, 0, 0.95), Patient(12, -0.2, 0.95), "35 in 7 columns"),
    Scenario("Left, better", Patient(12, 0, 0.95), Patient(12, -0.2, 0.95), "108 scattered"),
    Scenario(
        "Left, better", Patient(12, 0, 0.95), Patient(12, -0.2, 0.95), later_sheet="60 scattered"
    ),
    Scenario("Left, recovered", Patient(12, -0.2, 0.95), Patient(0, 0, 0.98)),
)


@dataclass(frozen=True)
class Rates:
    flagged: float  # improved, worsened or a switch of side
    covered: float  # the lower of the two tests' rates
    attention: float


def true_severity(patient: Patient, x: Floats, lopsided: bool) -> float:
    """The severity that endless testing on this sheet would give."""
    rate = patient.rate(x)
    if lopsided:
        x = (x[:, None] > x).sum(axis=1) + (x[:, None] == x).sum(axis=1) / 2
    shift = np.average(x, weights=rate) - x.mean()
    return float(shift / (2 * (x.max() - x.mean() if shift > 0 else x.mean() - x.min())))


def simulate(scenario: Scenario, pairs: int, seed: int) -> Rates:
    """Each pair of tests has a newly drawn layout. A test with no hits gives no answer to count."""
    rng = np.random.default_rng(seed)
    patients = scenario.before, scenario.after or scenario.before
    outcomes: list[tuple[bool, ...]] = []
    while len(outcomes) < pairs:
        first = draw_sheet(scenario.sheet, rng)
        second = draw_sheet(scenario.later_sheet, rng) if scenario.later_sheet else first
        results, covered = [], []
        for patient, x in zip(patients, (first, second), strict=True):
            results.append(scoring.score_hits(x, patient.hits(x, rng)))
            axis = results[-1].horizontal
            if axis.severity_low is not None and axis.severity_high is not None:
                truth = true_severity(patient, x, axis.lopsided)
                covered.append(axis.severity_low - 1e-9 <= truth <= axis.severity_high + 1e-9)
        change = scoring.compare(*results)
        if change.verdict != "not_comparable":
            flagged = change.verdict != "no_change_shown" or change.side_switch
            outcomes.append((flagged, change.general_attention is not None, *covered))
    share, attention, *coverage = np.mean(outcomes, axis=0).tolist()
    return Rates(share, min(coverage), attention)


def section(data: Path, figures: Path) -> str:
    unchanged = {one: simulate(one, PAIRS, SEED + n) for n, one in enumerate(UNCHANGED)}
    changed = {one: simulate(one, PAIRS, SEED - n) for n, one in enumerate(CHANGED, 1)}
    most = max(rates.flagged for rates in unchanged.values())
    least = min(rates.covered for rates in (unchanged | changed).values())
    return f"""## Change and the severity interval

Each row is {PAIRS:,} simulated patients, tested twice on newly drawn layouts, so a rate near 5% has
a standard error of {np.sqrt(0.05 * 0.95 / PAIRS):.1%}. A curve is given as slope, location and
ceiling, on a display from −0.5 to 0.5. *Flagged* means improved, worsened or a switch of side.
*Covered* is how often the 95% severity interval held the true severity, in the worse of the two
tests. *Attention* is how often a change in general attention was reported. Simulated patients do
not vary from day to day, and real ones do, so real false alarms will be more frequent.

### Neglect unchanged

Over {len(unchanged)} scenarios, at most {most:.1%} are flagged in any one (the goal is 7%).
Coverage, here and below, is at least {least:.1%} (the goal is 90%).

<details><summary>Every scenario</summary>

{_table(unchanged)}

</details>

### Neglect changed

The goal is 70% for a move of 0.2 in the location, on 60 targets. Smaller moves and smaller sheets
are often missed, so "no change shown" does not mean no change.

{_table(changed)}

The bisection comparison has [its own table](#change-in-bisection-simulated)."""


def _table(rows: dict[Scenario, Rates]) -> str:
    def curve(patient: Patient) -> str:
        return ", ".join(f"{value:g}" for value in astuple(patient)).replace("-", "−")

    return table(
        ("Patient", "Curve", "Targets", "Flagged", "Covered", "Attention"),
        (
            (
                one.name,
                " → ".join(curve(patient) for patient in (one.before, one.after) if patient),
                " → ".join(sheet for sheet in (one.sheet, one.later_sheet) if sheet),
                *(f"{rate:.1%}" for rate in astuple(rates)),
            )
            for one, rates in rows.items()
        ),
    )
