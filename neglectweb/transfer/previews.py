"""What the pages for one patient and for many have in common."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from uuid import UUID

from django.core.exceptions import ValidationError
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

import scoring
from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import session_to_join
from neglectweb.assessments.kinds import KINDS
from neglectweb.assessments.writes import score
from neglectweb.charts.base import Chart
from neglectweb.findings import Finding, describe
from neglectweb.patients.models import Patient
from neglectweb.responses import Result
from neglectweb.transfer import questions, uploads
from neglectweb.transfer.forms import FilesForm
from neglectweb.transfer.models import Upload
from neglectweb.transfer.plans import Planned


@dataclass
class Preview:
    test: Planned

    def __post_init__(self) -> None:
        found = self.test.found
        try:
            self.result: Result = score(found.responses, found.medium or "paper")
        except ValidationError as error:
            raise ValidationError(self.test.problem(error.messages[0])) from None

    @property
    def finding(self) -> Finding:
        if self.test.found.y_assumed and isinstance(self.result, scoring.HitsResult):
            return describe(replace(self.result, vertical=None))
        return describe(self.result)

    @cached_property
    def chart(self) -> Chart:
        return KINDS[self.result.kind].picture(self.test.found.responses, self.result)

    @property
    def notes(self) -> list[str]:
        return [*self.test.found.notes, *self.test.notes]


def choose_files(request: Request, patient: Patient | None) -> HttpResponse:
    form = FilesForm(request.POST, request.FILES) if request.method == "POST" else FilesForm()
    session = session_to_join(request, patient) if patient else None
    if form.is_valid():
        return redirect(uploads.keep(request.user, form.cleaned_data["chosen"], patient, session))
    return render(request, "transfer/choose.html", {"form": form, "patient": patient})


def with_files_read(
    request: Request, upload: Upload, show: Callable[[list[uploads.Source]], HttpResponseBase]
) -> HttpResponseBase:
    """The page that `show` makes, once the files raise no question and have no bad row."""
    try:
        return show(uploads.read(upload))
    except uploads.Unanswered as asked:
        return questions.ask(request, upload, asked)
    except ValidationError as error:
        context = {"problems": error.messages, "upload": upload, "patient": upload.patient}
        return render(request, "transfer/refused.html", context)


@needs(Right.WRITE)
def undo(request: Request, upload_id: UUID) -> HttpResponse:
    """Forget the answers given, or the files themselves."""
    upload = Upload.objects.filter(pk=upload_id, user=request.user).first()
    if upload is None:
        return redirect("transfer:import")
    if request.method != "POST" or upload.outcome is not None:
        return redirect(upload)
    if "answers" in request.POST:
        upload.files.filter(name=uploads.TARGETS).delete()
        upload.answers = {}
        upload.save(update_fields=["answers"])
        return redirect(upload)
    upload.delete()
    return redirect(uploads.start_again(upload))
