import uuid
from functools import cached_property
from typing import Any

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.assessments.kinds import KINDS, Kind
from neglectweb.common.models import StoredFile
from neglectweb.findings import Finding
from neglectweb.patients.models import Patient
from neglectweb.responses import Responses, Result
from neglectweb.sheets.models import Sheet, Task


def _condition(label: str, **choices: str) -> models.CharField:
    options = [("", "Not recorded"), *choices.items()]
    return models.CharField(label, max_length=20, choices=options, blank=True)


class Session(models.Model):
    """One sitting with a patient, and what may have affected it."""

    CONDITIONS = ("field_defect", "glasses", "hand", "cueing", "alertness")
    DETAILS = ("time", "examiner", *CONDITIONS, "note")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    patient = models.ForeignKey(Patient, models.PROTECT, related_name="sessions", db_index=False)
    time = models.DateTimeField()
    examiner = models.CharField(max_length=150, blank=True)
    field_defect = _condition("visual field defect", none="None", left="Left", right="Right")
    glasses = _condition(
        "glasses", not_needed="Not needed", worn="Worn", not_worn="Needed but not worn"
    )
    hand = _condition("hand used", right="Right", left="Left")
    cueing = _condition("cueing", none="None", given="Cues given")
    alertness = _condition("alertness", alert="Alert", tired="Tired", drowsy="Drowsy")
    note = models.TextField(blank=True, max_length=2000)

    class Meta:
        indexes = [models.Index(fields=["patient", "time"])]

    def __str__(self) -> str:
        return f"Session at {self.time:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        return reverse("trends:session", args=[self.id])

    @property
    def details(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.DETAILS}

    @property
    def conditions(self) -> list[tuple[str, str]]:
        """The recorded conditions, as a label and a value in words."""
        fields = (field for field in self._meta.fields if field.name in self.CONDITIONS)
        return [
            (str(field.verbose_name), getattr(self, f"get_{field.name}_display")())
            for field in fields
            if getattr(self, field.name)
        ]


class Test(models.Model):
    """A test's identity; all that is known of it is in its revisions."""

    __test__ = False  # not a test of this program

    id = models.UUIDField(primary_key=True)  # the entry form's one-use key
    session = models.ForeignKey(Session, models.PROTECT, related_name="tests")
    current = models.OneToOneField("Revision", models.DO_NOTHING, related_name="+")

    def __str__(self) -> str:
        return str(self.current)

    def get_absolute_url(self) -> str:
        return reverse("assessments:result", args=[self.id])


class Medium(models.TextChoices):
    PAPER = "paper", "Paper"
    SCREEN = "screen", "Screen"
    OTHER = "other", "Other"


class Status(models.TextChoices):
    SCORED = "scored", "Scored"
    NOT_TESTABLE = "not_testable", "Not testable"
    STRUCK_OUT = "struck_out", "Struck out"


class Step(models.TextChoices):
    ENTERED = "entered", "Entered"
    CORRECTED = "corrected", "Corrected"
    MOVED = "moved", "Moved from another patient"
    SESSION_CORRECTED = "session_corrected", "Session details corrected"
    STRUCK_OUT = "struck_out", "Struck out"
    REINSTATED = "reinstated", "Reinstated"
    RESCORED = "rescored", "Rescored"


class Revision(models.Model):
    """A test as it stood at one time. The database refuses to change one: add another."""

    FORBIDDEN = ("UPDATE",)  # only the erasure of a patient deletes

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    test = models.ForeignKey(Test, models.DO_NOTHING, related_name="revisions", db_index=False)
    number = models.PositiveIntegerField()
    step = models.CharField(max_length=20, choices=Step)
    reason = models.CharField(max_length=500, blank=True)
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    created = models.DateTimeField(default=timezone.now)

    # Unconstrained: after a move, the former patient may be erased, and their session with them.
    session = models.ForeignKey(
        Session, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    status = models.CharField(max_length=20, choices=Status)
    task = models.CharField(max_length=20, choices=Task)
    medium = models.CharField(max_length=10, choices=Medium)
    sheet = models.ForeignKey(Sheet, models.PROTECT, null=True, related_name="revisions")
    label = models.CharField(max_length=150)  # the sheet's name then, or what the user called it
    source = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="revisions")
    not_testable = models.CharField(max_length=500, blank=True)  # the reason

    responses_json = models.TextField(blank=True)
    result_json = models.TextField(blank=True)
    scorer_version = models.CharField(max_length=20, blank=True)
    # Copied from the result, for lists and trends: MPH for hit/miss tests, EWB for bisection.
    verdict = models.CharField(max_length=20, blank=True)
    severity = models.FloatField(null=True)
    severity_low = models.FloatField(null=True)
    severity_high = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["test", "number"], name="revision_number")]

    def __str__(self) -> str:
        return self.label

    @property
    def kind(self) -> Kind:
        return KINDS[Task(self.task).kind]

    @property
    def photographed(self) -> bool:
        """Otherwise its source, if any, is an imported file, which may hold other patients."""
        pictures = StoredFile.objects.filter(media_type__in=("image/jpeg", "application/pdf"))
        return bool(self.source_id and pictures.filter(pk=self.source_id).exists())

    @cached_property
    def responses(self) -> Responses | None:
        text = self.responses_json
        return msgspec.json.decode(text, type=self.kind.responses) if text else None

    @cached_property
    def result(self) -> Result | None:
        text = self.result_json
        return msgspec.json.decode(text, type=self.kind.result) if text else None

    @cached_property
    def finding(self) -> Finding:
        if self.status == Status.STRUCK_OUT:
            return Finding("Struck out", "none", "This test no longer counts.")
        if self.result is None:
            return Finding("Not testable", "none", f"Reason: {self.not_testable}")
        return self.kind.describe(self.result)
