"""Whose test the rows of a table are, and of which day."""

import datetime as dt

import openpyxl
import pytest

from tests.formats.examples import (
    PLAIN,
    ods,
    problems,
    read,
    saved,
    topic,
)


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
