"""Adding a unit's own sheets, and changing them."""

from uuid import UUID

import msgspec
from django import forms
from django.contrib import messages
from django.core.exceptions import BadRequest, ValidationError
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.common.forms import posted, showing_refusals
from neglectweb.layouts import LineLayout, TargetLayout
from neglectweb.sheets import balance, drawing, sources, writes
from neglectweb.sheets.forms import FileForm, GridForm, LinesForm, PictureForm, TargetsForm
from neglectweb.sheets.marks import ROLES, marks_of, with_marks
from neglectweb.sheets.models import Sheet


@needs(Right.WRITE)
def add_picture(request: Request) -> HttpResponse:
    form = PictureForm(posted(request), request.FILES or None)
    lead = "Next you will tap its targets. Add only a sheet that your unit is allowed to copy."
    return _start(request, form, "Add a sheet from a picture or PDF", lead)


@needs(Right.WRITE)
def add_file(request: Request) -> HttpResponse:
    form = FileForm(posted(request), request.FILES or None)
    lead = "Next you will see the targets, and can correct them."
    return _start(request, form, "Add a sheet from a file of positions", lead)


@needs(Right.WRITE)
def add_grid(request: Request) -> HttpResponse:
    lead = "For sounds, touches or lights given several times at each of a few positions."
    return _add(request, GridForm(posted(request)), "Add a grid of positions", lead)


@needs(Right.WRITE)
def add_lines(request: Request) -> HttpResponse:
    lead = "It prints one line a page. Only the 32-line protocol has norms."
    return _add(request, LinesForm(posted(request)), "Add a bisection protocol", lead)


@needs(Right.WRITE)
def edit(request: Request, sheet_id: UUID) -> HttpResponse:
    sheet = get_object_or_404(Sheet, id=sheet_id, code="")
    layout = sheet.layout
    if isinstance(layout, LineLayout):
        rows = "\n".join(f"{line.left:g} {line.right:g}" for line in layout.lines)
        return _edit_typed(request, sheet, LinesForm(posted(request), initial={"lines": rows}))
    if not sheet.draft and (shape := sources.grid_shape(layout)):
        grid = GridForm(posted(request), initial={"task": sheet.task, **shape})
        grid.fields["task"].disabled = True
        return _edit_typed(request, sheet, grid)
    initial = {"name": sheet.name, "marks": msgspec.json.encode(marks_of(layout)).decode()}
    form = TargetsForm(posted(request), initial=initial)
    if form.is_bound:
        with showing_refusals(form):
            if "discard" in request.POST:
                writes.discard_draft(request.user, sheet)
                return redirect("sheets:library")
            if form.is_valid():
                layout = with_marks(layout, form.cleaned_data["marks"])
                if "turn" in request.POST:
                    writes.turn_draft(request.user, sheet, form.cleaned_data["name"], layout)
                    return redirect("sheets:edit", sheet.id)
                saved = writes.save_version(request.user, sheet, form.cleaned_data["name"], layout)
                return _saved(request, saved)
    return render(request, "sheets/editor.html", {"sheet": sheet, "form": form, "roles": ROLES})


@needs(Right.WRITE)
@require_POST
def check(request: Request, sheet_id: UUID) -> HttpResponse:
    """What the editor says about the marks placed so far."""
    _, layout = _with_posted_marks(request, sheet_id)
    return JsonResponse(
        {"contents": balance.contents(layout), "warnings": balance.warnings(layout)}
    )


@needs(Right.WRITE)
@require_POST
def alike(request: Request, sheet_id: UUID) -> HttpResponse:
    """The centre of each figure on the picture that looks like the one under the mark sent."""
    from neglectweb.sheets.likeness import figures_like

    sheet, layout = _with_posted_marks(request, sheet_id)
    examples = marks_of(layout)
    if not sheet.picture_id or len(examples) != 1:
        raise BadRequest("One mark on a picture is needed.")
    found = figures_like(drawing.picture(sheet)[0], examples[0]["x"], examples[0]["y"])
    return JsonResponse({"figures": found})


def _with_posted_marks(request: Request, sheet_id: UUID) -> tuple[Sheet, TargetLayout]:
    sheet = get_object_or_404(Sheet, id=sheet_id)
    if not isinstance(sheet.layout, TargetLayout):
        raise Http404
    try:
        return sheet, with_marks(sheet.layout, request.POST.get("marks", ""))
    except ValidationError as refusal:
        raise BadRequest(refusal.message) from None


def _start(request: Request, form: PictureForm | FileForm, title: str, lead: str) -> HttpResponse:
    if form.is_valid():
        with showing_refusals(form):
            draft = writes.start_draft(request.user, form.cleaned_data["name"], *form.read())
            return redirect("sheets:edit", draft.id)
    return _page(request, form, title, lead, button="Continue")


def _add(request: Request, form: GridForm | LinesForm, title: str, lead: str) -> HttpResponse:
    if form.is_valid():
        with showing_refusals(form):
            sheet = writes.add_sheet(request.user, form.cleaned_data["name"], *form.read())
            return _saved(request, sheet)
    return _page(request, form, title, lead)


def _edit_typed(request: Request, sheet: Sheet, form: GridForm | LinesForm) -> HttpResponse:
    form.fields["name"].initial = sheet.name
    if form.is_valid():
        with showing_refusals(form):
            name, (_, layout) = form.cleaned_data["name"], form.read()
            return _saved(request, writes.save_version(request.user, sheet, name, layout))
    lead = "Saving makes a new version. Earlier tests keep the version that they used."
    return _page(request, form, f"Edit {sheet}", lead, back=sheet.get_absolute_url())


def _page(request: Request, form: forms.Form, title: str, lead: str, **more: str) -> HttpResponse:
    context = {"form": form, "title": title, "lead": lead, "back": reverse("sheets:library")}
    return render(request, "forms/page.html", context | more)


def _saved(request: Request, sheet: Sheet) -> HttpResponse:
    messages.success(request, "The sheet is saved.")
    return redirect(sheet)
