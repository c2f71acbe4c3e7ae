"""Why a file could not be read, in words that its owner can act on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

MOST_PROBLEMS = 1000

Topic = Literal["columns", "day_first", "decimal_mark", "targets"]


@dataclass(frozen=True)
class Problem:
    """`row` counts from 1, empty rows and the header included, as a spreadsheet shows it."""

    row: int | None
    cause: str
    worksheet: str = ""

    def __str__(self) -> str:
        place = [f"worksheet {quoted(self.worksheet)}"] if self.worksheet else []
        place += [f"row {self.row}"] if self.row else []
        text = f"{', '.join(place)}: {self.cause}" if place else self.cause
        return text[0].upper() + text[1:]

    def in_file(self, name: str) -> str:
        return f"{name}: {self}{'' if self.cause.endswith(('.', '?')) else '.'}"


class FileError(ValueError):
    """Lists every bad row. As text it is one line: the first problem, and where the rest are."""

    def __init__(self, problems: str | Sequence[Problem], row: int | None = None) -> None:
        self.problems = [Problem(row, problems)] if isinstance(problems, str) else list(problems)
        super().__init__(self.problems)

    def __str__(self) -> str:
        first, *others = self.problems
        rows = list(dict.fromkeys(str(problem.row) for problem in others if problem.row))
        rows = [row for row in rows if row != str(first.row)]
        if not rows:
            return str(first)
        return f"{first} (more in row{'s' * (len(rows) > 1)} {listed(rows)})"


class QuestionError(FileError):
    """The file can be read once the user gives the field of `Options` that `topic` names."""

    def __init__(
        self,
        topic: Topic,
        cause: str,
        row: int | None = None,
        sample: Sequence[list[str]] = (),
        shape: str = "",
        about: int | None = None,
    ) -> None:
        super().__init__(cause, row)
        self.topic = topic
        self.sample = sample  # the first rows, for the user to name the columns
        self.shape = shape  # under which `Options.named` takes those names
        self.about = about  # the index of the column in doubt


class Problems:
    """Collects bad rows, so that the user can mend them all in one go."""

    def __init__(self) -> None:
        self.found: dict[Problem, None] = {}

    def add(self, row: int | None, cause: str) -> None:
        self.found[Problem(row, cause)] = None
        if len(self.found) >= MOST_PROBLEMS:
            self.check()

    def check(self) -> None:
        if self.found:
            raise FileError(sorted(self.found, key=lambda problem: problem.row or 0))


def listed(rows: Sequence[object]) -> str:
    return ", ".join(map(str, rows[:20])) + ", ..." * (len(rows) > 20)


def quoted(text: str) -> str:
    """A user's text for a message: short, on one line, and with no control characters."""
    shown = "".join(letter if letter.isprintable() else " " for letter in text[:40])
    return f'"{shown}{"..." if len(text) > 40 else ""}"'
