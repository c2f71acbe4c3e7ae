import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import UploadedFile
from django.db.models import Q

from neglectweb.sheets.models import Sheet, Task

MOST_MEGABYTES = 150  # 32 photographs from a phone


class PicturesForm(forms.Form):
    """The camera and the file picker both send `pictures`."""

    def clean(self) -> dict[str, Any]:
        files: list[UploadedFile] = self.files.getlist("pictures")
        if not files:
            raise ValidationError("Take a photograph, or choose a file.")
        if sum(file.size or 0 for file in files) > MOST_MEGABYTES * 1e6:
            raise ValidationError(f"Send at most {MOST_MEGABYTES} MB at a time.")
        return {"pictures": files}

    @contextmanager
    def on_disk(self) -> Iterator[list[tuple[str, Path]]]:
        """Each file's name, and a private copy that another process can read."""
        with tempfile.TemporaryDirectory() as folder:
            copies = []
            for number, file in enumerate(self.cleaned_data["pictures"]):
                with (path := Path(folder, str(number))).open("wb") as copy:
                    shutil.copyfileobj(file, copy)
                copies.append((file.name, path))
            yield copies


class WhichSheetForm(forms.Form):
    sheet = forms.ModelChoiceField(
        Sheet.objects.filter(
            Q(picture__isnull=False) | ~Q(code=""), task=Task.CANCELLATION, version__gt=0
        ),
        widget=forms.HiddenInput,
        error_messages=dict.fromkeys(("required", "invalid_choice"), "Choose the sheet."),
    )
    way_up = forms.IntegerField(required=False, min_value=0, widget=forms.HiddenInput)
