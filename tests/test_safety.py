"""The controls in docs/safety.md that span several pages, and that page's own references."""

import re

import pytest
from django.urls import reverse

from neglectweb.common.models import SiteSettings
from neglectweb.printing.forms import Form
from neglectweb.responses import BisectionResponses, HitResponses
from neglectweb.sheets.generated import sheet_for
from tests import clinic
from tests.support import ROOT


def main_of(page):
    assert page.status_code == 200
    main = re.search(r"(?s)<main.*</main>", page.text)[0]
    return re.sub(r'name="csrfmiddlewaretoken" value="\w+"', "", main)


def test_the_safety_page_names_tests_that_exist():
    named = re.findall(r"\[(\w+)\]\(\.\./(tests/\S+\.py)\)", (ROOT / "docs/safety.md").read_text())
    assert named
    assert [n for n, file in named if f"def test_{n}(" not in (ROOT / file).read_text()] == []


def test_both_sides_are_named_before_saving(signed_in, patient):
    sheets = [sheet_for(Form(kind, 1)) for kind in ("letters", "bisection")]
    pages = [signed_in.get(reverse("bedside:enter", args=[patient.id, s.id])) for s in sheets]
    rows = "\n".join(f"{x},{x % 3},{int(x > 5)}" for x in range(14))
    typed = {"task": "cancellation", "medium": "paper", "y_runs": "down", "rows": rows}
    pages.append(
        signed_in.post(reverse("assessments:type", args=[patient.id]), typed | {"key": patient.id})
    )
    for page in pages:
        assert re.search(r"(?s)Patient.s left.*Patient.s right", main_of(page))


@pytest.mark.parametrize("responses", [clinic.hits(), clinic.bisection()])
def test_pages_show_the_stored_result(signed_in, clinician, patient, responses, monkeypatch):
    """Words, charts and tables all stay as they were when the level changes, and none rescores."""
    test = clinic.make_test(clinician, patient, responses)
    report = reverse("trends:report", args=[patient.id])
    addresses = (test.get_absolute_url(), patient.get_absolute_url(), report, "/")
    before = [main_of(signed_in.get(address)) for address in addresses]
    SiteSettings(alpha=0.02).save()
    for kind in (HitResponses, BisectionResponses):
        monkeypatch.delattr(kind, "score")
    assert [main_of(signed_in.get(address)) for address in addresses] == before


def test_a_comparison_across_sheets_is_marked(signed_in, clinician, patient):
    for ago, kind in ((5, "letters"), (1, "shapes")):
        sheet = sheet_for(Form(kind, 1))
        x, y = zip(*((item.x, item.y) for item in sheet.layout.items), strict=True)
        responses = HitResponses(x=x, y=y, hit=tuple(n >= 20 for n in range(len(x))))
        clinic.make_test(clinician, patient, responses, ago, sheet=sheet)
    assert "The sheets differ" in main_of(signed_in.get(patient.get_absolute_url()))
