from django.conf import settings
from django.db import models
from django.utils import timezone


class Action(models.TextChoices):
    READ = "read", "Read"
    CHANGE = "change", "Change"
    EXPORT = "export", "Export"
    SIGN_IN = "sign_in", "Sign-in"


class Entry(models.Model):
    """Never changed or deleted, so it holds nothing personal about a patient but a random id."""

    FORBIDDEN = ("UPDATE", "DELETE", "TRUNCATE")

    time = models.DateTimeField(default=timezone.now)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.PROTECT, null=True, related_name="+", db_index=False
    )
    actor = models.CharField(max_length=150)  # the user's name then, or "command line"
    action = models.CharField(max_length=10, choices=Action)
    what = models.CharField(max_length=300)
    patient_id = models.UUIDField(null=True)  # no foreign key: the entry outlives an erasure
    subject_id = models.UUIDField(null=True)  # the test, session, sheet or user concerned

    class Meta:
        indexes = [
            models.Index(fields=["patient_id", "-id"]),
            models.Index(fields=["user", "-id"]),
            models.Index(fields=["action", "-id"]),
            models.Index(fields=["time"]),
        ]

    def __str__(self) -> str:
        return f"{self.actor}: {self.what}"
