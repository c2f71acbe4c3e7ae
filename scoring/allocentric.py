"""Neglect of one side of each object, from a gap-detection sheet (Rorden et al. 2012)."""

from scoring.checks import ScoringError
from scoring.counting import fisher_fewer


def allocentric_a(
    *,
    whole_correct: int,
    left_as_whole: int,
    right_as_whole: int,
    left_as_broken: int,
    right_as_broken: int,
) -> float | None:
    """Positive when gaps on the left are overlooked, negative for gaps on the right.

    Each argument counts figures: `left_as_whole` those with a gap on the left that were marked as
    whole, and so on. None unless both a whole figure and a broken one were marked correctly.
    """
    if min(whole_correct, left_as_whole, right_as_whole, left_as_broken, right_as_broken) < 0:
        raise ScoringError("A count of figures cannot be negative.")
    broken_correct = left_as_broken + right_as_broken
    if not whole_correct or not broken_correct:
        return None
    overlooked = (left_as_whole - right_as_whole) / whole_correct
    noticed = (right_as_broken - left_as_broken) / broken_correct
    return (overlooked + noticed) / 2


def allocentric_p(**counts: int) -> float | None:
    """Whether the gaps on one side are overlooked more often, from the counts of `allocentric_a`.

    Fisher's exact test among the figures that were marked, so missing half the sheet does not
    sway it. It is twice the tail on the index's side: a small p never contradicts the index.
    """
    index = allocentric_a(**counts)
    if index is None:
        return None
    left, right = (
        (counts[f"{side}_as_broken"], counts[f"{side}_as_broken"] + counts[f"{side}_as_whole"])
        for side in ("left", "right")
    )
    worse, better = (left, right) if index > 0 else (right, left)
    return min(2 * fisher_fewer(*worse, *better), 1.0) if index else 1.0


def whole_only_p(left_as_whole: int, left_seen: int, right_as_whole: int, right_seen: int) -> float:
    """The same question where only whole figures were to be marked, which leaves no index.

    `left_seen` counts the figures with a gap on the left in the part of the sheet that was
    searched. It is twice Fisher's tail on the side where more gaps were overlooked.
    """
    if not (0 <= left_as_whole <= left_seen and 0 <= right_as_whole <= right_seen):
        raise ScoringError("The figures taken for whole must be among those seen.")
    if left_as_whole == right_as_whole:
        return 1.0
    fewer, more = sorted([(left_as_whole, left_seen), (right_as_whole, right_seen)])
    return min(2 * fisher_fewer(*fewer, *more), 1.0)
