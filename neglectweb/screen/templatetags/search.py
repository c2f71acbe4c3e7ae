from typing import Any

from django import template

from neglectweb.charts.search import charts
from neglectweb.findings.search import statistics, summary
from neglectweb.responses import HitResponses
from scoring import Search

register = template.Library()


@register.simple_tag
def search_section(responses: HitResponses, search: Search) -> dict[str, Any]:
    return {"summary": summary(search), "charts": charts(responses), "measures": statistics(search)}
