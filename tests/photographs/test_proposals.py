from neglectweb.layouts import Item, TargetLayout
from neglectweb.photographs.proposals import collate, found_on
from neglectweb.scans.cancellation import Mark, SheetReading

GAPS = TargetLayout(9, 9, (Item(0, 0),) * 4 + (Item(0, 0, "left_gap"),) * 4)
MARKS = {
    "o": Mark(True, False, True),
    "x": Mark(True, False, False),
    "~": Mark(True, False, None),
    "?": Mark(False, True, None),
    ".": Mark(False, False, None),
}


def proposed(drawn):
    """Four whole figures, then four broken. Gives each as Whole, Broken, doubtful or unmarked."""
    found = found_on(GAPS, SheetReading(tuple(MARKS[c] for c in drawn), (), None, False))
    lists = {"?": found.doubtful, "W": found.marked, "B": found.marked_broken}
    return "".join(next((k for k, v in lists.items() if i in v), ".") for i in range(8))


def test_on_a_gap_sheet_a_ring_means_whole_even_on_a_broken_figure():
    assert proposed("ooo.oxx?") == "WWW.WBB?"
    assert proposed("ooo~xxx.") == "WWW?BBB."


def test_the_patients_habit_decides_what_marks_mean():
    assert proposed("xxx.ooo.") == "WWW.BBB."
    assert proposed("xxx.x...") == "WWW.W..."
    assert proposed("....xxxx") == "....BBBB"
    assert proposed("oooo.x..") == "WWWW.?.."


def test_pages_are_collated_and_every_line_without_a_reading_has_a_reason():
    pages = [(5, [9.0]), (1, [40.0]), (2, []), (3, [20.0, 50.0]), (1, [40.4]), (5, [30.0])]
    protocol = collate(6, pages)
    assert protocol.readings == {0: 40.2}
    assert protocol.notes == ["Missing pages: 4, 6.", "Repeated pages: 1, 5."]
    assert collate(32, pages).notes[0] == "Missing pages: 4, 6–32."
    assert protocol.problems == {
        1: "No mark was found",
        2: "No single clear mark: ink at 20 and 50 mm",
        3: "This page is missing",
        4: "Its 2 pictures disagree: 9 and 30 mm",
        5: "This page is missing",
    }
