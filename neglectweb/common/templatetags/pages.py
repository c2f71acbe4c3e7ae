"""Tags and filters that every template has."""

import re
from collections.abc import Iterable
from datetime import date, datetime
from html import escape

from django import template
from django.utils import timezone
from django.utils.safestring import SafeString

from neglectweb.common.drafts import draft_key
from neglectweb.common.models import SiteSettings

register = template.Library()
register.filter(draft_key)


@register.filter
def day(value: date | datetime | None) -> str:
    """6 August 2026"""
    if isinstance(value, datetime):
        value = timezone.localdate(value)
    return f"{value.day} {value:%B %Y}" if value else ""


@register.filter
def moment(value: datetime | None) -> str:
    """6 August 2026, 14:05"""
    return f"{day(value)}, {timezone.localtime(value):%H:%M}" if value else ""


@register.filter
def unbroken(words: str) -> str:
    """Keeps "p < 0.001" and "30 mm" each on one line."""
    return re.sub(r"\bp [<=] |\d mm\b", lambda found: found[0].replace(" ", "\xa0"), words)


@register.simple_tag
def hospital() -> str:
    return SiteSettings.load().hospital


@register.simple_tag
def table(columns: Iterable[str], rows: Iterable[Iterable[object]]) -> SafeString:
    """A plain table. A template's loops would take 100 ms over 2,000 targets."""

    def row(tag: str, cells: Iterable[object]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(str(cell))}</{tag}>" for cell in cells) + "</tr>"

    body = "".join(row("td", cells) for cells in rows)
    return SafeString(f"<table><thead>{row('th', columns)}</thead><tbody>{body}</tbody></table>")
