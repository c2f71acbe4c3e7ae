"""Results in a ward doctor's words. No Django, so that the command line can use them too."""

import scoring
from neglectweb.findings import bisection, hits
from neglectweb.findings.words import Finding
from neglectweb.responses import Result

__all__ = ["Finding", "describe"]


def describe(result: Result) -> Finding:
    if isinstance(result, scoring.HitsResult):
        return hits.describe(result)
    return bisection.describe(result)
