"""Keeping uploaded files until they are confirmed, and reading them with the answers so far."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db import transaction
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils import timezone

from neglectweb import formats
from neglectweb.accounts.models import User
from neglectweb.assessments.models import Session
from neglectweb.common.models import StoredFile
from neglectweb.layouts import TargetLayout
from neglectweb.patients.models import Patient
from neglectweb.sheets.models import Sheet
from neglectweb.transfer.models import KEPT_FOR, Upload, WaitingFile, forget_abandoned

MOST_TESTS = 2000
ORIGINAL = "application/octet-stream"  # the media type of a file that tests were read from
TARGETS = "The targets"  # the name under which a file sent as the targets waits


@dataclass(frozen=True)
class Source:
    """A file, which is kept with its tests, and what was read from it."""

    file: StoredFile
    tests: list[formats.FoundTest]


@dataclass
class Unanswered(Exception):  # noqa: N818
    """Reading stopped at a question for the user."""

    topic: str
    cause: str
    sample: Sequence[list[str]] = ()
    shape: str = ""  # tables that start alike share one answer about their columns
    about: int | None = None  # the column in doubt


@transaction.atomic
def keep(
    user: User,
    files: Iterable[tuple[str, bytes]],
    patient: Patient | None = None,
    session: Session | None = None,
) -> Upload:
    forget_abandoned()
    upload = Upload.objects.create(user=user, patient=patient, session=session)
    WaitingFile.objects.bulk_create(WaitingFile(upload=upload, name=n, data=d) for n, d in files)
    return upload


def own_upload(user: User, upload_id: UUID, patient: Patient | None = None) -> Upload:
    fresh = Upload.objects.filter(created__gte=timezone.now() - KEPT_FOR)
    return get_object_or_404(fresh, pk=upload_id, user=user, patient=patient)


def answer(upload: Upload, **answers: Any) -> None:
    upload.answers |= answers
    upload.save(update_fields=["answers"])


def original(name: str, data: bytes) -> StoredFile:
    return StoredFile(name=name[-255:], media_type=ORIGINAL, data=data)


def read(upload: Upload) -> list[Source]:
    """Raises `Unanswered`, or a `ValidationError` that lists every bad row of every file."""
    files = [original(file.name, bytes(file.data)) for file in upload.files.all()]
    targets = [file for file in files if len(files) > 1 and _is_targets(file)]
    if len({bytes(file.data) for file in targets}) > 1:
        raise ValidationError("These files of targets differ. Bring one sheet's files at a time.")
    options = _options(upload.answers, targets[0] if targets else None)
    files = [file for file in files if file not in targets] or files
    sources, problems = [], []
    for file in files:
        try:
            sources.append(Source(file, formats.read_tests(file.name, bytes(file.data), options)))
        except formats.FileError as error:
            if isinstance(error, formats.QuestionError) and (
                error.sample or error.topic != "columns"
            ):
                [cause] = described(file, error)
                raise Unanswered(
                    error.topic, cause, error.sample, error.shape, error.about
                ) from None
            problems += described(file, error)
    if problems:
        raise ValidationError(problems)
    tests = [test for source in sources for test in source.tests]
    if len(tests) > MOST_TESTS:
        raise ValidationError(
            f"This page takes up to {MOST_TESTS:,} tests at a time, and these files hold "
            f"{len(tests):,}. Split them, or ask an administrator to run neglectweb import."
        )
    # One patient's preview asks this itself, unless the answer decides which targets were hit.
    if any(test.y_assumed for test in tests) and (options.targets or not upload.patient_id):
        raise Unanswered("y_up", "The answer decides between upper and lower neglect.")
    return sources


def described(file: StoredFile, error: formats.FileError) -> list[str]:
    return [problem.in_file(file.name) for problem in error.problems]


def _is_targets(file: StoredFile) -> bool:
    """CancellationTools keeps targets.txt beside a log. It has positions, and nothing else."""
    if file.name == TARGETS or not file.name.lower().startswith("targets"):
        return file.name == TARGETS
    try:
        formats.read_tests(file.name, bytes(file.data))
    except formats.FileError as error:
        return isinstance(error, formats.QuestionError) and error.topic == "targets"
    return False


def _options(answers: dict[str, Any], targets: StoredFile | None) -> formats.Options:
    options = formats.Options(
        y_up=answers.get("y_up"),
        day_first=answers.get("day_first"),
        decimal_mark=answers.get("decimal_mark"),
        named=answers.get("columns", {}),
        max_tests=MOST_TESTS,
    )
    sheet = Sheet.objects.filter(pk=answers["sheet"]).first() if answers.get("sheet") else None
    if sheet and isinstance(layout := sheet.layout, TargetLayout):
        return replace(options, targets=layout, size=(layout.width, layout.height))
    if targets is None:
        return options
    try:
        return formats.with_targets(options, targets.name, bytes(targets.data))
    except formats.FileError as error:
        raise ValidationError(described(targets, error)) from None


def start_again(upload: Upload) -> str:
    if not upload.patient_id:
        return reverse("transfer:import")
    query = {"session": upload.session_id} if upload.session_id else None
    return reverse("transfer:upload", args=[upload.patient_id], query=query)
