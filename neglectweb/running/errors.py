"""The pages for requests that fail."""

import re
import sys
from typing import Any

from django.core.exceptions import RequestDataTooBig, TooManyFieldsSent, TooManyFilesSent
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.cache import add_never_cache_headers

from neglectweb.running.logs import causes

SECRET_FIELD = re.compile(r"password|secret|^pin$")


def bare_page(status: int, title: str, text: str, **context: Any) -> HttpResponse:
    """A page that needs neither the database nor a sign-in."""
    page = render_to_string("errors/bare.html", {"title": title, "text": text} | context)
    response = HttpResponse(page, status=status)
    add_never_cache_headers(response)
    return response


def _page(request: HttpRequest, status: int, title: str, text: str) -> HttpResponse:
    return render(request, "errors/page.html", {"title": title, "text": text}, status=status)


def _is_from_the_database(error: BaseException | None) -> bool:
    return any(isinstance(cause, OperationalError | InterfaceError) for cause in causes(error))


def _unavailable(request: HttpRequest) -> HttpResponse:
    """Hands back what was sent, with its own CSRF token and one-use key, to be sent again."""
    fields = [(name, value) for name, values in request.POST.lists() for value in values]
    secret = any(SECRET_FIELD.search(name) for name, _ in fields)
    response = bare_page(
        503,
        "The records cannot be reached just now",
        "The database is down or full. If this lasts, tell your administrator.",
        unavailable=True,
        secret=secret,
        sent=request.method == "POST" and not secret,
        fields=[] if secret or request.FILES else fields,
    )
    response["Retry-After"] = "30"
    return response


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if _is_from_the_database(exception):  # how Django reports a sign-in that it could not store
        return _unavailable(request)
    if isinstance(exception, RequestDataTooBig | TooManyFieldsSent | TooManyFilesSent):
        return bare_page(400, "That was too much to send at once", "Go back and send it in parts.")
    text = "Check that you are using the site's usual address, then go back and try again."
    return bare_page(400, "The request was not understood", text)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = f"{exception} An administrator can change what you may do."
    return _page(request, 403, "You may not do this", text)


def out_of_date(request: HttpRequest, reason: str = "") -> HttpResponse:
    text = (
        "Nothing was saved. The form was opened before your latest sign-in, or this browser "
        "blocks cookies. Go back, reload the page and send it again."
    )
    return bare_page(403, "The form was out of date", text)


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    text = "The address is wrong, or it belongs to a patient who has not been on one of your wards."
    return _page(request, 404, "Page not found", text)


def failed(request: HttpRequest) -> HttpResponse:
    if _is_from_the_database(sys.exception()):
        return _unavailable(request)
    text = (
        "The fault is in the site, and it has been logged. If you were saving something, check "
        "whether it is in the record. If this happens again, tell your administrator."
    )
    return bare_page(500, "Something went wrong", text)
