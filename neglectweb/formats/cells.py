"""Numbers, yes and no, and text, as people write them in a cell."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from neglectweb.formats.errors import quoted

LARGEST = 1e12
BLANK = frozenset({"", "na", "n/a", "n.a.", "#n/a", "nan", "null", "none", "-", "–", "—", "."})
YES = "1 yes y true t hit hits found detected seen marked cancelled canceled crossed x ✓ ✔ + "
YES += "correct ja j oui si sì sí sim wahr vrai vero verdadero waar"
NO = "0 no n false f miss missed omitted omission notfound notdetected undetected notseen unseen "
NO += "unmarked notmarked incorrect nein nee non não falsch faux falso onwaar ✗ ✘"
ANSWERS = dict.fromkeys(YES.split(), True) | dict.fromkeys(NO.split(), False)
# These say what happened, whatever the heading: "missed" under "Omitted" is no double negative.
OUTCOMES = re.compile("hit|found|detected|seen|mark|cancel|cross|correct|miss|omi")

_SIGNS = str.maketrans({"−": "-", "–": "-", "’": " ", "'": " "})
_PLAIN = re.compile(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d+)?")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([ .,])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")
_EITHER = re.compile(r"[+\-−]?[1-9]\d{0,2}([.,])\d{3}(?![\d.,eE])")
_NOT_OF_AN_ANSWER = re.compile(r"[\s_\ufe0f]|(?<=^[01])[.,]0+(e\+0+)?$")
_FORMULA = re.compile(r"[=+\-@\t\r\n]|'[=+\-@\t\r\n'\d]")
_GUARDED = re.compile(r"'([=+\-@\t\r\n'\d].*)|=\"(\d+)\"", re.DOTALL)


def read_number(text: str, decimal_mark: str | None = None) -> float:
    """A number with a decimal point or comma. 1,234 is 1.234 unless `decimal_mark` is a point."""
    clean = unicodedata.normalize("NFKC", text).strip().translate(_SIGNS)
    if not clean:
        raise ValueError("is empty")
    if len(clean) > 40:
        raise ValueError(f"{quoted(text)} is not a number")
    plain, grouped = _PLAIN.fullmatch(clean), _GROUPED.fullmatch(clean)
    if grouped and (not plain or decimal_mark not in (None, grouped[1])):
        clean = clean.replace(grouped[1], "")
    elif not plain:
        raise ValueError(f"{quoted(text)} is not a number")
    number = float(clean.replace(",", "."))
    if abs(number) > LARGEST:
        raise ValueError(f"{quoted(text)} is too large")
    return number


def is_number(text: str) -> bool:
    try:
        read_number(text)
    except ValueError:
        return False
    return True


def reads_two_ways(text: str) -> bool:
    """Whether this is like 1,234: either about one, or about a thousand."""
    return _EITHER.match(text) is not None


def decimal_marks(numbers: Iterable[str]) -> set[str]:
    """The decimal marks that these numbers show beyond doubt."""
    marks = set()
    for text in numbers:
        last = max(".,", key=text.rfind)
        if text.count(last) == 1 and not reads_two_ways(text):
            marks.add(last)
    return marks


@lru_cache(maxsize=256)
def read_answer(text: str, opposite: bool = False) -> bool:
    """Yes or no. With `opposite` the heading asks about omissions, and the result is the hit."""
    word = _NOT_OF_AN_ANSWER.sub("", unicodedata.normalize("NFKC", text).lower())
    if not word:
        raise ValueError("is empty: write 1 or 0")
    if word not in ANSWERS:
        raise ValueError(f"{quoted(text)} is neither yes (1) nor no (0)")
    return ANSWERS[word] != (opposite and not OUTCOMES.search(word))


def is_answer(text: str) -> bool:
    try:
        read_answer(text)
    except ValueError:
        return False
    return True


def guard(text: str) -> str:
    """Text for a CSV cell that no spreadsheet will run as a formula."""
    return f"'{text}" if _FORMULA.match(text) else text


def unguard(text: str) -> str:
    """Undoes `guard`, and the '007 and ="007" with which people keep leading zeros."""
    match = _GUARDED.fullmatch(text)
    return (match[1] or match[2]) if match else text
