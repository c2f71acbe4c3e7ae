import io

import numpy as np
import pypdfium2
import pytest
from django.core.management import call_command
from django.urls import reverse
from PIL import Image

from neglectweb.accounts.models import Role
from neglectweb.audit.models import Entry
from neglectweb.printing.forms import Form
from neglectweb.sheets.generated import add_ready_made, sheet_for
from neglectweb.sheets.models import Sheet
from tests import clinic

pytestmark = pytest.mark.django_db


def ready(name):
    return Sheet.objects.get(name__startswith=name, listed=True)


def first_page(response):
    """The page's size in mm, and its words."""
    with pypdfium2.PdfDocument(response.content) as document:
        size = np.round(np.array(document[0].get_size()) / 72 * 25.4, 1).tolist()
        return size, document[0].get_textpage().get_text_bounded()


def test_a_new_site_has_sheets_ready():
    names = [sheet.name.split()[0] for sheet in Sheet.objects.library()]
    assert names == ["Letters", "Shapes", "Gaps", "32", "Three"]
    call_command("makemigrations", "sheets", "--check", "--dry-run", verbosity=0)


@pytest.mark.parametrize(("paper", "size"), [("a4", [297, 210]), ("letter", [279.4, 215.9])])
def test_the_stored_layout_is_that_of_the_paper_that_was_printed(signed_in, paper, size):
    asked = {"kind": "shapes", "paper": paper}
    printed_size, words = first_page(signed_in.post(reverse("sheets:print"), asked, follow=True))
    sheet = Sheet.objects.printed().get()
    layout = sheet.layout
    assert printed_size == size == [layout.width / 10, layout.height / 10]
    assert sheet.code in words
    assert sheet not in Sheet.objects.library()
    assert Entry.objects.filter(subject_id=sheet.id).count() == 1
    assert signed_in.get(reverse("sheets:library")).context["paper"] == paper


def test_a_form_printed_again_on_other_paper_has_that_papers_code(signed_in):
    asked = {"kind": "letters", "seed": "0", "paper": "letter"}
    _, words = first_page(signed_in.post(reverse("sheets:print"), asked, follow=True))
    assert Form("letters", 0, "letter").code in words


@pytest.mark.parametrize("asked", [{}, {"kind": "gaps", "seed": "x"}, {"kind": "gaps", "seed": -1}])
def test_a_form_that_cannot_exist_is_not_printed(signed_in, asked):
    assert signed_in.post(reverse("sheets:print"), asked).status_code == 400


def test_a_code_finds_a_form_that_was_printed_elsewhere(signed_in):
    form = Form("gaps", 777)
    response = signed_in.post(reverse("sheets:library"), {"code": form.code.lower()})
    sheet = Sheet.objects.get(code=form.code)
    assert (response.url, sheet.layout) == (sheet.get_absolute_url(), form.layout)
    assert sheet_for(Form.from_code(form.code)) == sheet

    mistyped = signed_in.post(reverse("sheets:library"), {"code": form.code.replace("777", "771")})
    assert "has a mistake in it" in mistyped.text


def test_forms_of_one_kind_are_equivalent():
    assert ready("Letters").equivalent_to(sheet_for(Form("letters", 9, "letter")))
    assert not ready("Letters").equivalent_to(ready("Shapes"))


def test_the_picture_spans_the_layout_and_may_be_kept_by_the_browser_only(signed_in, client):
    sheet = sheet_for(Form("letters", 1, "letter"))
    response = signed_in.get(reverse("sheets:picture", args=[sheet.id]))
    assert Image.open(io.BytesIO(response.content)).size == (2794, 2159)
    assert response["Cache-Control"] == "private, max-age=31536000, immutable"
    client.logout()
    assert client.get(reverse("sheets:picture", args=[sheet.id])).status_code == 302


def test_the_centred_lines_print_and_say_what_they_cannot_show(signed_in):
    sheet = ready("Three")
    response = signed_in.get(reverse("sheets:pdf", args=[sheet.id]), {"paper": "letter"})
    size, words = first_page(response)
    assert size == [279.4, 215.9]
    assert "Page 1 of 3" in words
    assert "no endpoint weights" in signed_in.get(sheet.get_absolute_url()).text
    assert "no endpoint weights" not in signed_in.get(ready("32").get_absolute_url()).text


def test_a_retired_sheet_stays_retired_until_it_is_brought_back(signed_in):
    sheet = ready("Gaps")
    signed_in.post(reverse("sheets:retire", args=[sheet.id]))
    add_ready_made()
    assert sheet not in Sheet.objects.library()
    assert Sheet.objects.library().count() == 4
    signed_in.post(reverse("sheets:retire", args=[sheet.id]), {"restore": ""})
    assert sheet in Sheet.objects.library()


def test_a_reader_can_look_but_change_nothing(client, ward):
    client.force_login(clinic.make_user("rita", ward, role=Role.READER))
    sheet = ready("Three")
    assert "Add your own" not in client.get(reverse("sheets:library")).text
    assert client.get(sheet.get_absolute_url()).status_code == 200
    for name in ("print", "add_picture", "add_file", "add_grid", "add_lines"):
        assert client.post(reverse(f"sheets:{name}")).status_code == 403
    for name in ("edit", "retire", "check", "alike"):
        assert client.post(reverse(f"sheets:{name}", args=[sheet.id])).status_code == 403
