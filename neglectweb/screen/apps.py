from typing import Any

from django.apps import AppConfig
from django.contrib import messages
from django.contrib.auth.signals import user_logged_in
from django.http import HttpRequest
from django.utils.html import format_html


def offer_unsaved_tests(request: HttpRequest, user: Any, **_: Any) -> None:
    for run in user.runs.filter(closed=None).select_related("sheet"):
        link = format_html('<a href="{}">{}</a>', run.get_absolute_url(), run)
        text = format_html("You have a test that is not yet saved: {}.", link)
        messages.warning(request, text, fail_silently=True)


class ScreenConfig(AppConfig):
    name = "neglectweb.screen"

    def ready(self) -> None:
        user_logged_in.connect(offer_unsaved_tests)
