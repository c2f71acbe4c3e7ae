"""The first thing that a request meets."""

from collections.abc import Callable

from django.conf import settings
from django.db import Error, connection
from django.http import HttpRequest, HttpResponse, HttpResponseBase

from neglectweb.running.environment import is_loopback
from neglectweb.running.errors import bare_page

PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP", "Via")


def _health() -> HttpResponse:
    try:
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM django_migrations LIMIT 1")
        text, status = "ok\n", 200
    except Error:
        text, status = "the database cannot be reached\n", 503
    return HttpResponse(text, "text/plain", status, headers={"Cache-Control": "no-store"})


def _is_from_afar(request: HttpRequest) -> bool:
    peer = request.META.get("REMOTE_ADDR", "")
    return not is_loopback(peer) or any(name in request.headers for name in PROXY_HEADERS)


class GateMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        # Health checks come by plain HTTP and under any host name, so they skip both checks.
        if request.path == "/healthz":
            return _health()
        # At the start, nothing shows that a proxy will be put in front of a loopback port.
        if not settings.SITE_URL and _is_from_afar(request):
            text = (
                "To serve others, the administrator must set NEGLECTWEB_URL to the site's HTTPS "
                "address, and NEGLECTWEB_SECRET_KEY."
            )
            return bare_page(403, "This site is set up for its own machine only", text)
        return self.get_response(request)
