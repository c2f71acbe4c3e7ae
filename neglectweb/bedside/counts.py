"""A grid whose positions were each tested several times: one count for each position."""

from collections import Counter
from dataclasses import dataclass

from django import forms

from neglectweb.bedside.marking import Marking, Values, hit_responses, require_all, stored_marks
from neglectweb.bedside.proposals import Proposal
from neglectweb.layouts import Item, TargetLayout
from neglectweb.matching import WHOLE
from neglectweb.responses import HitResponses, Responses

MOST_CELLS_EACH = 8  # in a table any emptier than this, the positions are hard to find


@dataclass
class Counts(Marking):
    name = "counts"
    layout: TargetLayout

    def __post_init__(self) -> None:
        self.trials = Counter(self.layout.items)
        self.cells = _cells(list(self.trials))
        self.rows, self.columns = (max(each) + 1 for each in zip(*self.cells.values(), strict=True))
        places = sorted(self.trials, key=self.cells.__getitem__)
        self.names = {place: f"count_{number}" for number, place in enumerate(places, 1)}

    def fields(self) -> dict[str, forms.Field]:
        return {name: self._field(place) for place, name in self.names.items()}

    def _field(self, place: Item) -> forms.Field:
        row, column = self.cells[place]
        advice = f"Enter a whole number from 0 to {self.trials[place]}."
        return forms.IntegerField(
            label=f"Position {column + 1}" + (f", row {row + 1}" if self.rows > 1 else ""),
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
        at = {self.cells[place]: form[name] for place, name in self.names.items()}
        columns = range(self.columns)
        rows = [[at.get((row, column)) for column in columns] for row in range(self.rows)]
        return {"columns": columns, "rows": rows}


def _cells(places: list[Item]) -> dict[Item, tuple[int, int]]:
    """Each position's row and column. Scattered ones go in one row, from left to right."""
    xs, ys = sorted({place.x for place in places}), sorted({place.y for place in places})
    if len(xs) * len(ys) <= MOST_CELLS_EACH * len(places):
        return {place: (ys.index(place.y), xs.index(place.x)) for place in places}
    across = sorted(places, key=lambda place: (place.x, place.y))
    return {place: (0, column) for column, place in enumerate(across)}
