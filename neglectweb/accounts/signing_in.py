"""The pages that need no sign-in."""

from allauth.account.utils import get_next_redirect_url, perform_login
from allauth.account.views import LoginView
from allauth.mfa.base.views import AuthenticateView
from allauth.socialaccount.adapter import get_adapter
from allauth.socialaccount.providers.openid_connect import views as openid_connect
from django.conf import settings
from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from requests import RequestException

from neglectweb.accounts import links, sessions
from neglectweb.accounts.adapters import provider_failed
from neglectweb.accounts.forms import CodeForm, FirstAdministratorForm, NewPasswordForm, SignInForm
from neglectweb.accounts.models import User
from neglectweb.accounts.rights import Right, needs
from neglectweb.common.forms import posted


@needs(Right.PUBLIC)
def sign_in(request: HttpRequest) -> HttpResponseBase:
    context = {
        "provider": settings.OIDC_PROVIDER,
        "not_set_up": lambda: not User.objects.exists(),
    }
    return LoginView.as_view(form_class=SignInForm, extra_context=context)(request)


@needs(Right.PUBLIC)
def code(request: HttpRequest) -> HttpResponseBase:
    if request.method == "POST" and "code" not in request.POST:  # allauth would expect a passkey
        return redirect("mfa_authenticate")
    return AuthenticateView.as_view(form_class=CodeForm, template_name="account/code.html")(request)


@needs(Right.PUBLIC)
@require_POST
def to_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    """allauth's own view would let the address override `prompt=login`."""
    if not settings.OIDC_PROVIDER:
        raise Http404
    provider = get_adapter().get_provider(request, provider_id)
    try:
        return provider.redirect(request, "login", get_next_redirect_url(request))
    except RequestException:
        return provider_failed(request)


@needs(Right.PUBLIC)
def from_provider(request: HttpRequest, provider_id: str) -> HttpResponse:
    try:
        return openid_connect.callback(request, provider_id)
    except RequestException:
        return provider_failed(request)


@needs(Right.PUBLIC)
def sign_out(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        sessions.end(request)
    return redirect("account_login")


@needs(Right.PUBLIC)
@require_POST
def still_here(request: HttpRequest) -> HttpResponse:
    """The page calls this when someone taps or types."""
    if not request.user.is_authenticated:
        return HttpResponse(status=401)
    sessions.note_activity(request)
    return JsonResponse(sessions.seconds_left(request))


@needs(Right.PUBLIC)
def welcome(request: HttpRequest, key: str) -> HttpResponse:
    if not (link := links.find(key)):
        text = (
            f"A link works once, for {links.LIFE.days} days. If you have chosen a password, "
            "sign in with it. Otherwise ask an administrator for a new link."
        )
        context = {"title": "This link no longer works", "text": text}
        return render(request, "errors/page.html", context, status=404)
    form: NewPasswordForm
    if link.user:
        form = NewPasswordForm(posted(request), instance=link.user)
        title, lead = "Choose a password", f"Your username is {link.user.username}."
    else:
        form = FirstAdministratorForm(posted(request))
        title, lead = "Create the administrator", "You will then add the wards and their staff."
    if form.is_valid():
        links.use(key, link, form.instance)
        sessions.end(request)  # whoever was signed in on this device
        onward = "/" if link.user else reverse("administration:home")
        return perform_login(request, form.instance, redirect_url=onward)
    context = {"title": title, "lead": lead, "button": "Save and sign in"}
    return render(request, "forms/page.html", context | {"form": form})
