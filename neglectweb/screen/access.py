"""A test that is under way is its examiner's alone, for as long as they may see the patient."""

from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.utils.html import format_html

from neglectweb.accounts.models import User
from neglectweb.patients.access import visible_patients
from neglectweb.screen.models import Run


def own_runs(user: User) -> QuerySet[Run]:
    return user.runs.filter(patient__in=visible_patients(user)).select_related("sheet")


def own_run(user: User, run_id: UUID) -> Run:
    return get_object_or_404(own_runs(user), pk=run_id)


def offer_unsaved_tests(request: HttpRequest, user: User, **_: Any) -> None:
    """At sign-in, because the last sign-in may have ended in the middle of a test."""
    for run in own_runs(user).filter(closed=None) if user.is_active else ():
        # By way of a page that names the patient, which the test's own page never does.
        url = reverse("screen:start", args=[run.patient_id])
        link = format_html('<a href="{}">{}</a>', url, run)
        text = format_html("You have a test that is not yet saved: {}.", link)
        messages.warning(request, text, fail_silently=True)
