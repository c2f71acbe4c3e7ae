"""What each column of a table holds, going by its heading."""

import re
import unicodedata
from dataclasses import dataclass

from neglectweb.formats.cells import OUTCOMES, is_answer, read_answer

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
    "markfromleftend distfromleft leftdistance leftpart lefttomark",
    "from_right": "fromright fromrightend distancefromright distancefromrightend markfromright "
    "markfromrightend distfromright rightdistance",
    "from_middle": "frommiddle",
    "distance": "distance",
    "elapsed": "elapsed taptime time t timestamp",
    "row_type": "rowtype itemtype figure type",
    "is_target": "istarget target",
    "is_distractor": "isdistractor distractor distracter foil",
    "marked_broken": "markedbroken",
    "means_broken": "meansbroken",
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
    "visit": "session visit sessionid timepoint assessment week occasion",
    "medium": "medium",
    "condition": "condition",
    # Never a person's column, and never mistaken for the hits.
    "other": "trial trialno trialnumber line lineno linenumber item no n nr number index "
    "row order unnamed0 note notes comment comments remarks label mean average median sd total "
    "centre center middle midpoint truecentre truecenter truemidpoint error deviation dbe bias "
    "offset area min max slice frame ch ch1 ch2 ch3 counter count age sex rt examiner block "
    "hand rep repetition run page",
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
_KEY = re.compile(
    r"(?<![^\W_])([01x✓]) ?[=:] ?((?:not )?[a-z]+)"
    r"|((?:not )?[a-z]+) ?(?:= ?|\()([01x])\b(?! ?[=:/,-])"
)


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
    if role in ("mark", "distance"):
        role = _measured_from(whole) or role
    if role in (None, "hit", "miss", "response"):
        role = _keyed(heading[:200].lower(), role)
    return Column(index, heading, role if words else "other", unit, rank)


def _measured_from(heading: str) -> str | None:
    if side := re.search("from(left|right)", heading):
        return f"from_{side[1]}"
    # An error from the line's middle may be positive either way, so the user has to say.
    error = re.search("deviation|error|from(true|mid|line)|^distance.*cent", heading)
    return "other" if error else None


def _keyed(heading: str, role: str | None) -> str | None:
    """A key such as "0 = hit, 1 = miss" overrules the rest of the heading."""
    for match in _KEY.finditer(heading):
        digit, word = match[1] or match[4], match[2] or match[3]
        if is_answer(word) and (role in ("hit", "miss") or OUTCOMES.search(word)):
            return "hit" if read_answer(word, role == "miss") == (digit != "0") else "miss"
    return role


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+|°", unicodedata.normalize("NFKC", text).lower())
