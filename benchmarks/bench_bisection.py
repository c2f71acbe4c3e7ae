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
from benchmarks.validation.bisectors import BISECTORS, other_protocols, protocol

FEATURE = "Bisection score, with the Bayesian fit"


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(1)
    left, right = protocol()
    people = {
        f"32 lines, {name.lower()}": (left, right, BISECTORS[name].marks(left, right, rng))
        for name in ("No neglect", "Moderate right neglect", "Severe left neglect")
    }
    for size, trials in (people | other_protocols(seed=1)).items():
        time = median_ms(partial(scoring.score_bisection, *trials), 15)
        yield Row(FEATURE, "Python", size, time, "ms", at_most=30)

    before, after, _ = (scoring.score_bisection(*trials) for trials in people.values())
    time = median_ms(partial(scoring.compare, before, after), 101)
    yield Row("Compare two bisections", "Python", "32 lines each", time, "ms")

    if "CMDSTAN" not in os.environ:
        print("Set CMDSTAN to CmdStan's folder to time it as a peer.", file=sys.stderr)
        return
    model = cmdstan.build(Path(os.environ["CMDSTAN"]))
    theirs = []
    for size, trials in people.items():
        theirs.append(cmdstan.sample(model, *trials).seconds)
        ratio = 1000 * theirs[-1] / median_ms(partial(scoring.score_bisection, *trials), 15)
        yield Row(
            "Bisection score against CmdStan", "Python", size, ratio, "× as fast", at_least=300
        )
    yield Row("CmdStan at its defaults", "command", "32 lines", statistics.median(theirs), "s")
