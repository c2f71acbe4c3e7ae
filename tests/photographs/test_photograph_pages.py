import io
import os
import signal
from datetime import timedelta

import pytest
from django.core.exceptions import ValidationError
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils import timezone
from PIL import Image

from neglectweb import pictures
from neglectweb.assessments.models import Test
from neglectweb.common.models import StoredFile
from neglectweb.photographs import apart
from neglectweb.photographs.models import Page, Photograph
from neglectweb.printing.forms import Form
from neglectweb.sheets.models import Sheet, encode_layout
from neglectweb.transfer.uploads import ORIGINAL
from tests import clinic
from tests.scans.pictured import blank_sheet, left_neglect, line_page, marked, scanned


@pytest.fixture
def upload(patient):
    return reverse("photographs:upload", args=[patient.id])


def send(client, address, *files):
    named = [SimpleUploadedFile(f"file{i}", data) for i, data in enumerate(files, 1)]
    return client.post(address, {"pictures": named}, follow=True)


def confirm(client, response, **changes):
    """Press Save on the entry page, as it stands or with some fields changed."""
    fields = {f.name: f.value() for f in response.context["form"] if f.value() is not None}
    return client.post(response.wsgi_request.get_full_path(), fields | changes)


def test_a_units_sheet_is_asked_for_and_nothing_is_a_result_until_it_is_confirmed(
    signed_in, clinician, patient, upload
):
    blank = blank_sheet("dense", 1)
    png = StoredFile.objects.create(data=pictures.encode(blank.picture, "PNG"))
    sheet = Sheet.objects.create(
        name="Stars", task="cancellation", picture=png, layout_json=encode_layout(blank.layout)
    )
    earlier = clinic.make_test(clinician, patient)
    photo, exif = io.BytesIO(), Image.Exif()
    exif[0x010F] = "Cameraworks"
    Image.fromarray(marked(blank, "ring")).save(photo, "JPEG", exif=exif)

    asked = send(signed_in, f"{upload}?session={earlier.session_id}", photo.getvalue())
    assert "Which sheet is this?" in asked.text
    page = signed_in.post(asked.wsgi_request.get_full_path(), {"sheet": sheet.id}, follow=True)
    straightened = signed_in.get(page.context["proposal"].picture_url).content
    assert Image.open(io.BytesIO(straightened)).size == (1800, 1273)
    assert Test.objects.get() == earlier

    saved, again = confirm(signed_in, page), confirm(signed_in, page)
    test = Test.objects.exclude(pk=earlier.pk).get()
    assert saved.url == again.url == test.get_absolute_url()
    assert (test.session, test.current.sheet) == (earlier.session, sheet)
    assert test.current.responses.hit == tuple(left_neglect(blank))
    address = reverse("photographs:kept", args=[test.id])
    assert address in signed_in.get(saved.url).text
    kept = signed_in.get(address).content
    assert Image.open(io.BytesIO(kept)).size == (2376, 1680)
    assert b"Cameraworks" not in kept
    assert not Page.objects.exists()


def test_bisection_pages_come_singly_or_as_a_pdf_and_other_forms_are_left_out(signed_in, upload):
    second, empty = (
        scanned(line_page(2, 52)),
        pictures.encode(Image.new("L", (99, 70), 255), "JPEG"),
    )
    stranger = scanned(line_page(3, 9, form=Form("bisection", 8)))
    pages = send(signed_in, upload, pictures.bind([second, empty, stranger]))
    assert "Not read: page 3 of file1. It belongs to form B8" in pages.text
    assert "page 2 of" not in pages.text
    pages = send(signed_in, pages.wsgi_request.path, scanned(line_page(1, 33)), second)
    assert "2 of 32 pages" in pages.text

    page = signed_in.get(pages.wsgi_request.path.removesuffix("pages/"))
    assert "Repeated page: 2." in page.text
    assert confirm(signed_in, page).status_code == 200  # the missing lines are not settled
    confirm(signed_in, page, **{f"line_{n}": "s" for n in range(3, 33)})
    revision = Test.objects.get().current
    left, mark = revision.responses.left, revision.responses.mark
    assert [mark[0] - left[0], mark[1] - left[1]] == pytest.approx([33, 52], abs=0.5)
    assert set(mark[2:]) == {None}
    assert len(list(pictures.open_pages(bytes(revision.source.data), 99))) == 3


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ((), "Take a photograph, or choose a file"),
        ((b"x,y,hit",), "not a JPEG"),
        (
            (pictures.encode(Image.new("L", (99, 70)), "PNG"),) * 2,
            "one cancellation sheet at a time",
        ),
        ((pictures.bind([pictures.encode(Image.new("L", (9, 7), 255), "JPEG")]),), "is empty"),
    ],
)
def test_a_refusal_stores_nothing_and_offers_manual_entry(signed_in, patient, upload, files, words):
    page = send(signed_in, upload, *files)
    assert words in page.text
    assert reverse("bedside:choose", args=[patient.id]) in page.text
    assert not Photograph.objects.exists()


def test_a_waiting_picture_is_its_senders_alone_and_expires(signed_in, clinician, ward, upload):
    tiny = pictures.encode(Image.new("L", (99, 70)), "PNG")
    address = send(signed_in, upload, tiny).context["picture_url"]
    assert signed_in.get(address).status_code == 200
    signed_in.force_login(clinic.make_user("colleague", ward))
    assert signed_in.get(address).status_code == 404

    signed_in.force_login(clinician)
    Photograph.objects.update(created=timezone.now() - timedelta(hours=13))
    assert signed_in.get(address).status_code == 404
    send(signed_in, upload, tiny)
    assert Page.objects.count() == 1
    Photograph.objects.update(created=timezone.now() - timedelta(hours=13))
    signed_in.logout()
    assert not Page.objects.exists()


def test_an_imported_file_is_not_shown_as_a_photograph(signed_in, clinician, patient):
    file = StoredFile(name="ward.csv", media_type=ORIGINAL, data=b"other patients")
    test = clinic.make_test(clinician, patient, source=file)
    assert signed_in.get(reverse("photographs:kept", args=[test.id])).status_code == 404


def test_a_reading_that_stalls_is_ended_and_the_next_one_works(monkeypatch):
    monkeypatch.setattr(apart, "MOST_SECONDS", 1)
    with pytest.raises(ValidationError, match="took too long"):
        apart.apart(signal.pause)
    monkeypatch.undo()
    assert apart.apart(os.getpid) != os.getpid()
