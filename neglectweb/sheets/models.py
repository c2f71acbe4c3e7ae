import uuid
from functools import cached_property
from typing import Self

import msgspec
from django.db import models
from django.db.models.functions import Lower
from django.urls import reverse
from django.utils import timezone

from neglectweb.common.models import StoredFile
from neglectweb.layouts import LineLayout, TargetLayout
from neglectweb.printing.forms import Form


class Task(models.TextChoices):
    CANCELLATION = "cancellation", "Cancellation"
    AUDITORY = "auditory", "Auditory detection"
    TACTILE = "tactile", "Tactile detection"
    PERIMETRY = "perimetry", "Perimetry"
    BISECTION = "bisection", "Line bisection"

    @property
    def kind(self) -> str:
        """Which of the two scoring methods applies."""
        return "bisection" if self is Task.BISECTION else "hits"


class SheetQuerySet(models.QuerySet["Sheet"]):
    def library(self) -> Self:
        """The sheets on offer for a new test: the generated ones, then the rest by name."""
        name = models.Case(models.When(code="", then=Lower("name")), default=models.Value(""))
        return self.filter(listed=True, retired=False).order_by(name, "created")

    def printed(self) -> Self:
        """The generated forms that were printed from this site, the latest first."""
        return self.filter(printed__isnull=False, retired=False).order_by("-printed")


class Sheet(models.Model):
    """A blank test. Once it is finished its layout and picture never change: add a version."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=100)
    task = models.CharField(max_length=20, choices=Task)
    layout_json = models.TextField()
    picture = models.ForeignKey(StoredFile, models.PROTECT, null=True, related_name="+")
    code = models.CharField(max_length=12, blank=True)  # printed on a generated form
    family = models.UUIDField(default=uuid.uuid4)  # shared by versions, and by forms of one kind
    version = models.PositiveIntegerField(default=1)  # 0 while its targets are being placed
    listed = models.BooleanField(default=True)  # false for fresh forms, drafts and old versions
    retired = models.BooleanField(default=False)
    printed = models.DateTimeField(null=True)
    created = models.DateTimeField(default=timezone.now)

    objects = SheetQuerySet.as_manager()

    def __str__(self) -> str:
        return f"{self.name}, version {self.version}" if self.version > 1 else self.name

    def get_absolute_url(self) -> str:
        return reverse("sheets:sheet", args=[self.id])

    @cached_property
    def layout(self) -> TargetLayout | LineLayout:
        if self.task == Task.BISECTION:
            return msgspec.json.decode(self.layout_json, type=LineLayout)
        return msgspec.json.decode(self.layout_json, type=TargetLayout)

    @property
    def form(self) -> Form | None:
        """The generated form that this is. It has no stored picture, but draws its own."""
        return Form.from_code(self.code) if self.code else None

    @property
    def draft(self) -> bool:
        return self.version == 0

    def equivalent_to(self, other: "Sheet") -> bool:
        """The same sheet, or another generated form of its kind."""
        return self == other or (bool(self.code) and self.family == other.family)

    def versions(self) -> models.QuerySet["Sheet"]:
        """Every version of a unit's own sheet, the latest first."""
        return Sheet.objects.filter(family=self.family, code="").order_by("-version")


def encode_layout(layout: TargetLayout | LineLayout) -> str:
    return msgspec.json.encode(layout).decode()
