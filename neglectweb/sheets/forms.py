from typing import TYPE_CHECKING

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile

from neglectweb import formats
from neglectweb.layouts import LineLayout, TargetLayout
from neglectweb.printing.forms import Form
from neglectweb.sheets import sources
from neglectweb.sheets.marks import moved, on_the_sheet
from neglectweb.sheets.models import Task
from scoring import MAX_TARGETS

if TYPE_CHECKING:
    from PIL.Image import Image

HIT_TASKS = [(task.value, task.label) for task in Task if task.kind == "hits"]
MOST_MEGABYTES = 30
PICTURES = {"accept": "image/jpeg,image/png,image/heic,.heic,application/pdf"}


def _small_enough(file: UploadedFile) -> None:
    if (file.size or 0) > MOST_MEGABYTES * 1e6:
        raise ValidationError(f"This file is larger than {MOST_MEGABYTES} MB.")


def _count(label: str, initial: int, most: int, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=label, initial=initial, min_value=1, max_value=most, help_text=help_text
    )


class CodeForm(forms.Form):
    code = forms.CharField(
        label="Form code",
        max_length=40,
        help_text="Printed at the edge nearest the patient.",
        widget=forms.TextInput({"autocapitalize": "characters", "spellcheck": "false"}),
    )

    def clean_code(self) -> Form:
        try:
            return Form.from_code(self.cleaned_data["code"])
        except ValueError as error:
            raise ValidationError(str(error)) from None


class NamedForm(forms.Form):
    name = forms.CharField(label="Name of the sheet", max_length=100)


class PictureForm(NamedForm):
    picture = forms.FileField(
        label="Picture or PDF of the blank sheet",
        help_text="A PDF or a flat scan is best. It must show no patient’s marks or details.",
        validators=[_small_enough],
        widget=forms.FileInput(PICTURES),
    )
    page = _count("Page of the PDF", 1, 64)

    def read(self) -> tuple[str, TargetLayout, "Image | None"]:
        picture = sources.open_page(self.cleaned_data["picture"].read(), self.cleaned_data["page"])
        layout = sources.on_picture(TargetLayout(*picture.size, items=()), picture)
        return Task.CANCELLATION, layout, picture


class FileForm(NamedForm):
    positions = forms.FileField(
        label="Cancel .ini file, or table of positions",
        help_text="A table (CSV or spreadsheet) has the columns x and y, with x increasing to the "
        "patient’s right, and a row for each target or repeat.",
        validators=[_small_enough],
    )
    picture = forms.FileField(
        label="Picture of the blank sheet (optional)",
        help_text="With a picture, a table’s positions are in its pixels.",
        required=False,
        validators=[_small_enough],
        widget=forms.FileInput(PICTURES),
    )
    y_up = forms.BooleanField(label="The table’s y increases upward", required=False)
    task = forms.ChoiceField(label="Task", choices=HIT_TASKS)

    def read(self) -> tuple[str, TargetLayout, "Image | None"]:
        typed = self.cleaned_data
        name, data = typed["positions"].name, typed["positions"].read()
        try:
            layout = formats.read_layout(name, data)
        except formats.FileError as error:
            raise ValidationError([f"{name}: {each}" for each in error.problems[:20]]) from None
        picture = sources.open_page(typed["picture"].read()) if typed["picture"] else None
        if not formats.cancel.is_cancel(name, data):
            if picture:
                layout = sources.in_pixels_of(layout, picture)
            if typed["y_up"]:
                height = layout.height
                layout = moved(layout, (layout.width, height), lambda x, y: (x, height - y))
            if not picture:
                layout = sources.with_margins(layout)
        layout = sources.on_picture(layout, picture) if picture else on_the_sheet(layout)
        return typed["task"], layout, picture


class GridForm(NamedForm):
    task = forms.ChoiceField(label="Task", choices=HIT_TASKS, initial=Task.AUDITORY)
    columns = _count("Positions from left to right", 6, 60, "Evenly spaced.")
    rows = _count("Rows", 1, 60)
    repeats = _count("Trials at each position", 4, 100)

    def read(self) -> tuple[str, TargetLayout]:
        columns, rows, repeats = (self.cleaned_data[key] for key in ("columns", "rows", "repeats"))
        if (trials := columns * rows * repeats) > MAX_TARGETS:
            raise ValidationError(
                f"That makes {trials:,} trials, and the limit is {MAX_TARGETS:,}."
            )
        return self.cleaned_data["task"], sources.grid(columns, rows, repeats)


class LinesForm(NamedForm):
    lines = forms.CharField(
        label="Lines, one to a row",
        max_length=20_000,
        help_text="For a centred line, its length in mm: 200. For any other, its left and right "
        "ends in mm from the page centre, with a space between them: -80 40.",
        widget=forms.Textarea({"rows": 8, "class": "rows"}),
    )
    repeats = _count("Rounds", 1, 100, "Each round shows every line once.")
    shuffle = forms.BooleanField(label="Shuffle each round", required=False)

    def read(self) -> tuple[str, LineLayout]:
        typed = self.cleaned_data
        return Task.BISECTION, sources.protocol(typed["lines"], typed["repeats"], typed["shuffle"])


class TargetsForm(NamedForm):
    marks = forms.CharField(widget=forms.HiddenInput)
