"""Finding, showing and printing sheets."""

from collections.abc import Callable
from uuid import UUID

from csp.decorators import csp_exempt
from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.common.forms import posted
from neglectweb.layouts import TargetLayout
from neglectweb.printing.forms import Form
from neglectweb.printing.page import PAPER_NAMES
from neglectweb.sheets import balance, drawing, writes
from neglectweb.sheets.forms import CodeForm
from neglectweb.sheets.generated import sheet_for, usual_paper
from neglectweb.sheets.marks import ROLES, marks_of
from neglectweb.sheets.models import Sheet


@needs(Right.READ)
def library(request: Request) -> HttpResponse:
    form = CodeForm(posted(request))
    if form.is_valid():
        return redirect(sheet_for(form.cleaned_data["code"]))
    offered = [(sheet, balance.contents(sheet.layout)) for sheet in Sheet.objects.library()]
    context = {
        "form": form,
        "generated": [card for card in offered if card[0].code],
        "others": [card for card in offered if not card[0].code],
        "printed": Sheet.objects.printed()[:6],
        "drafts": Sheet.objects.filter(version=0).order_by("-created"),
        "retired": Sheet.objects.filter(listed=True, retired=True).order_by("name"),
        "papers": PAPER_NAMES,
        "paper": usual_paper(),
    }
    return render(request, "sheets/library.html", context)


@needs(Right.READ)
def sheet_page(request: Request, sheet_id: UUID) -> HttpResponse:
    sheet = get_object_or_404(Sheet, id=sheet_id)
    if sheet.draft:
        return redirect("sheets:edit", sheet.id)
    layout = sheet.layout
    marks = marks_of(layout) if isinstance(layout, TargetLayout) else []
    used = {mark["role"] for mark in marks}
    context = {
        "sheet": sheet,
        "contents": balance.contents(layout),
        "warnings": balance.warnings(layout),
        "marks": marks,
        "roles": {role: name for role, name in ROLES.items() if role in used},
        "versions": list(sheet.versions()),
        "printable": drawing.printable(sheet),
        "papers": PAPER_NAMES,
        "paper": usual_paper(),
    }
    return render(request, "sheets/sheet.html", context)


@needs(Right.WRITE)
@require_POST
def print_form(request: Request) -> HttpResponse:
    """A fresh form of a kind, or the one with a given seed. Each paper has its own code."""
    kind, paper = request.POST.get("kind", ""), request.POST.get("paper") or usual_paper()
    try:
        seed = request.POST.get("seed")
        form = Form(kind, int(seed), paper) if seed else Form.fresh(kind, paper)
    except ValueError as error:
        raise BadRequest(error) from None
    return redirect("sheets:pdf", writes.print_form(request.user, form).id)


@needs(Right.READ)
@csp_exempt()  # type: ignore[arg-type]
def pdf(request: Request, sheet_id: UUID) -> HttpResponse:
    """Exempt from the content policy, which would block the plug-in that shows a PDF."""
    sheet = get_object_or_404(Sheet, id=sheet_id)
    paper = request.GET.get("paper", "a4")
    if paper not in PAPER_NAMES or not drawing.printable(sheet):
        raise Http404
    disposition = content_disposition_header(False, f"{slugify(str(sheet)) or 'sheet'}.pdf")
    return HttpResponse(
        drawing.pdf(sheet, paper), "application/pdf", headers={"Content-Disposition": disposition}
    )


@needs(Right.READ)
def picture(request: Request, sheet_id: UUID) -> HttpResponse:
    return _drawn(sheet_id, drawing.picture)


@needs(Right.READ)
def thumbnail(request: Request, sheet_id: UUID) -> HttpResponse:
    return _drawn(sheet_id, drawing.thumbnail)


@needs(Right.WRITE)
@require_POST
def retire(request: Request, sheet_id: UUID) -> HttpResponse:
    sheet = get_object_or_404(Sheet, id=sheet_id)
    try:
        writes.set_retired(request.user, sheet, "restore" not in request.POST)
    except ValidationError as refusal:
        messages.warning(request, f"{refusal.message} Rename one of them first.")
    return redirect(sheet)


def _drawn(sheet_id: UUID, draw: Callable[[Sheet], tuple[bytes, str]]) -> HttpResponse:
    sheet = get_object_or_404(Sheet, id=sheet_id)
    response = HttpResponse(*draw(sheet))
    if not sheet.draft:  # a blank sheet shows no patient, and never changes
        response["Cache-Control"] = "private, max-age=31536000, immutable"
    return response
