"""One page for the team meeting or a transfer, and the same in plain text for the notes."""

from importlib.metadata import version
from uuid import UUID

from django import forms
from django.core.exceptions import ValidationError
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.audit.trail import Action, record
from neglectweb.charts.base import shrunk
from neglectweb.common.forms import posted, showing_refusals
from neglectweb.findings import change
from neglectweb.patients.access import lock_patient, open_patient
from neglectweb.trends.models import Comment
from neglectweb.trends.record import Record

IN_FULL = 2  # tasks, the most recently done first; any others get one line each
TREND_HEIGHT = 270
VERSION = version("neglectweb")


class LinesField(forms.CharField):
    """The browser counts a line's end as one character, but sends it as two."""

    def to_python(self, value: str | None) -> str | None:
        return super().to_python(value and value.replace("\r\n", "\n"))


class CommentForm(forms.Form):
    text = LinesField(
        label="Your comment for the report",
        help_text=f"Up to {Comment.LONGEST} characters, so that the report stays on one page.",
        widget=forms.Textarea({"rows": 3}),
        max_length=Comment.LONGEST,
        required=False,
    )
    seen = forms.UUIDField(widget=forms.HiddenInput, required=False)


@transaction.atomic
def add_comment(user: User, patient_id: UUID, text: str, seen: UUID | None) -> None:
    """`seen` is the comment that the user was looking at, if there was one."""
    patient = lock_patient(user, patient_id)
    last = patient.comments.first()
    if text != (last.text if last else ""):
        if last and last.id != seen:
            raise ValidationError(
                f"{last.author} wrote a comment while you had this open: “{last.text}” "
                "Save again to replace it with yours."
            )
        Comment.objects.create(patient=patient, author=user, text=text)
        record(user, Action.CHANGE, "Wrote a comment for the report", patient.id)


@needs(Right.READ)
def report(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Viewed the report")
    comment = patient.comments.select_related("author").first()
    shown_now = {"text": comment.text, "seen": comment.id} if comment else {}
    form = CommentForm(posted(request), initial=shown_now)
    if form.is_valid():
        with showing_refusals(form):
            add_comment(request.user, patient.id, **form.cleaned_data)
            return redirect(request.path)
        form.data = {**request.POST.dict(), "seen": shown_now.get("seen")}
    history = Record(patient)
    latest = sorted(
        history.latest,
        key=lambda one: (not one.test.current.not_testable, one.test.session.time),
        reverse=True,
    )
    shown = [one.test.current for one in latest[:IN_FULL]]
    pictures = [now.kind.picture(now.responses, now.result) for now in shown if now.result]
    trend = history.trend(height=TREND_HEIGHT)
    context = {
        "patient": patient,
        "latest": latest,
        "in_full": IN_FULL,
        "pictures": [shrunk(chart, 200) for chart in pictures],
        "trend": trend and shrunk(trend, trend.height - 20),
        "limit": change.LIMIT,
        "comment": comment,
        "comment_is_old": comment
        and any(t.current.created > comment.created for t in history.tests),
        "form": form,
        "now": timezone.now(),
        "version": VERSION,
        "scorers": sorted({one.test.current.scorer_version for one in latest} - {""}),
    }
    context["plain_text"] = render_to_string("trends/report.txt", context).strip()
    return render(request, "trends/report.html", context)
