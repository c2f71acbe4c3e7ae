"""The Bayesian fit on other lines, and the error rates of the bisection change test."""

from collections import Counter
from dataclasses import astuple

import numpy as np

from benchmarks.validation.bisectors import BISECTORS, changes, other_protocols
from benchmarks.validation.slow_bayes import slow_fit
from benchmarks.validation.tables import table
from scoring.bayes import fit_bayes

PAIRS = 1000
SEED = 2027
REAL_CHANGES = (
    ("Mild left neglect", "No neglect"),
    ("Moderate left neglect", "Mild left neglect"),
    ("Moderate right neglect", "No neglect"),
    ("Severe left neglect", "Moderate left neglect"),
)


def subsections() -> str:
    return f"{_other_lines()}\n\n{_change()}"


def _other_lines() -> str:
    rows = []
    for name, trials in other_protocols(SEED).items():
        fit = fit_bayes(*trials)
        gaps = [
            np.abs(np.subtract(astuple(getattr(fit, parameter)), astuple(slow))) / slow.sd
            for parameter, slow in slow_fit(*trials, around=fit, cells=36).items()
        ]
        mean, sd, low, high = np.max(gaps, axis=0)
        rows.append((name, f"{mean:.2f}", f"{sd:.2f}", f"{max(low, high):.2f}"))
    return f"""### The fit on other lines (simulated)

The largest gap among the four parameters that need integration, in posterior SDs, from a
brute-force grid of 1.7 million points. The [speed page](speed.md) has a second check, by CmdStan.

{table(("Simulated test", "Mean", "SD", "Ends of the interval"), rows)}"""


def _change() -> str:
    unchanged = []
    for seed, (name, bisector) in enumerate(BISECTORS.items(), start=SEED):
        row = [name]
        for repeats in (8, 4):
            found = changes(bisector, bisector, PAIRS, seed, repeats)
            wrong = np.mean([c.verdict != "no_change_shown" or c.side_switch for c in found])
            flags = Counter(one.name for c in found for one in c.measures if one.changed)
            row += [f"{wrong:.1%}", f"{max(flags.values()) / PAIRS:.1%}"]
        unchanged.append(row)
    real = []
    for names in REAL_CHANGES:
        before, after = (BISECTORS[name] for name in names)
        ewbs = (f"{one.right_weight - one.left_weight:.2f}" for one in (before, after))
        found = changes(before, after, PAIRS, SEED)
        share = np.mean([change.verdict == "improved" for change in found])
        real.append((*names, " to ".join(ewbs), f"{share:.0%}"))
    header = (
        "Unchanged patient",
        "Verdict, 32 lines",
        "Worst measure",
        "Verdict, 16 lines",
        "Worst measure",
    )
    return f"""### Change in bisection (simulated)

How often change is wrongly flagged, in {PAIRS:,} pairs of tests each: by the verdict, and by
whichever single measure is flagged most. The simulated noise is independent from line to line,
and there is no variation from day to day, so real retests may be flagged more often.

{table(header, unchanged)}

How often real improvement is found, with 32 lines:

{table(("Before", "After", "True EWB", "Found"), real)}"""
