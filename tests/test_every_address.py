"""Every address is tried by every kind of user, on their own ward and another, by GET and POST.

What each may do is written out here, apart from the views' own rules. A new address fails until
it is listed in `WHO_MAY`, and a new parameter until `Hospital.values` gives it a value.
"""

from dataclasses import dataclass
from functools import cache
from types import ModuleType

import pytest
from django.db import transaction
from django.db.models import Q
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver, path, reverse

from neglectweb import urls
from neglectweb.accounts import links
from neglectweb.accounts.rights import Right, needs
from neglectweb.assessments.models import Revision
from neglectweb.audit.models import Entry, Listed
from neglectweb.common.models import StoredFile
from neglectweb.layouts import Item, TargetLayout
from neglectweb.patients.access import visible_patients
from neglectweb.patients.models import Patient
from neglectweb.photographs.models import Photograph
from neglectweb.printing.forms import Form
from neglectweb.responses import HitResponses
from neglectweb.screen.models import Run
from neglectweb.sheets.generated import sheet_for
from neglectweb.sheets.writes import add_sheet
from neglectweb.transfer.models import Upload
from neglectweb.transfer.uploads import ORIGINAL
from tests import clinic

WHO_MAY = {
    "anyone": """
        account_login account_logout mfa_authenticate openid_connect_login openid_connect_callback
        still_here welcome
    """,
    "staff": """
        account change_password mfa_activate_totp remove_second_factor
        patients: search
        assessments: result revision
        photographs: kept
        trends: home board summary patient compare report session
        sheets: library sheet picture thumbnail pdf
    """,
    "writers": """
        patients: add edit take_over stays merge admit transfer discharge
        assessments: type not_testable retype move strike_out reinstate correct_session
        bedside: choose enter correct score
        photographs: upload check which pages picture
        screen: start worker run picture progress finish
        sheets: print add_picture add_file add_grid add_lines retire edit check alike
        transfer: upload check_upload import check_import undo
    """,
    "exporters": "transfer: export export_patient export_test original fhir",
    "administrators": """
        administration: home add_user user reset_password reset_second_factor remove reinstate
        administration: wards add_ward ward settings audit
        keeping: erase
    """,
}
ROLES = {
    "reader": ({"role": "reader"}, {"staff"}),
    "exporter": ({"role": "reader", "may_export": True}, {"staff", "exporters"}),
    "clinician": ({"role": "clinician"}, {"staff", "writers"}),
    "administrator": ({"role": "administrator"}, {"staff", "writers", "administrators"}),
}
IN_A_RECORD = {"patient_id", "session_id", "test_id"}
ON_A_WARD = IN_A_RECORD | {"run_id", "ward_id"}
NAME, NUMBER, NOTE = "Quillfeather", "ZX90417", "Tired after physiotherapy"


def listed():
    for group, text in WHO_MAY.items():
        for line in text.splitlines():
            space, colon, names = line.strip().rpartition(":")
            yield from ((space + colon + name, group) for name in names.split())


def patterns(resolver=None, space=""):
    for item in (resolver or get_resolver()).url_patterns:
        if isinstance(item, URLResolver):
            yield from patterns(item, f"{item.namespace}:" if item.namespace else space)
        else:
            yield f"{space}{item.name}", item


@dataclass
class Visitor:
    label: str
    groups: set
    on_the_ward: bool = False
    user: object = None


class Hospital:
    """One patient with one test, and everyone who might ask for them."""

    def __init__(self):
        self.ward, elsewhere = clinic.make_ward(), clinic.make_ward("Cardiology")
        self.author = clinic.make_user("author", self.ward)
        self.patient = clinic.make_patient(self.author, family_name=NAME, record_number=NUMBER)
        x, y = tuple(range(10, 130, 10)), (10, 20) * 6
        layout = TargetLayout(130, 30, tuple(map(Item, x, y)))
        self.sheet = add_sheet(self.author, "Dots", "cancellation", layout)
        self.lines = sheet_for(Form("bisection", 1))
        responses = HitResponses(x=x, y=y, hit=(True,) * len(x))
        self.test = clinic.make_test(self.author, self.patient, responses, sheet=self.sheet)
        type(self.test.session).objects.update(note=NOTE)
        self.visitors = [Visitor("nobody", set())]
        for role, (fields, groups) in ROLES.items():
            for ward, place in ((self.ward, "here"), (elsewhere, "elsewhere")):
                user = clinic.make_user(f"{role}-{place}", ward, **fields)
                self.visitors.append(Visitor(user.username, groups, ward == self.ward, user))
        gone = clinic.make_user("removed", self.ward, role="administrator", may_export=True)
        self.visitors.append(Visitor("removed", set(), True, gone))
        self.client = Client()
        for visitor in self.visitors:
            self.client.cookies.clear()
            if visitor.user:
                self.client.force_login(visitor.user)
            visitor.cookies = self.client.cookies.output(attrs=[], header="", sep=";")
        type(gone).objects.filter(pk=gone.pk).update(is_active=False)

    def values(self, user, page, names):
        """Unfinished work is the visitor's own, so that only the ward can keep them from it."""
        patient = self.patient

        @cache
        def photographed():
            sheet = self.lines if page == "photographs:pages" else None
            photograph = Photograph.objects.create(user=user, patient=patient, sheet=sheet)
            return photograph.pages.create(picture=b"", found=[] if sheet else None)

        def imported():
            """The file goes back only to whoever brought it."""
            file = StoredFile(name="a.csv", media_type=ORIGINAL, data=NAME.encode())
            test = clinic.make_test(self.author, patient, source=file)
            revision = test.current
            Revision.objects.filter(pk=revision.pk)._raw_delete("default")  # it cannot be updated
            revision.author = user
            revision.save(force_insert=True)
            return test

        def pictured():
            file = StoredFile(media_type="image/jpeg", data=NAME.encode())
            return clinic.make_test(self.author, patient, source=file)

        tests = {"transfer:original": imported, "photographs:kept": pictured}
        make = {
            "patient_id": lambda: patient.id,
            "session_id": lambda: self.test.session_id,
            "test_id": lambda: (tests[page]() if page in tests else self.test).id,
            "number": lambda: 1,
            "sheet_id": lambda: (self.lines if page == "sheets:pdf" else self.sheet).id,
            "ward_id": lambda: self.ward.id,
            "user_id": lambda: self.author.id,
            "key": lambda: links.make(self.author).split("/")[-2],
            "run_id": lambda: (
                Run.objects.create(
                    user=user, patient=patient, sheet=self.sheet, marks_visible=True
                ).id
            ),
            "photograph_id": lambda: photographed().photograph_id,
            "page_id": lambda: photographed().id,
            "upload_id": lambda: (
                Upload.objects.create(
                    user=user, patient=patient if "patient_id" in names else None
                ).id
            ),
        }
        return {name: make[name]() for name in names}

    def visit(self, visitor, method, name, parameters):
        """The response, its content and the patient's new audit entries. All is then undone."""
        with transaction.atomic():
            values = self.values(visitor.user or self.author, name, parameters)
            address = reverse(name, kwargs=values)
            last = Entry.objects.latest("id").id
            self.client.cookies.clear()
            self.client.cookies.load(visitor.cookies)
            sent = {"text": NAME[:5]} if method == "post" else {}  # finds the patient in a search
            response = getattr(self.client, method)(address, sent)
            content = response.getvalue().decode("latin-1") + str(response.headers)
            lists = Listed.objects.filter(patient_id=self.patient.id).values("list_id")
            of_patient = Q(patient_id=self.patient.id) | Q(list_id__in=lists)
            entries = list(Entry.objects.filter(of_patient, id__gt=last, user=visitor.user))
            transaction.set_rollback(True)
        return response, content.lower(), entries

    def faults(self, name, pattern, group):
        parameters = set(pattern.pattern.converters)
        for visitor in self.visitors:
            opened = False
            allowed = group == "anyone" or group in visitor.groups
            shut_out = not visitor.on_the_ward and parameters & ON_A_WARD
            if name == "administration:ward":  # a ward's name and staff are not clinical
                shut_out = False
            for method in ("get", "post"):
                response, content, entries = self.visit(visitor, method, name, parameters)
                status, case = response.status_code, f"{name} by {visitor.label} ({method})"
                to_sign_in = response.get("Location", "").startswith("/sign-in/")
                personal = any(text.lower() in content for text in (NAME, NUMBER, NOTE))
                opened |= status not in (403, 404, 405) and not to_sign_in
                if not allowed and not (status == 403 if visitor.groups else to_sign_in):
                    yield f"{case}: not refused, {status}"
                if allowed and shut_out and status not in (404, 405):
                    yield f"{case}: another ward's record is not hidden, {status}"
                if personal and not (allowed and visitor.groups and visitor.on_the_ward):
                    yield f"{case}: shows the patient"
                personal |= status == 200 and bool(parameters & IN_A_RECORD)
                if personal and not entries:
                    yield f"{case}: no audit entry"
                if personal and "no-store" not in response["Cache-Control"]:
                    yield f"{case}: may be cached"
                in_record = status == 200 and parameters & IN_A_RECORD and "<main" in content
                if in_record and NUMBER.lower() not in content.partition('class="banner"')[2]:
                    yield f"{case}: no banner"
                title = content.partition("<title>")[2].partition("</title>")[0]
                if NAME.lower() in title + str(response.headers).lower():
                    yield f"{case}: names the patient in its title or a header"
            if allowed and not (opened or shut_out or group == "anyone"):
                yield f"{name} by {visitor.label}: refused"


def walk(found, expected):
    hospital = Hospital()
    for name, pattern in found:
        if not hasattr(pattern.callback, "right"):
            yield f"{name}: the view has no rule"
        elif name not in expected:
            yield f"{name}: not listed in WHO_MAY"
        else:
            yield from hospital.faults(name, pattern, expected[name])


@pytest.mark.once
@pytest.mark.django_db
def test_everyone_gets_what_they_may_and_no_more():
    found, expected = list(patterns()), dict(listed())
    faults = list(walk(found, expected))
    assert not faults, "\n".join(faults)
    assert sorted(name for name, _ in found) == sorted(expected)


def no_rule(request):
    return HttpResponse()


@needs(Right.READ)
def unaudited(request, patient_id):
    return HttpResponse("<main>", status=200 if visible_patients(request.user).exists() else 404)


@needs(Right.READ)
def any_ward(request):
    return HttpResponse(Patient.objects.get().family_name)


@pytest.mark.django_db
def test_the_walk_finds_forgotten_safeguards(settings, signed_in):
    careless = [
        path("a/", no_rule, name="no_rule"),
        path("b/", any_ward, name="unlisted"),
        path("c/<uuid:patient_id>/", unaudited, name="unaudited"),
        path("d/", any_ward, name="leak"),
    ]
    site = ModuleType("careless")
    site.urlpatterns = urls.urlpatterns + careless
    settings.ROOT_URLCONF = site
    expected = {"no_rule": "staff", "unaudited": "staff", "leak": "writers"}
    assert set(walk([(pattern.name, pattern) for pattern in careless], expected)) >= {
        "no_rule: the view has no rule",
        "unlisted: not listed in WHO_MAY",
        "unaudited by reader-here (get): no audit entry",
        "unaudited by reader-here (get): no banner",
        "leak by clinician-elsewhere (get): shows the patient",
        "leak by reader-here (post): not refused, 200",
    }
    assert signed_in.get("/a/").status_code == 403
