"""The shapes and phrases that all findings share."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Tone = Literal["neglect", "clear", "none"]


@dataclass(frozen=True)
class Finding:
    """A result in words: the same on the page, in the report and on the command line."""

    headline: str
    tone: Tone
    sentence: str
    cautions: tuple[str, ...] = ()

    def __str__(self) -> str:
        return " ".join([f"{self.headline}.", self.sentence, *self.cautions])


class Statistic(NamedTuple):
    name: str
    value: str
    meaning: str


class Group(NamedTuple):
    title: str
    statistics: list[Statistic]


def number(value: float | None, places: int = 2, *, sign: bool = False, unit: str = "") -> str:
    if value is None:
        return "–"
    sign = sign and round(value, places) != 0
    return f"{value:{'+' if sign else ''}z,.{places}f}{unit}".replace("-", "−")


def interval(low: float | None, high: float | None, places: int = 2, *, sign: bool = False) -> str:
    if low is None or high is None:
        return "–"
    return f"{number(low, places, sign=sign)} to {number(high, places, sign=sign)}"


def p_value(p: float | None) -> str:
    if p is None:
        return "–"
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def evidence(p: float) -> str:
    return "very strong" if p < 0.001 else "strong" if p < 0.01 else "moderate"


def grade(share: float) -> str:
    """Our own descriptive bands on a scale where 1 is the most extreme result possible."""
    size = round(abs(share), 9)  # exactly half a sheet is severe on either side, in any units
    return "Severe" if size >= 0.5 else "Moderate" if size >= 0.2 else "Mild"


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}{'' if n == 1 else 's'}"
