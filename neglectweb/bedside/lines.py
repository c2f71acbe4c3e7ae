"""Line bisection: one ruler reading for each line."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.core.exceptions import NON_FIELD_ERRORS, ValidationError

from neglectweb.bedside.marking import Marking, Values, require_all
from neglectweb.bedside.proposals import Proposal
from neglectweb.formats import read_number
from neglectweb.layouts import Line, LineLayout
from neglectweb.responses import BisectionResponses, Responses

SKIPPED = "skipped"
PLACES = 6  # enough for any stored mark, and no noise from adding floats
FAR_LEFT = (
    "Every mark is at the far left. Check that you typed millimetres, not cm, "
    "and measured from the left end, not the middle."
)


class ReadingField(forms.CharField):
    """Millimetres from the line's left end, or SKIPPED."""

    def __init__(self, number: int, line: Line) -> None:
        super().__init__(label=f"Line {number}", required=False)
        self.length = round(line.right - line.left, PLACES)

    def clean(self, value: Any) -> float | str:
        text: str = super().clean(value).lower()
        if SKIPPED.startswith(text):
            return text and SKIPPED
        try:
            reading = read_number(text.removesuffix("mm"))
        except ValueError:
            raise ValidationError("Enter millimetres, such as 42.5, or S for skipped.") from None
        if not 0 <= reading <= self.length:
            raise ValidationError(f"{reading:g} mm is off the line, which is {self.length:g} mm.")
        return reading


@dataclass
class Lines(Marking):
    name = "lines"
    layout: LineLayout

    def __post_init__(self) -> None:
        self.lines = {f"line_{n}": line for n, line in enumerate(self.layout.lines, 1)}

    def fields(self) -> dict[str, forms.Field]:
        numbered = enumerate(self.lines.items(), 1)
        readings = {name: ReadingField(number, line) for number, (name, line) in numbered}
        sure = forms.BooleanField(label="The marks really are at the far left", required=False)
        return {**readings, "sure": sure}

    def read(self, values: Values, before: Responses | None = None) -> BisectionResponses:
        require_all(values, list(self.lines), "Type the reading, or S if there is no mark.")
        if self._far_left(values) and not values["sure"]:
            raise ValidationError(FAR_LEFT, code="doubtful")
        return _responses([(line, values[name]) for name, line in self.lines.items()])

    def so_far(self, values: Values) -> BisectionResponses | None:
        measured = self._measured(values)
        return _responses(measured) if measured else None

    def doubt(self, values: Values) -> str:
        enough = len(self._measured(values)) >= min(3, len(self.lines))
        return FAR_LEFT if enough and self._far_left(values) else ""

    def _far_left(self, values: Values) -> bool:
        """Readings in centimetres all fall in the first tenth of their lines."""
        shares = [mm / (line.right - line.left) for line, mm in self._measured(values)]
        return max(shares, default=1) <= 0.1

    def _measured(self, values: Values) -> list[tuple[Line, Any]]:
        lines = self.lines.items()
        return [(line, values[name]) for name, line in lines if isinstance(values.get(name), float)]

    def stored(self, responses: Responses) -> Values | None:
        if not isinstance(responses, BisectionResponses):
            return None
        if tuple(map(Line, responses.left, responses.right)) != self.layout.lines:
            return None
        return {
            name: SKIPPED if mark is None else _shown(mark - line.left, PLACES)
            for (name, line), mark in zip(self.lines.items(), responses.mark, strict=True)
        }

    def proposed(self, proposal: Proposal) -> Values:
        return {f"line_{i + 1}": _shown(mm, 1) for i, mm in proposal.readings.items()}

    def context(self, form: forms.Form, proposal: Proposal | None) -> Values:
        reach = max(max(-line.left, line.right) for line in self.layout.lines)
        rows = [
            {
                "field": form[name],
                "start": f"{50 + 50 * line.left / reach:.2f}",
                "width": f"{50 * (line.right - line.left) / reach:.2f}",
                "length": _shown(line.right - line.left, PLACES),
                "note": proposal and proposal.line_notes.get(i),
                "picture": proposal and proposal.line_pictures.get(i),
            }
            for i, (name, line) in enumerate(self.lines.items())
        ]
        asking = form.has_error(NON_FIELD_ERRORS, "doubtful") or form["sure"].value()
        return {"rows": rows, "sure": form["sure"] if asking else None}


def _responses(readings: list[tuple[Line, Any]]) -> BisectionResponses:
    def mark(line: Line, mm: float) -> float:
        return min(max(round(line.left + mm, PLACES), line.left), line.right)

    return BisectionResponses(
        left=tuple(line.left for line, _ in readings),
        right=tuple(line.right for line, _ in readings),
        mark=tuple(None if mm == SKIPPED else mark(line, mm) for line, mm in readings),
    )


def _shown(mm: float, places: int) -> str:
    return f"{mm:z.{places}f}".rstrip("0").rstrip(".")
