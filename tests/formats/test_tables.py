"""Tables as people save them give the same test, or a message that names the cause."""

import pytest

from neglectweb import formats
from neglectweb.formats import FileError
from neglectweb.responses import BisectionResponses, HitResponses
from tests.formats.examples import HIT, ROWS, SPELLINGS, X, Y, answers, problems, read, topic, xlsx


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


@pytest.mark.parametrize("found", [True, False], ids=["a target found", "none found"])
def test_a_cross_beside_ticks_means_no_for_every_kind_of_figure(found):
    rows = f"1,whole,{'✓' if found else 'x'}\n2,left gap,x\n3,right gap,✓\n4,distractor,x\n"
    [test] = read(f"x,type,marked\n{rows}")
    assert test.responses.hit == (found,)
    assert [gap.marked_whole for gap in test.responses.gaps] == [False, True]
    assert test.responses.false_alarms == ()
