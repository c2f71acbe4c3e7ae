"""Reading the audit trail. Every search follows an index and pages by key, never by offset."""

from datetime import date, datetime, time
from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.db.models import QuerySet, prefetch_related_objects
from django.http import HttpResponse
from django.shortcuts import render
from django.utils import timezone

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.administration.forms import TrailForm
from neglectweb.audit.models import Entry, Listed
from neglectweb.audit.trail import Action, record
from neglectweb.patients.access import visible_patients
from neglectweb.patients.models import Patient, record_key

PAGE = 50


def _last_id_of(day: date) -> int:
    end = datetime.combine(day, time.max, timezone.get_current_timezone())
    latest = Entry.objects.filter(time__lte=end).order_by("-time", "-id")
    return latest.values_list("id", flat=True).first() or 0


def _with_duplicates(patient_id: UUID) -> list[UUID]:
    """Entries never change, so those from before a merge still name the duplicate record."""
    found = Patient.objects.filter(pk=patient_id).values_list("merged_into", flat=True).first()
    kept = found or patient_id
    return [kept, *Patient.objects.filter(merged_into=kept).values_list("id", flat=True)]


def _matching(wanted: dict[str, Any]) -> QuerySet[Entry]:
    filters = {
        "user": wanted["user"],
        "id__lt": wanted["before"],
        "id__lte": _last_id_of(wanted["day"]) if wanted["day"] else None,
    }
    given = {name: value for name, value in filters.items() if value is not None}
    entries = Entry.objects.filter(**given)
    if (kind := wanted["kind"]) and (wanted["patient"] or wanted["user"]):
        # Put this way round, or SQLite would choose the index of kinds and walk through every read.
        entries = entries.exclude(action__in=set(Action.values) - {kind})
    elif kind:
        entries = entries.filter(action=kind)
    if wanted["patient"]:
        ids = _with_duplicates(wanted["patient"])
        lists = Listed.objects.filter(patient_id__in=ids).values("list_id")
        # Not an OR, for which a database may walk back through the whole trail.
        entries = entries.filter(patient_id__in=ids).union(entries.filter(list_id__in=lists))
    return entries.order_by("-id")


def _patient_numbered(number: str) -> UUID | None:
    """From any ward: only the random id leaves this function. An erased patient has only that."""
    if found := Patient.objects.filter(record_key=record_key(number)).first():
        return found.id
    try:
        return UUID(number)
    except ValueError:
        return None


@needs(Right.ADMINISTER)
def search(request: Request) -> HttpResponse:
    """A record number comes by POST. The links that follow name the patient by random id."""
    data = request.POST.copy() if request.method == "POST" else request.GET.copy()
    if request.method != "POST":
        data.pop("record_number", None)
    form = TrailForm(data)
    context: dict[str, Any] = {"form": form}
    if form.is_valid() and (number := form.cleaned_data["record_number"]):
        form.cleaned_data["patient"] = _patient_numbered(number)
        if not form.cleaned_data["patient"]:
            form.add_error("record_number", "No patient has this number.")
    if form.is_valid():
        wanted = form.cleaned_data
        entries = list(_matching(wanted)[: PAGE + 1])
        prefetch_related_objects(entries, "user")  # two users may have the same full name
        record(request.user, Action.READ, "Read the audit trail", wanted["patient"])
        query = {name: data[name] for name in ("user", "kind", "day") if data.get(name)}
        if wanted["patient"]:
            query["patient"] = context["reference"] = wanted["patient"]
            context["own_patient"] = visible_patients(request.user).filter(pk=wanted["patient"])
        context["entries"] = entries[:PAGE]
        context["newest"] = wanted["before"] and f"?{urlencode(query)}"
        if len(entries) > PAGE:
            context["older"] = f"?{urlencode(query | {'before': entries[PAGE - 1].id})}"
    return render(request, "administration/trail.html", context)
