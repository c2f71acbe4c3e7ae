"""The pages for wards and for the site's settings."""

from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse

from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Request, Right, needs
from neglectweb.administration import writes
from neglectweb.administration.forms import SettingsForm, WardForm
from neglectweb.common.forms import posted, showing_refusals
from neglectweb.common.models import SiteSettings
from neglectweb.patients.models import Ward

KEPT_LEVEL = (
    "Earlier results keep the level that they were scored at. To apply the new one to them, run "
    "neglectweb rescore on the server."
)


@needs(Right.ADMINISTER)
def wards(request: Request) -> HttpResponse:
    staff = Prefetch("staff", User.objects.filter(is_active=True).order_by("name"))
    context = {"wards": Ward.objects.prefetch_related(staff)}
    return render(request, "administration/wards.html", context)


@needs(Right.ADMINISTER)
def edit_ward(request: Request, ward_id: UUID | None = None) -> HttpResponse:
    ward = get_object_or_404(Ward, pk=ward_id) if ward_id else None
    is_first = not Ward.objects.exists()
    context = {"title": str(ward or "Add a ward"), "back": reverse("administration:wards")}
    form = WardForm(posted(request), instance=ward, initial={"join": is_first})
    if form.is_valid():
        with showing_refusals(form):
            writes.save_ward(request.user, form)
            messages.success(request, f"{form.instance} is saved.")
            return redirect("administration:home" if is_first else "administration:wards")
    return render(request, "forms/page.html", {"form": form, **context})


@needs(Right.ADMINISTER)
def edit_settings(request: Request) -> HttpResponse:
    form = SettingsForm(posted(request), instance=SiteSettings.load())
    if form.is_valid():
        writes.save_settings(request.user, form)
        messages.success(request, "The settings are saved.")
        if "alpha" in form.changed_data:
            messages.warning(request, KEPT_LEVEL)
        return redirect("administration:settings")
    context = {
        "form": form,
        "time_zone": settings.TIME_ZONE,
        "second_factor": settings.SECOND_FACTOR,
        "provider": settings.OIDC_PROVIDER,
    }
    return render(request, "administration/settings.html", context)
