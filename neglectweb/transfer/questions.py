"""What a file can leave open, as forms. None has an answer ticked beforehand."""

from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render

from neglectweb import formats
from neglectweb.accounts.rights import Request
from neglectweb.formats.headings import PERSON, read_heading
from neglectweb.sheets.models import Sheet, Task
from neglectweb.transfer import uploads
from neglectweb.transfer.models import Upload
from neglectweb.transfer.uploads import Unanswered

COLUMNS = {
    "": "Leave out",
    "x": "x: position from left to right",
    "y": "y: position up or down",
    "hit": "Found (1 or yes)",
    "missed": "Missed (1 or yes)",
    "time": "Time of a tap, in ms",
    "left": "Line’s left end",
    "right": "Line’s right end",
    "mark": "Mark, measured like the ends",
    "length": "Line’s length",
    "from left": "Mark, from the line’s left end",
    "from right": "Mark, from the line’s right end",
    "from middle": "Mark, from the line’s middle (right is +)",
    PERSON: "One person’s responses",
    "record number": "Record number",
    "family name": "Family name",
    "given name": "Given name",
    "birth date": "Date of birth",
    "onset date": "Date of stroke",
    "ward": "Ward",
    "date": "Date of the test",
    "test name": "Name of the test",
    "visit": "Visit",
}
UNDECIDED = "?"
BY_ROLE = {read_heading(0, name).role: name for name in COLUMNS if name not in ("", PERSON)}


def choice(label: str, choices: dict[str, str], **options: Any) -> forms.ChoiceField:
    return forms.ChoiceField(
        label=label,
        choices=choices,
        widget=forms.RadioSelect,
        error_messages={"required": "Choose one."},
        **options,
    )


def y_direction(**options: Any) -> forms.ChoiceField:
    choices = {
        "down": "Downward, as in a scan or ImageJ",
        "up": "Upward, as on a graph",
    }
    return choice("Which way does y grow?", choices, **options)


class Question(forms.Form):
    title: str

    def __init__(self, asked: Unanswered, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.asked = asked

    def save(self, upload: Upload) -> None:
        uploads.answer(upload, **self.cleaned_data)


class DateOrder(Question):
    title = "Which comes first in these dates?"
    day_first = choice("03/04/2026 means", {"day": "3 April 2026", "month": "4 March 2026"})

    def clean_day_first(self) -> bool:
        return self.cleaned_data["day_first"] == "day"


class DecimalMark(Question):
    title = "How are these numbers written?"
    decimal_mark = choice(
        "The decimal mark is",
        {".": "A point: 1,234 is over a thousand", ",": "A comma: 1.234 is over a thousand"},
    )


class Direction(Question):
    title = "Which way is up?"
    y_up = y_direction()

    def clean_y_up(self) -> bool:
        return self.cleaned_data["y_up"] == "up"


class Targets(Direction):
    title = "Which sheet do these marks belong to?"
    sheet = forms.ModelChoiceField(
        Sheet.objects.none(),
        label="A stored sheet",
        help_text="The marks must be in the pixels of its picture.",
        required=False,
        empty_label="Choose a sheet",
    )
    targets = forms.FileField(
        label="Or a file of its targets",
        help_text="A table with x and y, such as targets.txt, or a Cancel .ini file.",
        required=False,
    )
    field_order = ["sheet", "targets"]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sheets = Sheet.objects.library() | Sheet.objects.printed()
        self.fields["sheet"].queryset = sheets.exclude(task=Task.BISECTION)  # type: ignore[attr-defined]

    def clean_targets(self) -> bytes | None:
        file: UploadedFile | None = self.cleaned_data["targets"]
        if file is None:
            return None
        data = file.read(formats.MAX_BYTES + 1)
        try:
            formats.read_layout("", data)
        except formats.FileError as error:
            raise forms.ValidationError(list(map(str, error.problems))) from None
        return data

    def clean(self) -> None:
        if not self.errors and bool(self.cleaned_data["sheet"]) == bool(
            self.cleaned_data["targets"]
        ):
            self.add_error("sheet", "Choose either a sheet or a file of targets.")

    @transaction.atomic
    def save(self, upload: Upload) -> None:
        sheet = self.cleaned_data["sheet"]
        if not sheet:
            upload.files.create(name=uploads.TARGETS, data=self.cleaned_data["targets"])
        uploads.answer(upload, y_up=self.cleaned_data["y_up"], sheet=sheet and str(sheet.pk))


class Columns(Question):
    title = "What does each column hold?"

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        sample = self.asked.sample
        columns = sorted(
            (read_heading(*cell) for cell in enumerate(sample[0])), key=lambda c: -c.rank
        )
        best = {column.role: column.index for column in columns}  # ImageJ has both X and XM
        for index in range(max(map(len, sample))):
            cells = [row[index][:30] for row in sample if index < len(row) and row[index]]
            heading = sample[0][index] if index < len(sample[0]) else ""
            role = next((role for role, at in best.items() if at == index), None)
            # A column that was understood keeps its meaning: it may tell patients apart.
            keeps = role not in (None, "other", "condition", "distance", *BY_ROLE)
            choices = COLUMNS | ({heading: f"As headed: {heading[:30]}"} if keeps else {})
            initial = heading if keeps else BY_ROLE.get(role)
            if index == self.asked.about:
                choices, initial = {UNDECIDED: "Choose…"} | choices, UNDECIDED
            self.fields[f"column_{index}"] = forms.ChoiceField(
                label=f"Column {index + 1}", choices=choices, required=False, initial=initial
            )
            self.fields[f"column_{index}"].cells = cells  # type: ignore[attr-defined]

    def clean(self) -> None:
        names = [name for name in self.cleaned_data.values() if name not in ("", PERSON)]
        if UNDECIDED in names:
            raise forms.ValidationError("Say what each column holds, or leave it out.")
        if len(set(names)) < len(names):
            raise forms.ValidationError("Two columns have been given the same meaning.")
        if not ({"x", "length"} & set(names) or {"left", "right"} <= set(names)):
            raise forms.ValidationError("Choose the column of x, or of a line’s ends or length.")

    def save(self, upload: Upload) -> None:
        named = {self.asked.shape: list(self.cleaned_data.values())}
        uploads.answer(upload, columns=upload.answers.get("columns", {}) | named)


QUESTIONS: dict[str, type[Question]] = {
    "columns": Columns,
    "day_first": DateOrder,
    "decimal_mark": DecimalMark,
    "targets": Targets,
    "y_up": Direction,
}


def ask(request: Request, upload: Upload, asked: Unanswered) -> HttpResponse:
    # Positions with no hits may instead be a table whose column of hits has an unknown heading.
    topic = "columns" if asked.topic == "targets" and "columns" in request.GET else asked.topic
    sent = (request.POST, request.FILES) if request.POST.get("topic") == topic else ()
    form = QUESTIONS[topic](asked, *sent)
    if form.is_valid():
        form.save(upload)
        return redirect(upload)
    context = {"form": form, "topic": topic, "upload": upload, "patient": upload.patient}
    return render(request, "transfer/question.html", context)
