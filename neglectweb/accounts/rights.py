"""What each role may do. Which patients they may do it to is in `patients.access`."""

from collections.abc import Callable
from enum import Enum
from typing import Any, TypeVar

from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.views import redirect_to_login
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponseBase
from django.utils.cache import add_never_cache_headers

from neglectweb.accounts.models import Role, User

View = TypeVar("View", bound=Callable[..., Any])


class Right(Enum):
    PUBLIC = "anyone, signed in or not"
    READ = "all staff"
    WRITE = "clinicians and administrators"
    EXPORT = "staff who have been allowed to export"
    ADMINISTER = "administrators"


class Request(HttpRequest):
    """A request that has passed the check of rights, so its user is signed in."""

    user: User


def may(user: User | AnonymousUser, right: Right) -> bool:
    if right is Right.PUBLIC:
        return True
    if not isinstance(user, User) or not user.is_active:
        return False
    return {
        Right.READ: True,
        Right.WRITE: user.role != Role.READER,
        Right.EXPORT: user.may_export,
        Right.ADMINISTER: user.role == Role.ADMINISTRATOR,
    }[right]


def require(user: User | AnonymousUser, right: Right) -> None:
    if not may(user, right):
        raise PermissionDenied(f"This is for {right.value}.")


def needs(right: Right) -> Callable[[View], View]:
    """Give a view its rule. A view without one is open to nobody."""

    def mark(view: View) -> View:
        view.right = right  # type: ignore[attr-defined]
        return view

    return mark


class RightsMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponseBase]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponseBase:
        request.may = {  # type: ignore[attr-defined]
            right.name.lower(): lambda right=right: may(request.user, right) for right in Right
        }
        response = self.get_response(request)
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    def process_view(self, request: HttpRequest, view: Any, *_: Any) -> HttpResponseBase | None:
        right = getattr(view, "right", None)
        if right is None:
            raise PermissionDenied("This page has no access rule.")
        if right is not Right.PUBLIC and not request.user.is_authenticated:
            return redirect_to_login(request.get_full_path())
        require(request.user, right)
        return None
