"""While a patient holds the device, its sign-in reaches that one test and nothing else."""

import uuid
from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.template.loader import render_to_string
from django.urls import Resolver404, resolve
from django.utils.cache import add_never_cache_headers

from neglectweb.accounts.sessions import HANDED_OVER

TOKEN = "screen_lock_token"
LOCKED = 423


def lock(request: HttpRequest, run_id: uuid.UUID) -> None:
    request.session[HANDED_OVER] = str(run_id)
    request.session[TOKEN] = uuid.uuid4().hex  # tells the browser's other tabs that this is new
    # Under the old key, a request still running in another tab could write the lock away again.
    request.session.cycle_key()


def unlock(request: HttpRequest) -> None:
    request.session.pop(HANDED_OVER, None)
    request.session.pop(TOKEN, None)


def is_locked(request: HttpRequest) -> bool:
    return HANDED_OVER in request.session and request.user.is_authenticated


def _is_open_to_the_patient(request: HttpRequest) -> bool:
    try:
        match = resolve(request.path_info)
    except Resolver404:
        return False
    return (
        (
            match.namespace == "screen"
            and str(match.kwargs.get("run_id")) == request.session[HANDED_OVER]
        )
        or match.view_name == "screen:worker"
        or (match.view_name == "account_logout" and request.method == "POST")
    )


class LockMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if not is_locked(request) or _is_open_to_the_patient(request):
            return self.get_response(request)
        page = render_to_string(
            "screen/locked.html", {"run_id": request.session[HANDED_OVER]}, request
        )
        response = HttpResponse(page, status=LOCKED)
        add_never_cache_headers(response)
        return response
