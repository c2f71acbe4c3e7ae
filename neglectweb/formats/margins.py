"""What people write around a table: titles, a row of units, totals and remarks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from neglectweb.formats import dates
from neglectweb.formats.cells import is_answer, is_number
from neglectweb.formats.errors import quoted
from neglectweb.formats.headings import UNITS, Column, read_heading, squeezed

SUMMARY = re.compile(
    r"(totals?|totale|sum|summe|somme|gesamt|mean|average|mittelwert|moyenne|median)([ :(].*)?"
    r"|(count|media|sd|min|max):?",
    re.IGNORECASE,
)
PLACES = ("x", "y", "left", "right", "length")


def unit_in(titles: Sequence[list[str]]) -> str | None:
    """From "All in cm" or "Bisection (cm)", but not from "20 cm lines"."""
    text = " ".join(cell for row in titles for cell in row).lower()
    words = re.findall(r"(?:\bin |\(|\bunits?:? +)(?=([a-z]{2,}))", text)
    units = {UNITS.get(word) for word in words if word != "in"} - {None}
    return units.pop() if len(units) == 1 else None


def details_in(titles: Sequence[list[str]], day_first: bool | None) -> dict[str, Any]:
    """Fields of `FoundTest`, from titles such as "Patient: 007" and "Date: 25 March 2026"."""
    given: dict[str | None, str] = {}
    for label, value in _labelled(titles):
        if len(value) <= 50 and value.isprintable() and not read_heading(0, value).role:
            given.setdefault(read_heading(0, label).role, value)
    details: dict[str, Any] = {n: given[n] for n in ("family_name", "given_name") if n in given}
    if name := given.get("record") or given.get("participant") or given.get("id"):
        numbered = re.fullmatch(r"(?=.*\d)[\w/.-]+|[\d ]+", given.get("record", ""))
        details |= {"participant": name, "named_by": "record" if numbered else "code"}
    texts = {role: given[role] for role in ("birth_date", "date") if role in given}
    order = dates.day_first_in(texts.values()) if day_first is None else day_first
    for role, text in texts.items():
        if order is not None or not dates.needs_order(text):
            with suppress(ValueError):
                details[role], time = dates.read_date(text, bool(order))
                details |= {"time": time} if role == "date" else {}
    if "date" in texts and "date" not in details:
        details["notes"] = (f"The title's date, {quoted(texts['date'])}, is unclear, so not used.",)
    return details


def _labelled(titles: Sequence[list[str]]) -> Iterator[tuple[str, str]]:
    """A value may stand after its label, or under it."""
    for row, below in pairwise([*titles, []]):
        if len(roles := [read_heading(0, cell).role for cell in row if cell]) > 1 and all(roles):
            yield from zip(row, below, strict=False)
        parts = [part for cell in row for part in re.split("(?<=:)(?<!\\d:)", cell) if part.strip()]
        for label, value in pairwise(parts):
            if not value.endswith(":"):
                yield label, value.strip()
        for cell in row:
            if match := re.fullmatch(r"(?i)patient +([a-z]*\d+)", cell):
                yield "participant", match[1]


def is_units_row(row: list[str]) -> bool:
    """Under the header: "mm", "(0/1)", or a dash for no unit."""
    return not any(map(is_number, row)) and all(
        squeezed(cell) in ("", *UNITS) or (cell[0] + cell[-1]) in ("()", "[]") for cell in row
    )


def summary_at(row: list[str], above: list[str]) -> int | None:
    """Which cell says "Total" or the like. ImageJ numbers such rows, as it does the others."""
    for at in (0, 1) if row[0].isdigit() else (row.index(next(filter(None, row))),):
        # A word that the row above has too is a name, such as Max.
        if any(above) and at < len(above) and row[at] != above[at] and SUMMARY.fullmatch(row[at]):
            return at
    return None


def is_remark(row: list[str], columns: Sequence[Column]) -> bool:
    first = next(filter(None, row))
    if first.endswith(":"):
        return True
    if first.startswith(("#", "```")) or (first[0].isalpha() and " " in first):
        return not any(is_number(cell) or is_answer(cell) for cell in row)
    # A formula under a column, with no word beside it.
    return (
        not row[0]
        and not any(c.role in PLACES and cell for c, cell in zip(columns, row, strict=False))
        and all(is_number(cell) and not is_answer(cell) for cell in filter(None, row))
    )
