"""A form: one printable test, fixed for ever by its kind, seed and paper."""

import re
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from random import Random
from typing import NamedTuple

from neglectweb.layouts import Figure, Item, Line, LineLayout, TargetLayout
from neglectweb.printing.page import PAPER_MM, PX_PER_MM
from neglectweb.printing.scatter import Points, place_others, place_targets, shuffled

KINDS = {"letters": "L", "shapes": "S", "gaps": "G", "bisection": "B"}
PAPERS = {"a4": "A", "letter": "U"}
MAX_SEED = 199_999  # what the corner marks can hold

TARGETS = {"letters": "A", "shapes": "star", "gaps": "whole"}
DISTRACTORS = {
    "letters": tuple("BCDEFHKLNPRSTUZ"),
    "shapes": (
        *("circle", "square", "diamond", "triangle", "wedge"),
        *("pentagon", "hexagon", "cross", "sparkle"),
    ),
}
GAPS: tuple[Figure, ...] = ("left_gap", "right_gap")
ENDPOINT_LINES = tuple(Line(left, right) for left, right in product((-80, -40), (40, 80)))

_BASE = 250  # each corner has a quarter of the dictionary's 1,000 markers
_PAGES = [(kind, 1) for kind in TARGETS] + [("bisection", page) for page in range(1, 33)]


class Printed(NamedTuple):
    """A letter or shape, at tenths of a mm from the page centre."""

    name: str
    x: int
    y: int


@dataclass(frozen=True)
class Form:
    kind: str
    seed: int
    paper: str = "a4"

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            raise ValueError(f"The kind of form must be one of {', '.join(KINDS)}.")
        if self.paper not in PAPERS:
            raise ValueError(f"The paper must be one of {', '.join(PAPERS)}.")
        if not 0 <= self.seed <= MAX_SEED:
            raise ValueError(f"The seed must be a whole number from 0 to {MAX_SEED}.")

    @classmethod
    def fresh(cls, kind: str, paper: str = "a4") -> "Form":
        return cls(kind, 10_000 + secrets.randbelow(90_000), paper)

    @classmethod
    def from_code(cls, code: str) -> "Form":
        """The form with this printed code, whatever its case, spaces and hyphens."""
        text = re.sub(r"[\W_]", "", code).upper()
        parts = re.fullmatch(r"([LSGB])([0-9]{1,6})([AU])[0-9]{2}", text)
        if not parts or int(parts[2]) > MAX_SEED:
            raise ValueError(
                "That is not a form code. It is printed at the edge nearest the patient, "
                f"and looks like {cls('letters', 48213).code}."
            )
        names = {letter: name for name, letter in (KINDS | PAPERS).items()}
        form = cls(names[parts[1]], int(parts[2]), names[parts[3]])
        if form.code.replace("-", "") != text:
            raise ValueError("That form code has a mistake in it. Check each character.")
        return form

    @property
    def code(self) -> str:
        """What is printed for people to read: kind, seed, paper and two check digits."""
        text = f"{KINDS[self.kind]}{self.seed}-{PAPERS[self.paper]}"
        # ISO 7064 MOD 97-10 catches every wrong digit and every swap of two.
        number = int("".join(str(int(character, 36)) for character in text.replace("-", "")))
        return f"{text}{98 - number * 100 % 97:02}"

    def corner_ids(self, page: int = 1) -> tuple[int, ...]:
        """The ArUco markers of a page, clockwise from the top left. Any three name the page."""
        paper = list(PAPERS).index(self.paper)
        number = (self.seed * len(PAPERS) + paper) * len(_PAGES) + _PAGES.index((self.kind, page))
        digits = [number // _BASE**place % _BASE for place in range(3)]
        return tuple(_BASE * i + digit for i, digit in enumerate([*digits, sum(digits) % _BASE]))

    @property
    def page_mm(self) -> tuple[float, float]:
        return PAPER_MM[self.paper]

    @property
    def pages(self) -> int:
        return len(self.lines) or 1

    @property
    def lines(self) -> tuple[Line, ...]:
        """Shuffled in rounds of four, so that a test that is cut short is still balanced."""
        if self.kind != "bisection":
            return ()
        random = Random(self.seed)
        return tuple(line for _ in range(8) for line in shuffled(random, ENDPOINT_LINES))

    @property
    def figures(self) -> tuple[Printed, ...]:
        return () if self.kind == "bisection" else _figures(self.kind, self.seed)

    @property
    def layout(self) -> TargetLayout | LineLayout:
        if self.kind == "bisection":
            return LineLayout(self.lines)
        width, height = (round(side * PX_PER_MM) for side in self.page_mm)
        scored: dict[str, Figure] = {TARGETS[self.kind]: "whole", **{gap: gap for gap in GAPS}}
        items: list[Item] = []
        distractors: list[Item] = []
        for name, x, y in self.figures:
            item = Item(width // 2 + x, height // 2 + y, scored.get(name, "whole"))
            (items if name in scored else distractors).append(item)
        return TargetLayout(
            width, height, tuple(items), distractors=tuple(distractors), px_per_mm=PX_PER_MM
        )


def read_corner_ids(ids: Iterable[int]) -> tuple[Form, int]:
    """The form and page that three or four corner marks name."""
    seen = {int(marker) for marker in ids}
    digits = dict(divmod(marker, _BASE) for marker in seen)
    if len(digits) < 3:
        raise ValueError("Fewer than three of the page’s corner marks can be read.")
    missing = (digits.get(3, 0) - sum(digits.get(place, 0) for place in range(3))) % _BASE
    number = sum(digits.get(place, missing) * _BASE**place for place in range(3))
    number, which = divmod(number, len(_PAGES))
    seed, paper = divmod(number, len(PAPERS))
    kind, page = _PAGES[which]
    if seed <= MAX_SEED:
        form = Form(kind, seed, list(PAPERS)[paper])
        if seen <= set(form.corner_ids(page)):
            return form, page
    raise ValueError("The corner marks do not belong to one page.")


@lru_cache(maxsize=64)
def _figures(kind: str, seed: int) -> tuple[Printed, ...]:
    """Every figure of a cancellation form, from left to right."""
    random = Random(seed * len(KINDS) + list(KINDS).index(kind))
    if kind == "gaps":  # as many of each gap as whole figures, which allocentric_a assumes
        targets = place_targets(random, rows=4, apart=190)
        others = _named(random, place_others(random, targets, count=80, apart=145), GAPS)
    else:
        targets = place_targets(random, rows=6, apart=150)
        points = place_others(random, targets, count=180, apart=105)
        others = _named(random, points, DISTRACTORS[kind])
    figures = [Printed(TARGETS[kind], x, y) for x, y in targets.tolist()] + others
    return tuple(sorted(figures, key=lambda figure: (figure.x, figure.y)))


def _named(random: Random, points: Points, names: tuple[str, ...]) -> list[Printed]:
    """Deal the names out in rounds across each half, so that every quarter gets the same."""
    places = sorted(points.tolist(), key=lambda point: (point[1] > 0, point))
    dealt = [name for _ in places[:: len(names)] for name in shuffled(random, names)]
    return [Printed(name, x, y) for name, (x, y) in zip(dealt, places, strict=True)]
