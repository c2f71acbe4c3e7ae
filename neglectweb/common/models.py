import uuid

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models


class SiteSettings(models.Model):
    """The choices that an administrator makes for the whole site. There is at most one row."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    hospital = models.CharField("name of the hospital or unit", max_length=100, blank=True)
    alpha = models.FloatField(
        "significance level",
        choices=[(0.05, "5%"), (0.02, "2%")],
        default=0.05,
        help_text="How often a patient without neglect may get a verdict of neglect by chance.",
    )
    retest_days = models.PositiveSmallIntegerField(
        "days until a retest is due",
        default=7,
        validators=[MinValueValidator(1), MaxValueValidator(365)],
    )

    def __str__(self) -> str:
        return self.hospital

    @classmethod
    def load(cls) -> "SiteSettings":
        return cls.objects.first() or cls()


class StoredFile(models.Model):
    """An uploaded file or a picture. In the database, so that there is one thing to back up."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=255)
    media_type = models.CharField(max_length=100)
    data = models.BinaryField()

    def __str__(self) -> str:
        return self.name
