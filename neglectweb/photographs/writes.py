"""Keeping pictures until their marks are confirmed."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.audit.trail import Action, record
from neglectweb.patients.access import lock_patient
from neglectweb.patients.models import Patient
from neglectweb.photographs.models import Page, Photograph

KEPT_FOR = timedelta(hours=12)
MOST_PAGES = 96  # the 32 lines, with room to take many of them again


def waiting(user: User, patient: Patient) -> QuerySet[Photograph]:
    fresh = Photograph.objects.filter(created__gte=timezone.now() - KEPT_FOR)
    return fresh.filter(user=user, patient=patient).select_related("sheet").order_by("-created")


def forget_abandoned(**_: object) -> None:
    Photograph.objects.filter(created__lt=timezone.now() - KEPT_FOR).delete()


@transaction.atomic
def keep(user: User, photograph: Photograph, pages: list[Page]) -> None:
    """Store a new or changed photograph with these new or changed pages."""
    patient = lock_patient(user, photograph.patient_id)
    forget_abandoned()
    photograph.save()
    for page in pages:
        page.photograph = photograph
        page.save()
    if photograph.pages.count() > MOST_PAGES:
        raise ValidationError(f"One test can have at most {MOST_PAGES} pictures. Start again.")
    record(user, Action.CHANGE, "Uploaded a picture of a sheet", patient.id, photograph.id)
