"""One small test in each way that people save it, and helpers that read it."""

import io

import openpyxl
import pytest
import xlwt
from odf.opendocument import OpenDocumentSpreadsheet
from odf.table import Table, TableCell, TableRow
from odf.text import P

from neglectweb import formats
from neglectweb.formats import FileError, Options, QuestionError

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
