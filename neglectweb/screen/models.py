import uuid
from typing import Annotated

import msgspec
from django.db import models
from django.urls import reverse
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Session
from neglectweb.patients.models import Patient
from neglectweb.sheets.models import Sheet

MOST_TAPS = 10_000

Milliseconds = Annotated[int, msgspec.Meta(ge=0, le=10**9)]
Position = Annotated[float, msgspec.Meta(ge=-1e6, le=1e6)]
Touch = tuple[Milliseconds, Position, Position]
Part = Annotated[list[Touch | None], msgspec.Meta(max_length=MOST_TAPS)]  # None: a skipped line


class Log(msgspec.Struct, forbid_unknown_fields=True):
    """What the browser collects. Only a gap sheet has a second part."""

    parts: Annotated[list[Part], msgspec.Meta(max_length=2)] = []
    edits: Annotated[int, msgspec.Meta(ge=0, le=10**9)] = 0  # of two copies, the later has more
    clock_ms: Milliseconds = 0
    wide: bool = True  # how the device was held
    age_ms: Annotated[int, msgspec.Meta(ge=0, le=10**13)] | None = None  # since the test began


class Run(models.Model):
    """A test on screen, until it is saved or discarded. Its id becomes the saved test's id."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="runs")
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="runs")
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")
    conditions = models.JSONField(default=dict)  # of the new session, when it joins none
    sheet = models.ForeignKey(Sheet, models.CASCADE, related_name="+")
    marks_visible = models.BooleanField()
    started = models.DateTimeField(default=timezone.now)  # set again when the patient begins
    log_json = models.TextField(default="{}")
    edits = models.PositiveIntegerField(default=0)
    pin_hash = models.CharField(max_length=128, blank=True)  # for a user who has no password
    unlock_tries = models.PositiveSmallIntegerField(default=0)
    closed = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.sheet} on screen"

    def get_absolute_url(self) -> str:
        return reverse("screen:run", args=[self.id])

    @property
    def log(self) -> Log:
        return msgspec.json.decode(self.log_json, type=Log)
