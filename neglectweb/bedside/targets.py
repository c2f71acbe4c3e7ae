"""Tapping the targets on a picture of the sheet."""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Annotated, Any

import msgspec
from django import forms
from django.core.exceptions import ValidationError

from neglectweb.bedside.marking import Marking, Values, hit_responses, stored_marks
from neglectweb.bedside.proposals import Proposal
from neglectweb.findings.words import count
from neglectweb.layouts import TargetLayout
from neglectweb.matching import BROKEN, WHOLE
from neglectweb.responses import HitResponses, Point, Responses

MOST_EXTRA_MARKS = 10_000  # as many as a test on screen can have
_Few = msgspec.Meta(max_length=MOST_EXTRA_MARKS)


class Marks(msgspec.Struct):
    """What the page sends. Each list of items is in the layout's order."""

    items: list[Annotated[int, msgspec.Meta(ge=0, le=WHOLE + BROKEN)] | None]  # None: not yet said
    repeats: Annotated[list[int], _Few] = []  # an item, once for each mark after its first
    false_alarms: Annotated[list[Point], _Few] = []

    def values(self) -> Values:
        return {"marks": msgspec.json.encode(self).decode()}


@dataclass
class Targets(Marking):
    name = "targets"
    layout: TargetLayout

    def __post_init__(self) -> None:
        self.targets = [i for i, item in enumerate(self.layout.items) if item.figure == "whole"]

    def fields(self) -> dict[str, forms.Field]:
        blank = Marks([None] * len(self.layout.items)).values()["marks"]
        return {"marks": forms.CharField(widget=forms.HiddenInput, initial=blank, required=False)}

    def read(self, values: Values, before: Responses | None = None) -> HitResponses:
        marks = self._decoded(values["marks"])
        said = [mark for mark in marks.items if mark is not None]
        if not said:
            raise ValidationError(
                "Choose how to start: all correct, whole ones only or none marked."
                if self.layout.has_gaps
                else "Choose how to start: all found or none found."
            )
        if unsaid := len(marks.items) - len(said):
            thing = "figure" if self.layout.has_gaps else "target"
            raise ValidationError(f"{count(unsaid, thing)} still to settle, shown by “?”.")
        number = {item: target for target, item in enumerate(self.targets)}
        return replace(
            hit_responses(self.layout, said, before),
            repeats=tuple(sorted(number[item] for item in marks.repeats)),
            false_alarms=tuple(marks.false_alarms),
        )

    def _decoded(self, text: str) -> Marks:
        refusal = ValidationError("These marks do not fit this sheet. Mark it again.")
        try:
            marks = msgspec.json.decode(text, type=Marks)
        except (msgspec.DecodeError, RecursionError):
            raise refusal from None
        if len(marks.items) != len(self.layout.items):
            raise refusal
        found = {i for i in self.targets if (marks.items[i] or 0) & WHOLE}
        if not found.issuperset(marks.repeats):
            raise refusal
        reach = 2 * max(self.layout.width, self.layout.height)  # a file's may be a little off it
        if any(max(abs(alarm.x), abs(alarm.y)) > reach for alarm in marks.false_alarms):
            raise refusal
        if not self.layout.has_gaps and any((mark or 0) & BROKEN for mark in marks.items):
            raise refusal
        return marks

    def stored(self, responses: Responses) -> Values | None:
        marks = stored_marks(self.layout, responses)
        if marks is None or not isinstance(responses, HitResponses) or responses.y is None:
            return None
        items = self.layout.items
        found = {(items[i].x, items[i].y): i for i in self.targets if marks[i] & WHOLE}
        places = Counter((responses.x[i], responses.y[i]) for i in responses.repeats)
        repeats = [found[place] for place in places.elements() if place in found]
        return Marks([*marks], repeats, list(responses.false_alarms)).values()

    def proposed(self, proposal: Proposal) -> Values:
        items = [
            None
            if i in proposal.doubtful
            else WHOLE * (i in proposal.marked) + BROKEN * (i in proposal.marked_broken)
            for i in range(len(self.layout.items))
        ]
        alarms = [Point(float(point.x), float(point.y)) for point in proposal.false_alarms]
        return Marks(items, false_alarms=alarms).values()

    def context(self, form: forms.Form, proposal: Proposal | None) -> Values:
        plan: dict[str, Any] = {
            "items": [vars(item) for item in self.layout.items],
            "distractors": [{"x": item.x, "y": item.y} for item in self.layout.distractors],
            "photograph": proposal.picture_url if proposal else "",
        }
        return {"plan": plan, "has_gaps": self.layout.has_gaps}
