"""Marks that were read from a picture, for a clinician to check on the entry page."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from uuid import UUID, uuid4

from neglectweb.common.models import StoredFile
from neglectweb.responses import Point


@dataclass(frozen=True)
class Proposal:
    source: StoredFile  # kept with the test
    key: UUID = field(default_factory=uuid4)  # the id that the test will have
    notes: Sequence[str] = ()  # shown above the sheet

    # Cancellation. The numbers are places in the layout's `items`; the others are unmarked.
    picture_url: str = ""  # straightened, so that it spans the layout exactly
    marked: Collection[int] = ()  # on a gap sheet: marked as whole
    marked_broken: Collection[int] = ()
    doubtful: Collection[int] = ()  # each must be settled before Save
    false_alarms: Sequence[Point] = ()

    # Bisection, by place in the layout's `lines`. A line with no reading must be typed or skipped.
    readings: Mapping[int, float] = field(default_factory=dict)  # mm from the line's left end
    line_notes: Mapping[int, str] = field(default_factory=dict)  # such as "No page was found"
    line_pictures: Mapping[int, str] = field(default_factory=dict)  # addresses of wide strips
