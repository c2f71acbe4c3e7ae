"""Scoring and comparing line bisections, on simulated patients, beside CmdStan where it is there.

CmdStan is found by the CMDSTAN variable. Its first use compiles the model, which is not timed.
"""

import os
import statistics
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import numpy as np

import scoring
from benchmarks import cmdstan
from benchmarks.timing import Row, median_ms
from benchmarks.validation.bisectors import BISECTORS, Trials, other_protocols, protocol
from scoring.bayes import fit_bayes

FEATURE = "Bisection score, with the Bayesian fit"


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(1)
    left, right = protocol()
    people = {
        f"32 lines, {name.lower()}": (left, right, BISECTORS[name].marks(left, right, rng))
        for name in ("No neglect", "Moderate right neglect", "Severe left neglect")
    }
    others = other_protocols(seed=1)
    small = {size: trials for size, trials in others.items() if len(trials[0]) <= 36}
    for size, trials in (people | others).items():
        time = median_ms(partial(scoring.score_bisection, *trials), 15)
        yield Row(FEATURE, "Python", size, time, "ms", at_most=30)

    before, after, _ = (scoring.score_bisection(*trials) for trials in people.values())
    time = median_ms(partial(scoring.compare, before, after), 101)
    yield Row("Compare two bisections", "Python", "32 lines each", time, "ms")

    if "CMDSTAN" not in os.environ:
        print("Set CMDSTAN to CmdStan's folder to time it as a peer.", file=sys.stderr)
        return
    yield from _beside_cmdstan(cmdstan.build(Path(os.environ["CMDSTAN"])), people | small, small)


def _beside_cmdstan(
    model: Path, timed: dict[str, Trials], checked: dict[str, Trials]
) -> Iterator[Row]:
    theirs = []
    for size, trials in timed.items():
        theirs.append(cmdstan.sample(model, *trials).seconds)
        ratio = 1000 * theirs[-1] / median_ms(partial(scoring.score_bisection, *trials), 31)
        yield Row(
            "Bisection score against CmdStan", "Python", size, ratio, "× as fast", at_least=300
        )
    yield Row(
        "CmdStan at its defaults", "command", "the median of those", statistics.median(theirs), "s"
    )
    # At its defaults the sampler is too noisy to check against.
    for size, trials in checked.items():
        fit = fit_bayes(*trials)
        draws = cmdstan.sample(model, *trials, "num_samples=5000", "adapt", "delta=0.95").draws
        gap = max(abs(getattr(fit, name).mean - x.mean()) / x.std() for name, x in draws.items())
        yield Row(
            "Largest gap from a long CmdStan run", "Python", size, gap, "posterior SD", at_most=0.2
        )
