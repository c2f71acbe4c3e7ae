import uuid

from django.db import models
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.patients.models import Patient
from neglectweb.sheets.models import Sheet


class Photograph(models.Model):
    """A pictured test that waits for its owner to check it. It is in nobody's record yet."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)  # and the test's, once it is saved
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    patient = models.ForeignKey(Patient, models.CASCADE, related_name="+")
    sheet = models.ForeignKey(Sheet, models.CASCADE, null=True, related_name="+")  # once it is read
    created = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Photograph of {self.created:%Y-%m-%d %H:%M}"


class Page(models.Model):
    """One picture: a cancellation sheet, or one line of a bisection form."""

    photograph = models.ForeignKey(Photograph, models.CASCADE, related_name="pages")
    number = models.PositiveSmallIntegerField(default=1)  # as printed on it
    picture = models.BinaryField()  # JPEG, as taken but without the camera's metadata
    straightened = models.BinaryField(default=b"")
    found = models.JSONField(null=True)  # a sheet's `proposals.Found`, or a line's marks in mm

    class Meta:
        ordering = ["number", "id"]

    def __str__(self) -> str:
        return f"Page {self.number}"
