"""Files that are too large, damaged or no table at all."""

import io
import zipfile

from hypothesis import given, settings
from hypothesis import strategies as st

from neglectweb import formats
from neglectweb.formats import FileError, Options
from tests.formats.examples import PLAIN, SPELLINGS, ods, problems, read


def test_input_past_the_limits_is_refused():
    assert problems(b"x" * 20_000_001) == ["The file is larger than 20 MB"]
    assert problems("x,hit\n" + "1,1\n" * 2001) == [
        "Row 2002: a test can have at most 2,000 targets"
    ]
    assert "at most 500 lines" in problems("left,right,mark\n" + "-9,9,1\n" * 501)[0]
    assert "more than 1 tests" in problems("patient,x,hit\nA,1,1\nB,1,1", max_tests=1)[0]
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/worksheets/sheet1.xml", bytes(41_000_000))
    assert problems(packed.getvalue()) == ["The workbook unpacks to more than 40 MB"]
    assert "too large" in problems(ods([[1] * 900], numberrowsrepeated=100_000))[0]
    assert "cannot be opened" in problems(SPELLINGS["xlsx"][:900])[0]


WORDS = "x y hit left right mark length date patient time type id unsure target ward dob "
WORDS += "1 0 -4,5 1.234 1e999 03/04/26 99999 12:61 tap ² ٣ # total"
CELLS = st.sampled_from([*WORDS.split(), "", '"', "\n", "a b"])
TABLES = st.builds(
    lambda separator, header, rows: "\n".join(
        map(separator.join, [header.split() + rows[0], *rows[1:]])
    ),
    st.sampled_from(",;\t "),
    st.sampled_from(["", "x hit", "x y", "left right", "length", "x y time"]),
    st.lists(st.lists(CELLS, max_size=5), min_size=1, max_size=6),
)
SHEET = formats.read_layout("t.csv", PLAIN.encode())


@settings(max_examples=200)
@given(
    st.binary() | (TABLES | st.text()).map(str.encode), st.sampled_from(["a.csv", "a.csv", "a.ini"])
)
def test_any_bytes_give_a_result_or_one_clear_line(data, name):
    for attempt in (
        lambda: list(formats.scored(formats.read_tests(name, data, Options(targets=SHEET)))),
        lambda: formats.read_layout(name, data),
        lambda: formats.read_pasted(data.decode(errors="replace"), "x,y,hit", "x,hit"),
    ):
        try:
            outcome = attempt()
        except FileError as error:
            outcome = len(str(error).splitlines()) == 1
        assert outcome


@settings(max_examples=10)
@given(st.sampled_from(["xlsx", "xls", "ods"]), st.randoms())
def test_a_damaged_workbook_gives_a_result_or_a_message(kind, random):
    data = bytearray(SPELLINGS[kind])
    for _ in range(4):
        data[random.randrange(4, len(data))] = random.randrange(256)
    try:
        outcome = read(bytes(data))
    except FileError as error:
        outcome = str(error)
    assert outcome
