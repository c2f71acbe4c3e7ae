from django.conf import settings
from django.db import models
from django.utils import timezone


class Action(models.TextChoices):
    READ = "read", "Read"
    LIST = "list", "Board or search"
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
    list_id = models.UUIDField(null=True)  # of the patients that a board or a search showed

    class Meta:
        indexes = [
            models.Index(fields=["patient_id", "-id"]),
            models.Index(fields=["list_id", "-id"]),
            models.Index(fields=["user", "-id"]),
            models.Index(fields=["action", "-id"]),
            models.Index(fields=["time"]),
        ]

    def __str__(self) -> str:
        return f"{self.actor}: {self.what}"


class Listed(models.Model):
    """A patient in a list. The same patients are the same list, however often it is shown."""

    FORBIDDEN = Entry.FORBIDDEN

    list_id = models.UUIDField()
    patient_id = models.UUIDField(db_index=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["list_id", "patient_id"], name="listed_once")
        ]

    def __str__(self) -> str:
        return f"{self.patient_id} in {self.list_id}"
