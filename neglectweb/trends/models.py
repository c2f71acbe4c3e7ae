import uuid

from django.db import models
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.patients.models import Patient


class Comment(models.Model):
    """A clinician's words for the report. The latest is shown; earlier ones are kept."""

    LONGEST = 700  # so that the report stays on one page

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="comments")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    created = models.DateTimeField(default=timezone.now)
    text = models.TextField(blank=True)

    class Meta:
        ordering = ["-created"]

    def __str__(self) -> str:
        return self.text
