import uuid

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.db import models


class Role(models.TextChoices):
    CLINICIAN = "clinician", "Clinician"
    READER = "reader", "Read-only staff"
    ADMINISTRATOR = "administrator", "Administrator"


class User(AbstractBaseUser):
    """A member of staff. Their wards are `wards`, from the other side of `Ward.staff`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    username = models.CharField(max_length=150, unique=True)
    name = models.CharField("full name", max_length=150)
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.CLINICIAN)
    may_export = models.BooleanField("may export records", default=False)
    is_active = models.BooleanField("may sign in", default=True)

    objects = BaseUserManager["User"]()

    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.name or self.username
