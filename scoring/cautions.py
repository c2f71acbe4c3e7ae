"""What a hit/miss verdict does not show. The limits here are our own, not published cut-offs."""

from typing import Literal

from scoring.checks import Flags, Floats
from scoring.counting import fisher_fewer

Caution = Literal[
    "few_hits",  # no bias shown, but with under 10 hits that rules little out
    "rests_on_few_hits",  # neglect shown by one or two hits
    "rests_on_few_omissions",  # neglect shown by one or two omissions
    "low_hit_rate",  # no bias shown and under 80% found: a deficit that is not lateral
    "both_edges",  # omissions gather at both edges, where they cancel each other in the mean
    "lopsided",  # the targets crowd to one side, so the test and the severity use their ranks
    "false_alarms",  # other things were marked too; hits by guessing shrink the severity
    "one_position",  # not scorable: the targets do not differ in position
]

FEW_HITS = 10
SLENDER = 2
LOW_HIT_RATE = 0.8
EDGE_LEVEL = 0.05


def cautions(rank: Floats, hit: Flags, *, biased: bool, lopsided: bool) -> tuple[Caution, ...]:
    """`rank` runs from -0.5 to 0.5."""
    hits = int(hit.sum())
    omissions = hit.size - hits
    both_edges = _both_edges(rank, hit)
    applies: dict[Caution, bool] = {
        "few_hits": not biased and hits < FEW_HITS,
        "rests_on_few_hits": biased and hits <= SLENDER,
        "rests_on_few_omissions": biased and omissions <= SLENDER,
        "low_hit_rate": not biased and not both_edges and hits < LOW_HIT_RATE * hit.size,
        "both_edges": both_edges,
        "lopsided": lopsided,
    }
    return tuple(caution for caution, holds in applies.items() if holds)


def _both_edges(rank: Floats, hit: Flags) -> bool:
    """Whether each outer quarter, or each outer eighth, was missed more than all between them."""
    return any(
        _missed_more(hit[rank < -reach], middle) and _missed_more(hit[rank > reach], middle)
        for reach in (0.2501, 0.3751)
        for middle in [hit[abs(rank) <= reach]]
    )


def _missed_more(edge: Flags, middle: Flags) -> bool:
    at_edge, in_middle = int(edge.sum()), int(middle.sum())
    if at_edge * middle.size >= in_middle * edge.size:
        return False
    return fisher_fewer(at_edge, edge.size, in_middle, middle.size) < EDGE_LEVEL
