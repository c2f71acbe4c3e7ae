"""Bytes to plain records and back, one module a format. Nothing here touches the database."""

from neglectweb.formats import cancel
from neglectweb.formats.cells import read_number
from neglectweb.formats.errors import FileError, Problem, QuestionError
from neglectweb.formats.reading import read_layout, read_pasted, read_tests, scored, with_targets
from neglectweb.formats.records import MAX_BYTES, FoundTest, Options

__all__ = [
    "MAX_BYTES",
    "FileError",
    "FoundTest",
    "Options",
    "Problem",
    "QuestionError",
    "cancel",
    "read_layout",
    "read_number",
    "read_pasted",
    "read_tests",
    "scored",
    "with_targets",
]
