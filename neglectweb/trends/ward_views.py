from datetime import timedelta
from uuid import UUID

from django import forms
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.audit.trail import Action, record, record_list
from neglectweb.common.forms import DayField
from neglectweb.trends import board
from neglectweb.trends.summary import summarise

LONGEST_PERIOD = timedelta(days=366)


@needs(Right.READ)
def ward_board(request: Request, ward_id: UUID | None = None) -> HttpResponse:
    wards = list(request.user.wards.all())
    if ward_id:
        ward = get_object_or_404(request.user.wards, pk=ward_id)
        if request.session.get("ward") != str(ward.id):
            request.session["ward"] = str(ward.id)
    elif wards:
        ward = next((w for w in wards if str(w.id) == request.session.get("ward")), wards[0])
    else:
        return render(request, "trends/no_ward.html")
    rows = board.rows(request.user, ward)
    record_list(request.user, f"Viewed the board of {ward}", [r.patient.id for r in rows], ward.id)
    show = next((name for name in board.FILTERS if name == request.GET.get("show")), "all")
    order = next((name for name in board.ORDERS if name == request.GET.get("order")), "flags")
    counts = [(name, label, sum(map(keep, rows))) for name, (label, keep) in board.FILTERS.items()]
    context = {
        "ward": ward,
        "wards": wards,
        "rows": sorted(filter(board.FILTERS[show][1], rows), key=board.ORDERS[order]),
        "filters": [count for count in counts if count[2] or count[0] == show],
        "columns": [
            ("name", "Patient"),
            ("severity", "Latest findings"),
            ("tested", "Last tested"),
            ("flags", "Flags"),
        ],
        "show": show,
        "order": order,
        "empty": not rows,
        "more": len(rows) == board.MOST_PATIENTS
        and ward.stays.filter(end=None).count() > len(rows),
    }
    return render(request, "trends/board.html", context)


class PeriodForm(forms.Form):
    first = DayField(label="From")
    last = DayField(label="To")

    def clean(self) -> None:
        first, last = self.cleaned_data.get("first"), self.cleaned_data.get("last")
        if first and last and not timedelta(0) <= last - first <= LONGEST_PERIOD:
            self.add_error("last", "Choose a day on or after the first, and within a year of it.")


@needs(Right.READ)
def ward_summary(request: Request, ward_id: UUID) -> HttpResponse:
    ward = get_object_or_404(request.user.wards, pk=ward_id)
    today = timezone.localdate()
    form = PeriodForm(request.GET or {"first": today - timedelta(days=29), "last": today})
    summary = summarise(request.user, ward, **form.cleaned_data) if form.is_valid() else None
    record(request.user, Action.READ, f"Viewed the summary of {ward}", subject_id=ward.id)
    return render(request, "trends/summary.html", {"ward": ward, "form": form, "summary": summary})
