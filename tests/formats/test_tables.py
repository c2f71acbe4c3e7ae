"""Tables as people save them give the same test, or a message that names the cause."""

import datetime as dt
import io
import zipfile

import openpyxl
import pytest
import xlwt
from hypothesis import given, settings
from hypothesis import strategies as st
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from neglectweb import formats
from neglectweb.formats import FileError, Options, QuestionError
from neglectweb.formats.cells import guard, unguard
from neglectweb.responses import BisectionResponses, HitResponses

X, Y, HIT = (-12.5, 3.0, 1480.25, 40.0), (1.5, 20.0, 7.0, 8.0), (False, True, True, False)
PLAIN = "x,y,hit\n-12.5,1.5,0\n3,20,1\n1480.25,7,1\n40,8,0\n"
GERMAN = PLAIN.replace(",", ";").replace(".", ",")
ROWS = [["x", "y", "hit"], *map(list, zip(X, Y, map(int, HIT), strict=True))]


def read(data, **options):
    data = data.encode() if isinstance(data, str) else data
    return formats.read_tests("file.csv", data, Options(**options))


def problems(data, **options):
    with pytest.raises(FileError) as caught:
        read(data, **options)
    return [str(problem) for problem in caught.value.problems]


def topic(data):
    with pytest.raises(QuestionError) as caught:
        read(data)
    return caught.value.topic


def answers(heading, no, yes):
    cells = (yes if hit else no for hit in HIT)
    return f"x,y,{heading}\n" + "".join(map("{},{},{}\n".format, X, Y, cells))


def saved(book):
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


def xlsx(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    return saved(book)


def xls(rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for r, row in enumerate(rows):
        for c, value in enumerate(row):
            sheet.write(r + 2, c + 1, value)
    return saved(book)


def ods(rows, **repeats):
    book, table = OpenDocumentSpreadsheet(), Table(name="Data")
    for row in rows:
        table.addElement(line := TableRow(**repeats))
        for value in row:
            if isinstance(value, str):
                line.addElement(cell := TableCell(valuetype="string"))
                cell.addElement(P(text=value))
            else:
                value, shown = value if isinstance(value, tuple) else (value, str(value))
                line.addElement(cell := TableCell(valuetype="float", value=value))
                cell.addElement(P(text=shown))
    book.spreadsheet.addElement(table)
    return saved(book)


SPELLINGS = {
    "plain": PLAIN,
    "semicolons and decimal commas": GERMAN,
    "tabs": GERMAN.replace(";", "\t"),
    "bars": PLAIN.replace(",", "|"),
    "aligned with spaces": GERMAN.replace(";", "   "),
    "quoted decimal commas": '"' + GERMAN.replace(";", '","').replace("\n", '"\n"')[:-1],
    "thousands": GERMAN.replace("1480", "1.480"),
    "a real minus": PLAIN.replace("-", "−"),
    "Excel's UTF-8": PLAIN.replace("\n", "\r\n").encode("utf-8-sig"),
    "Excel's Unicode text": PLAIN.replace(",", "\t").encode("utf-16"),
    "Windows": ("Prüfung für Müller\n" + GERMAN).encode("cp1252"),
    "old Mac line ends": PLAIN.replace("\n", "\r"),
    "titles and empty rows": "Bells test, ward 4\n\n,,\n"
    + PLAIN.replace("\n3", "\n,,\n3")
    + ",,\n",
    "titles that look like headings": "Position,seated\nLength,5 min\n" + PLAIN,
    "words under an unknown heading": answers("status", "missed", "hit"),
    "a separator line": "sep=;\n" + GERMAN,
    "a total": PLAIN + "Total,,2\n",
    "units in headings": PLAIN.replace("x,y,hit", " X (mm),Y_mm ,Hit (1/0)"),
    "a row of units": PLAIN.replace("hit\n", "hit\nmm,mm,-\n"),
    "ImageJ": " ,Area,X,Y,XM,Slice,Found\n"
    + "".join(f"{n},0,{X[n]},{Y[n]},9,1,{HIT[n]:d}\n" for n in range(4)),
    "reordered, with row ids": "hit,id,y,x\n"
    + "".join(f"{HIT[n]},{n},{Y[n]},{X[n]}\n" for n in range(4)),
    "yes and no": answers("Detected", "No", "YES"),
    "omissions": answers("omitted", 1, 0),
    "words under the opposite heading": answers("missed", "missed", "found"),
    "a key in the heading": answers("hit (1=missed)", 1, 0),
    "floats": answers("hit", 0.0, 1.0),
    "a key that reverses the heading": answers("hit (0=yes 1=no)", 1, 0),
    "a key under the opposite heading": answers("Omission (0) or hit (1)", 0, 1),
    "a key under an unknown heading": answers('"Score (1 = Hit, 0 = Omission)"', 0, 1),
    "a key to the crosses": answers("Found (X = missed)", "x", 0),
    "ticks and crosses": answers("hit", "x", "✓"),
    "crosses and noughts": answers("hit", 0, "X"),
    "a total with no word beside it": PLAIN + ",,2\nAge:,72\n",
    "a subtotal": PLAIN.replace("\n3,", "\nTotal so far,,0\n3,"),
    "ImageJ's summary": " ,Label,X,Y,hit\n"
    + "".join(f"{n + 1},,{X[n]},{Y[n]},{HIT[n]:d}\n" for n in range(4))
    + "5,Mean,377,9,0.5\n6,SD,9,9,0.6\n7,Min,-12.5,1.5,0\n8,Max,1480,20,1\n",
    "R's write.table": '"x" "y" "hit"\n'
    + "".join(f'"{n + 1}" {X[n]} {Y[n]} {HIT[n]}\n' for n in range(4)),
    "numpy's savetxt": "# x y hit\n" + "".join(map("{:.18e} {:.18e} {:.18e}\n".format, X, Y, HIT)),
    "an examiner called SD": "examiner,x,y,hit\n"
    + "".join(f"{'SD' if n else 'AB'},{X[n]},{Y[n]},{HIT[n]}\n" for n in range(4)),
    "a blank form on another worksheet": xlsx(Form=ROWS[:1], Data=ROWS),
    "xlsx": xlsx(Notes=[["Read me first"]], Data=[["A title"], [], *ROWS]),
    "xls": xls(ROWS),
    "ods": ods(ROWS),
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_test(spelling):
    [test] = read(SPELLINGS[spelling])
    assert test.responses == HitResponses(X, HIT, Y)
    assert test.participant is None
    assert test.y_assumed


def test_every_bad_row_is_listed_as_the_user_numbers_it():
    assert problems("Title\n\nx,y,hit\n1,2,\nabc,2,1\n\n1,2,maybe\n1,5,2,1\n3,nan,1\n") == [
        "Row 4: hit is empty: write 1 or 0",
        'Row 5: x "abc" is not a number',
        'Row 7: hit "maybe" is neither yes (1) nor no (0)',
        "Row 8: there are 4 values for 3 columns; is a decimal comma splitting a number?",
        'Row 9: y "nan" is not a number',
    ]
    book = xlsx(A=ROWS, B=[[], [], *ROWS, [1, "#DIV/0!", 1]])
    assert problems(book) == ['Worksheet "B", row 8: y "#DIV/0!" is not a number']


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["Ödön", "é", "Müller", "O’Neil", "José Muñoz"])
def test_names_survive_each_encoding(name, encoding):
    for rows in (1, 60):
        text = "surname;x;hit\r\n" + f"{name};1,5;1\r\n" * rows
        assert read(text.encode(encoding))[0].family_name == name


def test_a_cross_beside_another_yes_is_not_guessed():
    assert problems(answers("hit", "x", 1))[0] == (
        'Row 2: hit "x" beside "1" could mean yes or no: write 1 or 0'
    )


def test_what_could_be_read_two_ways_is_asked_about():
    thousands = "x;hit\n83;1\n1,214;0\n"
    assert topic(thousands) == "decimal_mark"
    assert read(thousands, decimal_mark=".")[0].responses.x == (83, 1214)
    assert read(thousands, decimal_mark=",")[0].responses.x == (83, 1.214)
    assert read(thousands + "2,5;1")[0].responses.x == (83, 1.214, 2.5)
    assert topic(answers("ausgelassen", 1, 0)) == "columns"
    assert topic("x,x,hit\n1,2,1\n") == "columns"
    assert topic("left,right,abweichung\n-40,40,3\n") == "columns"
    assert topic("x,y\n1,2\n") == "targets"


def test_the_user_can_name_the_columns():
    unknown = answers("ausgelassen", 1, 0).replace("x,y", "quer,hoch")
    for text in (unknown, unknown.partition("\n")[2]):
        assert topic(text) == "columns"
        assert read(text, columns=("x", "", "missed"))[0].responses == HitResponses(X, HIT)


def test_named_columns_keep_the_title_and_the_units():
    text = "Patient: 007\nLinie,Kreuz\ncm,cm\n16,9\n"
    [test] = read(text, columns=("length", "from left"))
    assert (test.participant, test.responses.mark) == ("007", (10,))


@pytest.mark.parametrize("column", ["target,1,0", "distractor,0,1", "type,T,D"])
def test_distractors_are_not_targets(column):
    [test] = read("x,{0},marked\n1,{1},1\n2,{2},1\n3,{1},0\n4,{2},0\n".format(*column.split(",")))
    assert (test.responses.x, test.responses.hit) == ((1, 3), (True, False))
    assert [point.x for point in test.responses.false_alarms] == [2]


@pytest.mark.parametrize(
    "text",
    [
        "left,right,mark\n-80,80,12.5\n-50,50,\n",
        "Trial;Left end (cm);Right end (cm);Mark\n1;-8;8;1,25\n2;-5;5;NA\n",
        "line length,distance from left end\n160,92.5\n100,\n",
        "length,mark\n160,92.5\n100,\n",
        "L,R,mark (mm from left end)\n-80,80,92.5\n-50,50,-\n",
        "length,distance (from right)\n160,67.5\n100,\n",
        "length,from middle\n160,12.5\n100,\n",
        "left,right,subjective midpoint\n-80,80,12.5\n-50,50,\n",
        "Bisection (all in cm)\nleft,right,mark\n-8,8,1.25\n-5,5,\n",
        "Lines of 16 cm and 10 cm\nleft,right,mark\n-80,80,12.5\n-50,50,\n",
        "left,right,mark\n-8 cm,8 cm,1.25 cm\n-5 cm,5 cm,\n",
        "Trial;left;right;mark\n1;-80;80;12,5\n2;-50;50;\nMittelwert;-65;65;12,5\n",
        "Trial,left,right,mark\n1,-80,80,12.5\nMean of these,-80,80,12.5\n2,-50,50,\n",
    ],
)
def test_bisection_in_each_form(text):
    [test] = read(text)
    assert test.responses == BisectionResponses((-80, -50), (80, 50), (12.5, None))
    assert "1 of 2 lines have no mark" in " ".join(test.notes)


def test_bisection_that_cannot_be_right():
    assert problems("left,right,mark\n-80,40,125\n40,-80,0\n") == [
        'Row 2: mark "125" is off its line, which runs from -80 to 40 mm',
        "Row 3: the left end (40) must be less than the right end (-80)",
    ]
    assert topic("length,mark\n200,12\n200,20\n") == "columns"  # errors from the centre, surely
    assert topic("length,distance (from centre)\n200,82\n") == "columns"
    assert topic("length,distance\n200,12\n") == "columns"
    assert "centimetres" in read("length,from left\n20,12\n")[0].notes[0]


def test_a_column_for_each_person():
    tests = read("trial,L,R,007,C,mean\n1,-80,40,1,3,2\n")
    assert [(t.participant, t.responses.mark) for t in tests] == [("007", (1,)), ("C", (3,))]


def test_rows_group_by_patient_and_date_however_they_are_written():
    tests = read(
        "Record number,Surname,DOB,Date,x,hit\n"
        "007,O'Neil,24/03/50,03/04/2026,1,1\n"
        "7,Ito,1 May 1944,03/04/2026,2,1\n"
        "007,O’NEIL,,2026-04-03,3,0\n"
        "007,O'Neil,,10 Apr 2026 2:30 pm,4,0\n" + "7,Ito,,03/04/2026,2,1\n" * 8
    )
    assert [(t.participant, t.birth_date, t.date, t.time, t.responses.x[:2]) for t in tests] == [
        ("007", dt.date(1950, 3, 24), dt.date(2026, 4, 3), None, (1, 3)),
        ("7", dt.date(1944, 5, 1), dt.date(2026, 4, 3), None, (2, 2)),
        ("007", None, dt.date(2026, 4, 10), dt.time(14, 30), (4,)),
    ]


@pytest.mark.parametrize(
    ("title", "name", "named_by"),
    [
        ("Patient: 007", "007", "record"),
        ("Bells,,Record number:,007", "007", "record"),
        ("Patient,Ward\n007,Rehab", "007", "record"),
        ("Bells,Patient 12", "12", "code"),
        ("Patient:,,Seen by:,JS", None, None),
        ("Name: Anna Rossi", "Anna Rossi", "code"),
    ],
)
def test_a_title_can_name_the_patient(title, name, named_by):
    [test] = read(f"{title}\n{PLAIN}")
    assert (test.participant, test.named_by) == (name, named_by)


def test_a_title_can_give_a_surname_and_birth_date():
    [test] = read(f"Surname: Rossi\nDOB: 24/03/1950\n{PLAIN}")
    assert (test.family_name, test.birth_date) == ("Rossi", dt.date(1950, 3, 24))


def test_a_title_can_date_the_test_unless_it_reads_two_ways():
    [test] = read(f"Date: 25/03/2026 14:30\n{PLAIN}")
    assert (test.date, test.time, test.notes) == (dt.date(2026, 3, 25), dt.time(14, 30), ())
    [test] = read(f"Date: 03/04/2026\n{PLAIN}")
    assert test.date is None
    assert "unclear" in test.notes[0]


def test_a_name_with_one_line_is_still_a_person():
    tests = read("Name,length,from left\nMax,200,110\nBert,200,90\nCleo,200,99\n")
    assert [test.participant for test in tests] == ["Max", "Bert", "Cleo"]


@pytest.mark.parametrize(
    ("style", "number", "shown"),
    [("000", 7, "007"), ("000", 1234, "1234"), ('"P"00', 7, "P07"), (r"000\ 000", 7123, "007 123")],
)
def test_a_record_number_is_read_as_the_workbook_shows_it(style, number, shown):
    book = openpyxl.Workbook()
    book.active.append(["MRN", "x", "hit"])
    book.active.append([number, 5, 1])
    book.active["A2"].number_format = style
    book.active["B2"].number_format = "000"
    [test] = read(saved(book))
    assert (test.participant, test.responses.x) == (shown, (5,))


def test_a_record_number_that_a_spreadsheet_padded_or_rounded():
    assert read(ods([["MRN", "x", "hit"], [(7, "007"), 5, 1]]))[0].participant == "007"
    assert "rounded by a spreadsheet" in problems("MRN,x,hit\n1.23457E+11,5,1\n")[0]


def test_day_and_month_are_never_guessed():
    text = "patient,date,x,hit\n007,03/04/2026,1,1\n"
    assert topic(text) == "day_first"
    assert read(text, day_first=True)[0].date == dt.date(2026, 4, 3)
    assert read(text, day_first=False)[0].date == dt.date(2026, 3, 4)
    assert read(text + "008,04/25/2026,1,1\n")[0].date == dt.date(2026, 3, 4)


def test_merged_cells_are_carried_down_but_a_gap_is_not():
    tests = read("patient,x,hit\nA,1,1\n,2,0\nB,3,1\n,4,0\n")
    assert [(test.participant, test.responses.x) for test in tests] == [
        ("A", (1, 2)),
        ("B", (3, 4)),
    ]
    assert problems("patient,x,hit\nA,1,1\nA,2,0\n,3,1\nB,4,0\n") == ["Row 4: patient is empty"]


def test_two_tests_are_not_scored_as_one():
    assert topic("wer,x,hit\n" + "A,1,1\n" * 10 + "B,1,0\n" * 10) == "columns"
    assert "Row 6: a second table starts here" in problems(PLAIN + PLAIN)[0]
    assert len(read("patient,x,hit\nA,1,1\npatient,x,hit\nB,1,1\n")) == 2
    [test] = read("half,x,hit\n" + "A,1,1\n" * 10 + "B,2,0\n" * 10)
    assert "half divides the rows into 2 blocks" in test.notes[0]


@pytest.mark.parametrize(
    "text",
    ["1,5\t2\t1\n3\t4\t0", "1.5, 2, yes\n\n3, 4, no", "1,5 2 1\n3 4 0", "hit;x;y\n1;1,5;2\n0;3;4"],
)
def test_pasted_rows(text):
    [test] = formats.read_pasted(text, "x,y,hit", "x,hit")
    assert test.responses == HitResponses((1.5, 3), (True, False), (2, 4))


def test_a_mistyped_first_row_is_not_taken_for_a_header():
    with pytest.raises(FileError, match='Row 1: x "1o" is not a number'):
        formats.read_pasted("1o,1\n20,0", "x,y,hit", "x,hit")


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


@given(st.text("=+-@'1a\t"))
def test_guarded_text_cannot_run_and_comes_back_the_same(text):
    assert not guard(text).startswith(tuple("=+-@\t"))
    assert unguard(guard(text)) == text


def test_a_typed_number():
    assert [formats.read_number(t) for t in (" 12,5", "−3.", "1 234,5", ",5")] == [
        12.5,
        -3,
        1234.5,
        0.5,
    ]
    for text in ("", "nan", "1e999", "1,2,3", "1_0", "12 5"):
        with pytest.raises(ValueError, match=r"empty|not a number|too large"):
            formats.read_number(text)


@pytest.mark.parametrize("found", [True, False], ids=["a target found", "none found"])
def test_a_cross_beside_ticks_means_no_for_every_kind_of_figure(found):
    rows = f"1,whole,{'✓' if found else 'x'}\n2,left gap,x\n3,right gap,✓\n4,distractor,x\n"
    [test] = read(f"x,type,marked\n{rows}")
    assert test.responses.hit == (found,)
    assert [gap.marked_whole for gap in test.responses.gaps] == [False, True]
    assert test.responses.false_alarms == ()
