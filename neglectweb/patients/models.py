import unicodedata
import uuid
from collections.abc import Iterator
from datetime import date, datetime
from functools import cached_property
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils import timezone

from neglectweb.accounts.models import User


def folded(text: str) -> str:
    """Text as it is searched: letters and digits only, without case or accents."""
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if c.isalnum())


def record_key(record_number: str) -> str:
    """Spaces and case do not tell record numbers apart; leading zeros and punctuation do."""
    return "".join(record_number.casefold().split())


class Ward(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=100, unique=True)
    staff = models.ManyToManyField(User, related_name="wards", blank=True)
    is_open = models.BooleanField("takes new patients", default=True)

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name


class LesionSide(models.TextChoices):
    UNKNOWN = "", "Not recorded"
    RIGHT = "right", "Right hemisphere"
    LEFT = "left", "Left hemisphere"
    BOTH = "both", "Both hemispheres"


class Patient(models.Model):
    """Reach patients through `access`, which knows who may see whom."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    record_number = models.CharField(max_length=50)
    family_name = models.CharField(max_length=100, blank=True)  # files may give a number alone
    given_name = models.CharField(max_length=100, blank=True)
    birth_date = models.DateField(null=True, blank=True)
    onset_date = models.DateField(null=True, blank=True)
    lesion_side = models.CharField(max_length=5, choices=LesionSide, blank=True)
    simulated = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)  # so that two edits cannot cross unseen
    # A merged duplicate keeps its row, without stays, so that its number still leads somewhere.
    merged_into = models.ForeignKey("self", models.CASCADE, null=True, related_name="duplicates")
    record_key = models.TextField(unique=True)
    search_text = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["birth_date"]), models.Index(fields=["search_text"])]

    def __str__(self) -> str:
        names = (self.family_name.upper(), self.given_name)
        return ", ".join(filter(None, names)) or self.record_number

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.set_keys()
        super().save(*args, **kwargs)

    def get_absolute_url(self) -> str:
        return reverse("trends:patient", args=[self.id])

    def set_keys(self) -> None:
        self.record_key = record_key(self.record_number)
        parts = (self.family_name, self.given_name, self.record_number)
        self.search_text = " ".join(map(folded, parts))

    def is_named(self, name: str) -> bool:
        """Whether this is the patient's record number, or their whole name in either order."""
        names = (self.given_name + self.family_name, self.family_name + self.given_name)
        by_name = bool(self.family_name) and folded(name) in map(folded, names)
        return by_name or record_key(name) == self.record_key

    def differences(self, other: object) -> Iterator[str]:
        """The fields of name and birth that both give, and in which they differ."""
        for name in ("family_name", "given_name", "birth_date"):
            given, known = getattr(other, name), getattr(self, name)
            if given and known and folded(str(given)) != folded(str(known)):
                yield name

    def age_on(self, day: date) -> int | None:
        born = self.birth_date
        if born is None:
            return None
        return day.year - born.year - ((day.month, day.day) < (born.month, born.day))

    @property
    def age(self) -> int | None:
        return self.age_on(timezone.localdate())

    @cached_property
    def stay_list(self) -> list["Stay"]:
        return list(self.stays.select_related("ward"))

    @property
    def current_stay(self) -> "Stay | None":
        return next((stay for stay in self.stay_list if stay.end is None), None)

    def ward_at(self, time: datetime) -> Ward | None:
        """A session's ward is never stored, so that a transfer entered late corrects it."""
        return next((stay.ward for stay in self.stay_list if stay.covers(time)), None)


class Stay(models.Model):
    """From `start` up to, but not including, `end`. One patient's stays never overlap."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    patient = models.ForeignKey(Patient, models.PROTECT, related_name="stays")
    ward = models.ForeignKey(Ward, models.PROTECT, related_name="stays")
    start = models.DateTimeField()
    end = models.DateTimeField(null=True)

    class Meta:
        ordering = ["start", models.F("end").asc(nulls_last=True)]
        indexes = [models.Index(fields=["ward", "end"])]
        constraints = [
            models.UniqueConstraint(
                fields=["patient"], condition=models.Q(end=None), name="one_open_stay"
            ),
            models.CheckConstraint(
                condition=models.Q(end__gte=models.F("start")), name="stay_ends_after_start"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.ward} from {self.start:%Y-%m-%d}"

    def covers(self, time: datetime) -> bool:
        return self.start <= time and (self.end is None or time < self.end)


class Amendment(models.Model):
    """What was changed in a record and why. It is personal, so it is not in the audit trail."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="amendments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created = models.DateTimeField(default=timezone.now)
    what = models.CharField(max_length=100)
    detail = models.TextField()
    reason = models.CharField(max_length=500, blank=True)

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.what
