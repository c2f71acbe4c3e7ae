"""The server's half of static/js/draft.js and post.js, which keep an entry until it is saved."""

from collections.abc import Callable
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.middleware.csrf import get_token
from django.utils.crypto import salted_hmac

OWNER = "Draft-Owner"  # sent by the page: the user for whom it was drawn


def draft_key(user_id: object) -> str:
    """Encrypts this user's drafts on the device. Only their own signed-in pages are given it."""
    return salted_hmac("neglectweb.drafts", str(user_id), algorithm="sha256").hexdigest()


class DraftMiddleware:
    """Comes last, so that only a view's own redirect is reported as a successful Save."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        if OWNER not in request.headers:
            return self.get_response(request)
        if request.headers[OWNER] != str(request.user.pk):  # or it would go under another's name
            return HttpResponse(status=HTTPStatus.UNAUTHORIZED)
        response = self.get_response(request)
        if response.status_code == HTTPStatus.FORBIDDEN:
            response["Draft-Token"] = get_token(request)  # signing in again changes it
        elif "Location" in response and hasattr(request, "reached_view"):
            response.status_code = HTTPStatus.CREATED  # a script cannot read where a 302 leads
        return response

    def process_view(self, request: HttpRequest, *_: object) -> None:
        request.reached_view = True  # type: ignore[attr-defined]
