"""The export pages. Each needs the right to export, and audits every patient who leaves."""

from collections.abc import Iterable
from io import BytesIO
from tempfile import TemporaryFile
from typing import Any
from uuid import UUID

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import (
    FileResponse,
    Http404,
    HttpResponseBase,
    JsonResponse,
    StreamingHttpResponse,
)
from django.shortcuts import render
from django.utils import timezone
from django.utils.http import content_disposition_header

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import counted_tests, open_session, open_test
from neglectweb.assessments.models import Revision, Step, Test
from neglectweb.audit.models import Entry
from neglectweb.audit.trail import Action, entry, record
from neglectweb.common.forms import DayField, posted
from neglectweb.formats import cancel, spreadsheets
from neglectweb.patients.access import open_patient, visible_patients
from neglectweb.patients.models import Stay
from neglectweb.responses import HitResponses
from neglectweb.transfer import fhir
from neglectweb.transfer.questions import choice
from neglectweb.transfer.tables import Export
from neglectweb.transfer.uploads import ORIGINAL

FILES = {
    "workbook": "Excel workbook: scores, raw responses and data dictionary",
    "scores": "CSV of scores, one row for each test",
    "responses": "CSV of raw responses, which can be imported again",
    "dictionary": "CSV of the data dictionary",
}


class ExportForm(forms.Form):
    purpose = choice(
        "Patients’ details",
        {
            "research": "For research: pseudonyms, days since the stroke, age bands, no free text",
            "identified": "Identified: names, record numbers, dates, wards and notes",
        },
        initial="research",
        required=False,
    )
    file = choice("File", FILES, initial="workbook")


class PeriodForm(ExportForm):
    since = DayField(label="From", required=False)
    until = DayField(label="To", required=False)

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        self.fields["ward"] = forms.ModelChoiceField(
            user.wards.all(),
            label="Ward at the time of the test",
            required=False,
            empty_label="Any ward",
        )

    def clean(self) -> None:
        since, until = self.cleaned_data.get("since"), self.cleaned_data.get("until")
        if since and until and until < since:
            self.add_error("until", "This is before the first day.")

    def narrowed(self, tests: QuerySet[Test]) -> QuerySet[Test]:
        given = self.cleaned_data
        if given["since"]:
            tests = tests.filter(session__time__date__gte=given["since"])
        if given["until"]:
            tests = tests.filter(session__time__date__lte=given["until"])
        if given["ward"]:
            time = OuterRef("session__time")
            stays = Stay.objects.filter(patient=OuterRef("session__patient"), ward=given["ward"])
            tests = tests.filter(
                Exists(stays.filter(Q(end=None) | Q(end__gt=time), start__lte=time))
            )
        return tests


@needs(Right.EXPORT)
def period(request: Request) -> HttpResponseBase:
    form = PeriodForm(request.user, posted(request))
    tests = counted_tests(visible_patients(request.user))
    tests = form.narrowed(tests) if form.is_valid() else tests
    lead = "The tests of all the patients whom you can see, or those of one ward or period."
    return _page(request, form, tests, title="Export records", lead=lead)


@needs(Right.EXPORT)
def patient(request: Request, patient_id: UUID) -> HttpResponseBase:
    patient = open_patient(request.user, patient_id, "Opened the export page")
    form, tests = ExportForm(posted(request)), counted_tests([patient])
    return _page(request, form, tests, title="Export this patient’s tests", patient=patient)


@needs(Right.EXPORT)
def test(request: Request, test_id: UUID) -> HttpResponseBase:
    test = open_test(request.user, test_id, "Opened the export page")
    patient, revision = test.session.patient, test.current
    files = {"responses": FILES["responses"]} | FILES
    if isinstance(revision.responses, HitResponses):
        files["cancel"] = "Cancel .ini, which names nobody"
    form = ExportForm(posted(request))
    form.fields["file"] = choice("File", files, initial="responses")
    if (
        form.is_valid()
        and form.cleaned_data["file"] == "cancel"
        and isinstance(revision.responses, HitResponses)
    ):
        record(request.user, Action.EXPORT, "Exported a test for Cancel", patient.id, test.id)
        data = cancel.write_test(revision.responses, "sheet.png" if revision.sheet_id else "")
        return FileResponse(BytesIO(data), as_attachment=True, filename=_name("test.ini"))
    tests = counted_tests([patient]).filter(pk=test.id)
    has_original = _may_have_original(request.user, test)
    context = {"title": "Export this test", "test": test, "has_original": has_original}
    return _page(request, form, tests, patient=patient, **context)


@needs(Right.EXPORT)
def original(request: Request, test_id: UUID) -> HttpResponseBase:
    test = open_test(request.user, test_id, "Asked for an imported file")
    source = test.current.source
    if source is None or not _may_have_original(request.user, test):
        raise Http404
    sharing = source.revisions.values_list("session__patient", flat=True).distinct()
    _audit(request.user, "Downloaded an imported file", sharing)
    # Its own name may be a patient's, and would stay in the browser's list of downloads.
    ending = source.name.rpartition(".")[2][:5] if "." in source.name else "txt"
    return FileResponse(
        BytesIO(source.data),
        as_attachment=True,
        filename=_name(f"original.{ending}"),
        content_type=ORIGINAL,
    )


@needs(Right.EXPORT)
def session_as_fhir(request: Request, session_id: UUID) -> HttpResponseBase:
    session = open_session(request.user, session_id, "Asked for a session as FHIR")
    record(
        request.user, Action.EXPORT, "Exported a session as FHIR", session.patient_id, session.id
    )
    return JsonResponse(
        fhir.bundle(session),
        content_type="application/fhir+json",
        headers=_attachment("session.json"),
        json_dumps_params={"indent": 2},
    )


def _may_have_original(user: User, test: Test) -> bool:
    """A file may hold other wards' patients, so it goes back only to whoever brought it."""
    source_id = test.current.source_id
    brought = test.revisions.filter(
        step=Step.ENTERED, author=user, source=source_id, source__media_type=ORIGINAL
    )
    if not brought.exists():
        return False
    # And only while all whose tests came from it are still theirs to see.
    held = Revision.objects.filter(source=source_id, session__isnull=False)
    return not held.exclude(session__patient__in=visible_patients(user)).exists()


def _page(
    request: Request, form: ExportForm, tests: QuerySet[Test], **context: Any
) -> HttpResponseBase:
    if form.is_valid():
        export = Export(tests, identified=form.cleaned_data["purpose"] == "identified")
        if export.patient_ids:
            return _download(request.user, export, form.cleaned_data["file"])
        form.add_error(None, "There are no tests to export.")
    return render(request, "transfer/export.html", {"form": form, "button": "Download", **context})


def _download(user: User, export: Export, file: str) -> HttpResponseBase:
    purpose = "identified" if export.identified else "research"
    if file != "dictionary":
        _audit(user, f"Exported {file} ({purpose})", export.patient_ids)
    if file == "workbook":
        book = TemporaryFile()  # noqa: SIM115 - the response closes it
        spreadsheets.write_workbook(
            [export.scores(), export.responses(), export.dictionary()], book
        )
        book.seek(0)
        return FileResponse(book, as_attachment=True, filename=_name(f"{purpose}.xlsx"))
    table = {
        "scores": export.scores,
        "responses": export.responses,
        "dictionary": export.dictionary,
    }
    return StreamingHttpResponse(
        spreadsheets.csv_chunks(table[file]()),
        content_type="text/csv; charset=utf-8",
        headers=_attachment(f"{purpose}-{file}.csv"),
    )


def _audit(user: User, what: str, patient_ids: Iterable[UUID]) -> None:
    Entry.objects.bulk_create(entry(user, Action.EXPORT, what, id_) for id_ in patient_ids)


def _name(ending: str) -> str:
    return f"neglectweb-{timezone.localdate()}-{ending}"


def _attachment(ending: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, _name(ending)) or ""}
