from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile

from neglectweb import formats
from neglectweb.accounts.models import User
from neglectweb.assessments.forms import SessionForm
from neglectweb.common.forms import DayField
from neglectweb.sheets.models import Task
from neglectweb.transfer.matching import LONG_AGO, Filing
from neglectweb.transfer.questions import choice, y_direction
from neglectweb.transfer.uploads import Source


class FilesInput(forms.FileInput):
    allow_multiple_selected = True


class FilesField(forms.FileField):
    widget = FilesInput

    def clean(self, data: list[UploadedFile], initial: Any = None) -> list[tuple[str, bytes]]:
        if not data:
            raise forms.ValidationError("Choose a file.")
        if sum(file.size or 0 for file in data) > formats.MAX_BYTES:
            raise forms.ValidationError(
                f"This is more than {formats.MAX_BYTES // 1_000_000} MB. Split it, or ask an "
                "administrator to run neglectweb import."
            )
        return [("".join(filter(str.isprintable, str(f.name))), f.read()) for f in data]


class FilesForm(forms.Form):
    chosen = FilesField(
        label="File or files",
        help_text="CSV, text, Excel, OpenDocument, Cancel .ini, or CancellationTools raw.txt with "
        "its targets.txt. Up to 20 MB, in up to 500 files.",
    )


class PersonForm(forms.Form):
    def __init__(self, people: list[str], *args: Any) -> None:
        super().__init__(*args)
        self.fields["person"] = forms.ChoiceField(
            label="Which is this patient?",
            choices=[("", "Choose a person"), *((name, name) for name in people)],
            error_messages={"required": "Choose one."},
        )


class SaveForm(SessionForm):
    """Confirms one patient's tests. It asks only what their files leave open."""

    def __init__(self, tests: list[formats.FoundTest], stranger: str | None, *args: Any) -> None:
        super().__init__(*args)
        if any(test.y_assumed for test in tests):
            self.fields["y_up"] = y_direction()
        if stranger:
            self.fields["same_person"] = forms.BooleanField(
                label=f"“{stranger}” in the file is this patient",
                error_messages={"required": "The file names someone else, unless you tick this."},
            )
        if any(test.responses.kind == "hits" and not test.task for test in tests):
            tasks = [(task.value, task.label) for task in Task if task.kind == "hits"]
            self.fields["task"] = forms.ChoiceField(choices=tasks, required=False)
        self.dated = all(test.date for test in tests)

    def questions(self) -> list[forms.BoundField]:
        return [self[name] for name in ("same_person", "y_up") if name in self.fields]

    def session_fields(self) -> list[forms.BoundField]:
        return super().session_fields()[self.dated :]


class FilingForm(forms.Form):
    """What files for many patients do not say. Sent once, it is kept with the upload."""

    def __init__(self, user: User, sources: list[Source], *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.places = range(len(sources))
        for place, source in enumerate(sources):
            name = source.file.name
            if not all(test.participant for test in source.tests):
                self.fields[f"record_{place}"] = forms.CharField(
                    label=f"Record number for {name}", max_length=50
                )
            if not all(test.date for test in source.tests):
                self.fields[f"date_{place}"] = DayField(label=f"Date of testing for {name}")
        wards = user.wards.filter(is_open=True)
        self.fields["ward"] = forms.ModelChoiceField(
            wards,
            label="Ward for new patients",
            help_text="Used where the file names none.",
            empty_label="Choose a ward" if len(wards) != 1 else None,
            required=False,
        )
        if any(test.ward for source in sources for test in source.tests):
            self.fields["ignore_wards"] = forms.BooleanField(
                label="Use this ward even where the file names another", required=False
            )
        self.fields["old"] = choice(
            f"A new patient who was last tested over {LONG_AGO.days} days ago",
            {"left": "Has been discharged", "stays": "Is still on the ward"},
            initial="left",
            required=False,
        )

    def filing(self) -> Filing:
        given = self.cleaned_data
        return Filing(
            ward=given["ward"],
            ignore_wards=given.get("ignore_wards", False),
            keep_on_ward=given["old"] == "stays",
            record_numbers={p: given[f"record_{p}"] for p in self.places if f"record_{p}" in given},
            dates={p: given[f"date_{p}"] for p in self.places if f"date_{p}" in given},
        )
