import hmac
import secrets
import uuid
from datetime import timedelta

from django.db import models
from django.urls import reverse
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.assessments.models import Session
from neglectweb.patients.models import Patient

KEPT_FOR = timedelta(hours=2)


class Upload(models.Model):
    """Files that wait for their owner to check the preview. They are in nobody's record yet."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    patient = models.ForeignKey(Patient, models.CASCADE, null=True, related_name="+")
    session = models.ForeignKey(Session, models.CASCADE, null=True, related_name="+")
    created = models.DateTimeField(default=timezone.now)
    answers = models.JSONField(default=dict)  # to the questions that the files raised
    outcome = models.JSONField(null=True)  # once stored, so that a second tap stores nothing

    def __str__(self) -> str:
        return f"Upload of {self.created:%Y-%m-%d %H:%M}"

    def get_absolute_url(self) -> str:
        if self.patient_id:
            return reverse("transfer:check_upload", args=[self.patient_id, self.id])
        return reverse("transfer:check_import", args=[self.id])

    @property
    def has_answers(self) -> bool:
        """About how to read the files. The ward and dates of an import have their own link."""
        return bool(self.answers.keys() - {"filing"})


def forget_abandoned(**_: object) -> None:
    Upload.objects.filter(created__lt=timezone.now() - KEPT_FOR).delete()


class WaitingFile(models.Model):
    upload = models.ForeignKey(Upload, models.CASCADE, related_name="files")
    name = models.CharField(max_length=255)
    data = models.BinaryField()

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name


class PseudonymKey(models.Model):
    """One row. In the database, so that a restored or moved site gives the same pseudonyms."""

    id = models.SmallIntegerField(primary_key=True, default=1)
    secret = models.CharField(max_length=64)

    def __str__(self) -> str:
        return "The key to the pseudonyms"

    @classmethod
    def load(cls) -> "PseudonymKey":
        return cls.objects.get_or_create(pk=1, defaults={"secret": secrets.token_hex(32)})[0]

    def code(self, id_: uuid.UUID) -> str:
        return hmac.new(self.secret.encode(), id_.bytes, "sha256").hexdigest()[:16].upper()
