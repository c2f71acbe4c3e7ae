"""Importing many files or patients: choose the files, add what they leave out, check, import."""

import json
from collections import deque
from collections.abc import Iterator, Mapping
from functools import partial
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.paginator import Paginator
from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect, render

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.audit.trail import Action, record
from neglectweb.common.forms import showing_refusals
from neglectweb.transfer import uploads
from neglectweb.transfer.forms import FilingForm
from neglectweb.transfer.matching import plan_for_many
from neglectweb.transfer.models import Upload
from neglectweb.transfer.plans import Plan
from neglectweb.transfer.previews import Preview, choose_files, with_files_read
from neglectweb.transfer.writes import store

PER_PAGE = 25
PROGRESS = "application/x-ndjson"


@needs(Right.WRITE)
def choose(request: Request) -> HttpResponse:
    return choose_files(request, None)


@needs(Right.WRITE)
def check(request: Request, upload_id: UUID) -> HttpResponseBase:
    upload = uploads.own_upload(request.user, upload_id)
    if upload.outcome is not None:
        return render(request, "transfer/imported.html", {"counts": upload.outcome})
    return with_files_read(request, upload, partial(_file_them, request, upload))


def _file_them(request: Request, upload: Upload, sources: list[uploads.Source]) -> HttpResponseBase:
    kept = upload.answers.get("filing")
    sent = request.POST.dict() if "filing" in request.POST else None
    if sent is None and "change" in request.GET:
        form = FilingForm(request.user, sources, initial=kept)
    else:
        form = FilingForm(request.user, sources, sent or kept)
    plan = None
    if form.is_valid():
        with showing_refusals(form):
            plan = plan_for_many(request.user, sources, form.filing())
    if plan is None:
        tests = sum(len(source.tests) for source in sources)
        context = {"form": form, "upload": upload, "tests": tests, "files": len(sources)}
        return render(request, "transfer/filing.html", context)
    if sent:
        uploads.answer(upload, filing={name: sent.get(name, "") for name in form.fields})
        return redirect(upload)
    if "import" not in request.POST:
        return _preview(request, upload, plan)
    if request.headers.get("Accept") == PROGRESS:
        lines = (json.dumps(line) + "\n" for line in _progress(plan, upload))
        return StreamingHttpResponse(lines, PROGRESS, headers={"X-Accel-Buffering": "no"})
    deque(store(plan, upload), maxlen=0)
    return redirect(upload)


def _preview(request: Request, upload: Upload, plan: Plan) -> HttpResponse:
    page = Paginator(plan.tests, PER_PAGE).get_page(request.GET.get("page"))
    previews = [Preview(test) for test in page]
    for patient_id in {test.patient.id for test in page if not test.new_patient}:
        record(request.user, Action.READ, "Previewed an import", patient_id)
    chosen = {str(at): preview for at, preview in enumerate(previews)}
    context = {
        "upload": upload,
        "counts": plan.counts,
        "page": page,
        "previews": previews,
        "shown": chosen.get(request.GET.get("map", ""), previews[0]),
        "discharged": sum(moves[-1].ward is None for moves in plan.moves.values()),
        "with_notes": sum(bool(test.notes or test.found.notes) for test in plan.tests),
    }
    return render(request, "transfer/import.html", context)


def _progress(plan: Plan, upload: Upload) -> Iterator[Mapping[str, object]]:
    try:
        yield from ({"scored": done} for done in store(plan, upload) if done % 10 == 0)
    except ValidationError as error:
        yield {"problems": error.messages}
    else:
        yield {"stored": True}
