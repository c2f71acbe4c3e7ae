"""What the ways of marking a sheet have in common."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

from django import forms
from django.core.exceptions import ValidationError

from neglectweb.bedside.proposals import Proposal
from neglectweb.layouts import TargetLayout
from neglectweb.matching import BROKEN, WHOLE, as_marked
from neglectweb.responses import HitResponses, Responses

Values = Mapping[str, Any]


class Marking(ABC):
    """Turns the fields of an entry page into responses, and back."""

    name: ClassVar[str]  # of its template and its script

    @abstractmethod
    def fields(self) -> dict[str, forms.Field]: ...

    @abstractmethod
    def read(self, values: Values, before: Responses | None = None) -> Responses:
        """Raises ValidationError until all is entered. Keeps the rest of `before`."""

    @abstractmethod
    def stored(self, responses: Responses) -> Values | None:
        """The fields for a stored test, or None if its positions are not this sheet's."""

    @abstractmethod
    def context(self, form: forms.Form, proposal: Proposal | None) -> Values: ...

    def proposed(self, proposal: Proposal) -> Values:
        return {}

    def so_far(self, values: Values) -> Responses | None:
        """The part of an unfinished entry that can be scored by itself."""
        return None

    def doubt(self, values: Values) -> str:
        """What looks like a slip in an unfinished entry, but could be true."""
        return ""


def require_all(values: Values, names: Sequence[str], advice: str) -> None:
    """One message at the first empty field, where one for each would fill the screen."""
    if empty := [name for name in names if values[name] in (None, "")]:
        others = f" (nor {len(empty) - 1} more)" if empty[1:] else ""
        raise ValidationError({empty[0]: f"Not entered yet{others}. {advice}"})


def hit_responses(
    layout: TargetLayout, marks: Sequence[int], before: Responses | None
) -> HitResponses:
    """What the marks say, with the rest of `before`."""
    now = as_marked(layout, marks)
    if not isinstance(before, HitResponses):
        return now
    if now.hit != before.hit:  # the taps on screen would now contradict the score
        before = replace(before, taps=None, tap_radius=None)
    return replace(
        before, x=now.x, y=now.y, hit=now.hit, marked_broken=now.marked_broken, gaps=now.gaps
    )


def stored_marks(layout: TargetLayout, responses: Responses) -> list[int] | None:
    """The reverse of `hit_responses`. It goes by position, since a file may use another order."""
    if not isinstance(responses, HitResponses) or responses.y is None or responses.y_up:
        return None
    at: defaultdict[tuple[float, float, str], list[int]] = defaultdict(list)
    broken = set(responses.marked_broken)
    for i, (x, y, hit) in enumerate(zip(responses.x, responses.y, responses.hit, strict=True)):
        at[x, y, "whole"].append(WHOLE * hit + BROKEN * (i in broken))
    for gap in responses.gaps:
        mark = WHOLE * gap.marked_whole + BROKEN * gap.marked_broken
        at[gap.x, gap.y, f"{gap.side}_gap"].append(mark)
    try:
        marks = [at[item.x, item.y, item.figure].pop(0) for item in layout.items]
    except IndexError:
        return None
    return None if any(at.values()) else marks
