import uuid
from typing import Any

from django.contrib.auth.models import AbstractBaseUser, BaseUserManager
from django.contrib.auth.password_validation import validate_password
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models, transaction

from neglectweb.audit.trail import COMMAND_LINE, Action, record


class Role(models.TextChoices):
    CLINICIAN = "clinician", "Clinician"
    READER = "reader", "Read-only staff"
    ADMINISTRATOR = "administrator", "Administrator"


class UserManager(BaseUserManager["User"]):
    def administrators(self) -> models.QuerySet["User"]:
        return self.filter(role=Role.ADMINISTRATOR, is_active=True)

    def get_by_natural_key(self, username: str | None) -> "User":
        return self.get(username=User.normalize_username(username or ""))

    @transaction.atomic
    def create_superuser(self, username: str, password: str | None = None) -> "User":
        """What Django's `createsuperuser` calls. It would let a weak password through, or none."""
        user = User(username=User.normalize_username(username), role=Role.ADMINISTRATOR)
        user.name = username
        validate_password(password or "", user)
        user.set_password(password)
        user.save()
        record(COMMAND_LINE, Action.CHANGE, f"Added administrator {user.username}", None, user.id)
        return user


class User(AbstractBaseUser):
    """A member of staff. Their wards are `wards`, from the other side of `Ward.staff`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    username = models.CharField(
        max_length=150, unique=True, validators=[UnicodeUsernameValidator()]
    )
    name = models.CharField("full name", max_length=150)
    email = models.EmailField(blank=True)
    role = models.CharField(max_length=20, choices=Role, default=Role.CLINICIAN)
    may_export = models.BooleanField("may export records", default=False)
    is_active = models.BooleanField("may sign in", default=True)

    objects = UserManager()

    USERNAME_FIELD = "username"

    def __str__(self) -> str:
        return self.name or self.username

    @classmethod
    def normalize_username(cls, username: Any) -> Any:
        """Lower case, since a tablet's keyboard capitalises the first letter unasked."""
        return super().normalize_username(username).lower()


class Link(models.Model):
    """A one-time link that sets a user's password or, with no user, creates the administrator."""

    digest = models.CharField(max_length=64, primary_key=True)  # the link itself is never stored
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="links")
    expires = models.DateTimeField()

    def __str__(self) -> str:
        return f"Link for {self.user or 'the first administrator'}"
