"""What each column of a table holds, going by its heading."""

import re
import unicodedata
from dataclasses import dataclass

# Headings without case, spaces, punctuation or units. Where a table has two for one role,
# the earlier wins.
NAMES = {
    "x": "x xpos posx xposition positionx xcoord xcoordinate coordx coordinatex targetx xtarget "
    "horizontal horizontalposition targetposition position pos centroidx centrex centerx xm "
    "markx tapx azimuth",
    "y": "y ypos posy yposition positiony ycoord ycoordinate coordy coordinatey targety ytarget "
    "vertical verticalposition centroidy centrey centery ym marky tapy elevation",
    "hit": "hit hits ishit hitmiss hitormiss found wasfound targetfound detected "
    "detection seen marked cancelled canceled crossed crossedout correct",
    "miss": "miss missed misses omitted omission omissions notfound",
    "response": "response result outcome answer",
    "unsure": "unsure",
    "left": "left l leftend leftendpoint endleft leftedge lineleft xleft leftx linestart",
    "right": "right r rightend rightendpoint endright rightedge lineright xright rightx lineend",
    "mark": "mark marks markposition markpos patientmark patientsmark bisection bisectionmark "
    "bisectionpoint subjectivemidpoint",
    "length": "linelength length lengthofline",
    "from_left": "fromleft fromleftend distancefromleft distancefromleftend markfromleft "
    "markfromleftend distfromleft leftdistance leftpart lefttomark distance",
    "elapsed": "elapsed taptime time t timestamp",
    "row_type": "rowtype itemtype figure type",
    "is_target": "istarget target",
    "marked_broken": "markedbroken",
    "repeats": "repeatedmarks",
    "y_direction": "ydirection",
    "sheet_width": "sheetwidth",
    "sheet_height": "sheetheight",
    "tap_radius": "tapradius",
    "record": "recordnumber recordno hospitalnumber hospitalno nhsnumber nhsno mrn patientid "
    "patientnumber patientno patient",
    "participant": "participantid subjectid patientcode participant subject person pseudonym "
    "ppname pid subj",
    "id": "id record code case name patientname",
    "family_name": "familyname surname lastname",
    "given_name": "givenname givennames firstname forename",
    "birth_date": "birthdate dateofbirth dob born",
    "onset_date": "onsetdate dateofonset strokedate dateofstroke onset",
    "ward": "ward wardname",
    "date": "testdate date dateoftest sessiondate assessmentdate visitdate datetested datetime",
    "clock": "testtime timeofday",
    "test_id": "testid",
    "label": "testname test taskname",
    "task": "task",
    "visit": "session visit sessionid timepoint assessment",
    "medium": "medium",
    # Never a person's column, and never mistaken for the hits.
    "other": "trial trialno trialnumber line lineno linenumber item no n nr number index "
    "row order unnamed0 note notes comment comments remarks label mean average median sd total "
    "centre center middle midpoint truecentre truecenter truemidpoint error deviation dbe bias "
    "offset area min max slice frame ch counter count age sex rt examiner condition block hand",
}
ROLES: dict[str, tuple[str | None, int]] = {
    name: (role, rank) for role, names in NAMES.items() for rank, name in enumerate(names.split())
}
UNITS = {
    name: unit
    for unit, names in {
        "mm": "mm millimetres millimeters",
        "cm": "cm centimetres centimeters",
        "in": "in inch inches",
        "px": "px pixel pixels",
        "deg": "deg degree degrees °",
        "ms": "ms msec milliseconds",
        "s": "s sec seconds",
    }.items()
    for name in names.split()
}
MM_IN = {"mm": 1.0, "cm": 10.0, "in": 25.4}
PERSON = "*"  # in a user's own list of columns: one person's responses, named by the file


@dataclass(frozen=True)
class Column:
    index: int
    heading: str
    role: str | None
    unit: str | None = None
    rank: int = 0


def squeezed(text: str, between: str = "") -> str:
    return between.join(_words(text))


def read_heading(index: int, heading: str) -> Column:
    outside, *inside = re.split(r"[(\[]", heading[:200], maxsplit=1)
    words = _words(outside)
    units = [UNITS[word] for word in _words("".join(inside)) if word in UNITS]
    while len(words) > 1 and words[-1] in UNITS:
        units.insert(0, UNITS[words.pop()])
    unit = max(units, key=lambda unit: unit != "in", default=None)  # "length in cm"
    # What is in brackets may change the meaning: "mark (mm from left end)".
    whole = "".join(word for word in _words(heading[:200]) if word not in UNITS and word != "the")
    role, rank = ROLES.get(whole) or ROLES.get("".join(words), (None, 0))
    if role == "mark" and "fromleft" in whole:
        role = "from_left"
    if role == "hit" and re.search(r"1 ?= ?(miss|omi)|0 ?= ?(hit|found)", heading.lower()):
        role = "miss"
    return Column(index, heading, role if words else "other", unit, rank)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|°", unicodedata.normalize("NFKC", text).lower())
