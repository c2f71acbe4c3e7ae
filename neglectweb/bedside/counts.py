"""A grid whose positions were each tested several times: one count for each position."""

from collections import Counter
from dataclasses import dataclass

from django import forms

from neglectweb.bedside.marking import (
    WHOLE,
    Marking,
    Values,
    hit_responses,
    require_all,
    stored_marks,
)
from neglectweb.bedside.proposals import Proposal
from neglectweb.layouts import Item, TargetLayout
from neglectweb.responses import HitResponses, Responses


@dataclass
class Counts(Marking):
    name = "counts"
    layout: TargetLayout

    def __post_init__(self) -> None:
        self.trials = Counter(self.layout.items)
        self.columns = sorted({place.x for place in self.trials})
        self.rows = sorted({place.y for place in self.trials})
        places = sorted(self.trials, key=lambda place: (place.y, place.x))
        self.names = {place: f"count_{number}" for number, place in enumerate(places, 1)}

    def fields(self) -> dict[str, forms.Field]:
        return {name: self._field(place) for place, name in self.names.items()}

    def _field(self, place: Item) -> forms.Field:
        row = f", row {self.rows.index(place.y) + 1}" if self.rows[1:] else ""
        advice = f"Enter a whole number from 0 to {self.trials[place]}."
        return forms.IntegerField(
            label=f"Position {self.columns.index(place.x) + 1}{row}",
            min_value=0,
            max_value=self.trials[place],
            required=False,
            error_messages=dict.fromkeys(("invalid", "min_value", "max_value"), advice),
        )

    def read(self, values: Values, before: Responses | None = None) -> HitResponses:
        require_all(values, list(self.names.values()), "Enter how many were detected.")
        seen: Counter[Item] = Counter()
        marks = []
        for place in self.layout.items:
            seen[place] += 1
            marks.append(WHOLE * (seen[place] <= values[self.names[place]]))
        return hit_responses(self.layout, marks, before)

    def stored(self, responses: Responses) -> Values | None:
        marks = stored_marks(self.layout, responses)
        if marks is None:
            return None
        found = Counter(place for place, mark in zip(self.layout.items, marks, strict=True) if mark)
        return {name: found[place] for place, name in self.names.items()}

    def context(self, form: forms.Form, proposal: Proposal | None) -> Values:
        cells = {(place.x, place.y): form[name] for place, name in self.names.items()}
        rows = [[cells.get((x, y)) for x in self.columns] for y in self.rows]
        return {"columns": self.columns, "rows": rows}
