from uuid import UUID

import msgspec
from csp.decorators import csp_update
from django.contrib import messages
from django.contrib.staticfiles import finders
from django.core.exceptions import ValidationError
from django.http import FileResponse, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.views.decorators.http import require_POST

from neglectweb.accounts import sessions
from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.assessments.access import session_to_join
from neglectweb.assessments.models import Test
from neglectweb.common.forms import posted
from neglectweb.layouts import LineLayout
from neglectweb.patients.access import open_patient
from neglectweb.screen import lock, plans, writes
from neglectweb.screen.access import own_run
from neglectweb.screen.forms import LockForm, StartForm
from neglectweb.screen.models import Run
from neglectweb.sheets import drawing
from neglectweb.sheets.models import Task


def _after(run: Run) -> str:
    return (Test.objects.filter(pk=run.id).first() or run.patient).get_absolute_url()


@needs(Right.WRITE)
def start(request: Request, patient_id: UUID) -> HttpResponse:
    patient = open_patient(request.user, patient_id, "Opened the page for a test on screen")
    session = writes.if_same_day(session_to_join(request, patient), timezone.now())
    form = StartForm(request.user, posted(request))
    if form.is_valid():
        with form.saving():
            pin = form.cleaned_data.get("pin", "")
            run = writes.start_run(request.user, patient.id, form.new_run(session), pin)
            lock.lock(request, run.id)
            return redirect(run)
    line_widths = {
        str(sheet.id): plans.width_needed_mm(sheet.layout)
        for sheet in form.sheets().filter(task=Task.BISECTION)
        if isinstance(sheet.layout, LineLayout)
    }
    context = {
        "patient": patient,
        "session": session,
        "form": form,
        "sheets": {
            "line_widths": line_widths,
            "generated": list(form.sheets().exclude(code="").values_list("id", flat=True)),
        },
        "unsaved": patient.runs.filter(user=request.user, closed=None),
    }
    return render(request, "screen/start.html", context)


# Chromium's developer tools can count drawing the picture from memory as a connection.
@needs(Right.WRITE)
@csp_update({"connect-src": ["'self'", "blob:"]})  # type: ignore[arg-type]
def run_page(request: Request, run_id: UUID) -> HttpResponse:
    """The patient's page. In a later sign-in it offers to save the test, or to lock and go on."""
    run, locked = own_run(request.user, run_id), lock.is_locked(request)
    if run.closed and not locked:
        return redirect(_after(run))
    list(messages.get_messages(request))  # drops the notice that this test is not yet saved
    form = LockForm(request.user, None if locked else posted(request))
    if form.is_valid():
        writes.resume_run(run, form.cleaned_data.get("pin", ""))
        lock.lock(request, run.id)
        return redirect(run)
    layout = run.sheet.layout
    if isinstance(layout, LineLayout):
        plan = plans.bisection_plan(layout)
    else:
        plan = plans.cancellation_plan(layout, generated=bool(run.sheet.code))
        plan["picture"] = reverse("screen:picture", args=[run.id])
    plan |= {
        "id": run.id,
        "lock": request.session.get(lock.TOKEN),
        "marks_visible": run.marks_visible,
        "log": msgspec.to_builtins(run.log),
        "progress_url": reverse("screen:progress", args=[run.id]),
        "worker_url": reverse("screen:worker"),
    }
    return render(request, "screen/run.html", {"run": run, "plan": plan, "form": form})


@needs(Right.WRITE)
def picture(request: Request, run_id: UUID) -> HttpResponse:
    data, media_type = drawing.picture(own_run(request.user, run_id).sheet)
    return HttpResponse(data, content_type=media_type)


@needs(Right.WRITE)
@require_POST
def progress(request: Request, run_id: UUID) -> HttpResponse:
    try:
        writes.keep_log(own_run(request.user, run_id), request.POST.get("log", ""))
    except ValidationError as refusal:
        return _refused(refusal)
    return HttpResponse(status=204 if lock.is_locked(request) else 409)


@needs(Right.WRITE)
@require_POST
def finish(request: Request, run_id: UUID) -> HttpResponse:
    run = own_run(request.user, run_id)
    try:
        log = writes.keep_log(run, request.POST.get("log", ""))
        if lock.is_locked(request) and not _unlocks(request, run):
            return redirect("account_login")
        if request.POST.get("outcome") == "discard":
            writes.discard_run(run)
        else:
            writes.save_run(run, log)
    except ValidationError as refusal:
        return _refused(refusal)
    lock.unlock(request)
    return JsonResponse({"next": _after(run)})


def _unlocks(request: Request, run: Run) -> bool:
    """False when the last try has failed, which ends the sign-in."""
    name = "PIN" if run.pin_hash else "password"
    if not (secret := request.POST.get("secret")):
        raise ValidationError(f"Enter your {name}.")
    if writes.try_to_unlock(run, secret):
        return True
    if left := writes.MOST_TRIES - run.unlock_tries:
        raise ValidationError(f"That is not the {name}. Tries left before signing out: {left}.")
    sessions.end(request, "after too many tries to unlock a test")
    messages.warning(request, f"Too many wrong {name}s. Sign in again to save the test.")
    return False


def _refused(refusal: ValidationError) -> JsonResponse:
    return JsonResponse({"error": " ".join(refusal.messages)}, status=400)


@needs(Right.WRITE)
def worker(request: Request) -> FileResponse:
    """A service worker covers only the addresses beside its own, so it cannot be a static file."""
    return FileResponse(open(str(finders.find("screen/worker.js")), "rb"))
