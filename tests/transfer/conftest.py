import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse


@pytest.fixture
def upload(signed_in):
    """Sends files, for one patient or for many, and gives the address of the next page."""

    def send(files, patient=None, query=""):
        to = (
            reverse("transfer:upload", args=[patient.id]) if patient else reverse("transfer:import")
        )
        sent = [
            SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)
            for name, data in files.items()
        ]
        return signed_in.post(to + query, {"chosen": sent}).url

    return send


@pytest.fixture
def import_files(signed_in, upload, ward):
    """Goes through the pages, and gives the last one that was reached."""

    def send(files, **filing):
        url = upload(files)
        page = signed_in.post(url, {"filing": "", "ward": ward.id, **filing}, follow=True)
        if "Check before importing" not in page.text:
            return page
        return signed_in.post(url, {"import": ""}, follow=True)

    return send
