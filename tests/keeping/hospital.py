"""A site with awkward values in every table that it uses."""

import io
from datetime import date

from allauth.mfa.models import Authenticator
from allauth.socialaccount.models import SocialAccount
from django.apps import apps
from django.core.management import call_command
from django.test import Client

from neglectweb.assessments.models import Session
from neglectweb.assessments.revisions import strike_out
from neglectweb.common.models import SiteSettings, StoredFile
from neglectweb.patients.identity import merge
from neglectweb.patients.models import Patient
from neglectweb.photographs.models import Page, Photograph
from neglectweb.printing.forms import Form
from neglectweb.screen.models import Run
from neglectweb.sheets.generated import sheet_for
from neglectweb.sheets.models import Sheet
from neglectweb.transfer import uploads
from neglectweb.transfer.models import PseudonymKey
from neglectweb.trends.models import Comment
from tests import clinic

EVERY_BYTE = bytes(range(256)) * 40
AWKWARD = 'Zoë 李 🙂 "quoted" \\N \\. tab\there\r\nnext line\u2028'


def run(*arguments):
    output = io.StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()


def fill():
    user = clinic.make_user("carla", clinic.make_ward(), may_export=True)
    SiteSettings(hospital="St Brigid’s").save()
    PseudonymKey.load()
    Authenticator.objects.create(user=user, type="totp", data={"secret": "JBSWY3DPEHPK3PXP"})
    SocialAccount.objects.create(user=user, provider="hospital", uid="7", extra_data={"n": [1.5]})
    Sheet.objects.filter(code=Form("gaps", 1).code).update(retired=True)
    patient = clinic.make_patient(user, record_number="007", birth_date=date(1901, 1, 1))
    fill_record(user, patient, AWKWARD)
    for _ in range(4):
        clinic.make_patient(user)
    return user, patient


def fill_record(user, patient, words):
    """Put `words` in every place of the patient's record that takes any."""
    duplicate = clinic.make_patient(user, family_name=patient.family_name, birth_date=None)
    merge(user, patient.id, duplicate.id, words)
    picture = StoredFile(name=words, media_type="image/jpeg", data=words.encode() + EVERY_BYTE)
    session = Session(time=clinic.days_ago(2).replace(microsecond=1), note=words)
    sheet = sheet_for(Form("letters", 1))
    test = clinic.make_test(user, patient, session=session, source=picture, sheet=sheet)
    strike_out(user, test.id, words, 1)
    clinic.make_test(user, patient, clinic.bisection(), session=session)
    clinic.make_test(user, patient, not_testable=words)
    Comment.objects.create(patient=patient, author=user, text=words)
    Run.objects.create(
        user=user, patient=patient, sheet=sheet, marks_visible=True, conditions={"note": words}
    )
    photograph = Photograph.objects.create(user=user, patient=patient)
    Page.objects.create(photograph=photograph, picture=words.encode())
    uploads.keep(user, [(words, words.encode())], patient)


def every_row():
    """All that the database holds, by model."""
    return {
        model._meta.label_lower: [
            tuple(bytes(value) if isinstance(value, memoryview) else value for value in row)
            for row in model._base_manager.order_by("pk").values_list()
        ]
        for model in apps.get_models(include_auto_created=True)
    }


def prepare_for_writers():
    """Run in a site's own process. Prints a sign-in's cookie, and each patient's entry page."""
    call_command("migrate", verbosity=0)
    client = Client()
    client.force_login(fill()[0])
    print(client.cookies["sessionid"].value)
    sheet = sheet_for(Form("letters", 1))
    for patient in Patient.objects.filter(merged_into=None):
        print(f"/patients/{patient.id}/enter/{sheet.id}/")
