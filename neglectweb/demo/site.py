"""Filling an empty site with simulated patients."""

import secrets
import uuid
from collections import defaultdict
from datetime import datetime, timedelta
from functools import cache
from typing import Any

import numpy as np
from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.utils import timezone

from neglectweb.accounts.models import Role, User
from neglectweb.assessments.models import Revision, Session, Step, Test
from neglectweb.assessments.writes import Entry, content
from neglectweb.audit.trail import COMMAND_LINE, Action, entry
from neglectweb.common.models import SiteSettings
from neglectweb.demo.stories import STORIES, Day, Story, responses
from neglectweb.patients.models import Patient, Stay, Ward
from neglectweb.printing.forms import Form
from neglectweb.sheets.generated import sheet_for

GIVEN_NAMES = (
    "Rosa",
    "Walter",
    "Rita",
    "Ian",
    "Uma",
    "Noor",
    "Dev",
    "Peter",
    "Wen",
    "Mary",
    "Rhys",
)
FORMER = tuple(story for story in STORIES if len(story.days) == 5)
PER_HOSPITAL = 2000  # patients for each pair of wards
MOST_CURRENT = 96  # of them; the others have been discharged, one a day
VARIANTS = 6  # a large site reuses this many scored tests for each day of a story
BATCH = 200


def prepare() -> tuple[str, str]:
    """Make the demonstration site ready, and give its login a new password."""
    password = secrets.token_urlsafe(12)
    with transaction.atomic():
        if not Patient.objects.exists():
            fill(3 * len(STORIES))
            SiteSettings(hospital="Demonstration: simulated patients").save()
        usual = {"name": "Demo clinician", "role": Role.ADMINISTRATOR, "may_export": True}
        user, _ = User.objects.update_or_create(
            username="demo", defaults=usual | {"is_active": True}
        )
        user.set_password(password)
        user.save()
        user.wards.set(Ward.objects.all())
    return user.username, password


@transaction.atomic
def fill(count: int) -> None:
    if Patient.objects.exists():
        raise ValidationError(
            "This site has patients already. Simulated ones go in an empty site only."
        )
    current = min(max(len(STORIES), count // 3), MOST_CURRENT)
    test_content = cache(_test_content)
    wards = cache(_wards)
    for first in range(0, count, BATCH):
        rows: dict[type[models.Model], list[Any]] = defaultdict(list)
        for number in range(first, min(first + BATCH, count)):
            hospital, place = divmod(number, PER_HOSPITAL)
            gone = max(0, place - current + 1)
            story = FORMER[place % len(FORMER)] if gone else STORIES[place % len(STORIES)]
            for row in _record(number, story, gone, wards(hospital), test_content):
                rows[type(row)].append(row)
        for model, made in rows.items():
            model._default_manager.bulk_create(made)


def _wards(hospital: int) -> tuple[Ward, ...]:
    names = (
        f"{name} {hospital + 1}".removesuffix(" 1")
        for name in ("Acute stroke unit", "Rehabilitation")
    )
    return tuple(Ward.objects.get_or_create(name=name)[0] for name in names)


def _test_content(day: Day, kind: str, variant: int) -> dict[str, Any]:
    if day.not_testable:
        return content(Entry("cancellation", not_testable=day.not_testable))
    sheet = sheet_for(Form(kind, 1))
    rng = np.random.default_rng([variant, day.number, round(100 * (1 + day.neglect))])
    return content(Entry(sheet.task, responses(sheet.layout, day, rng), sheet=sheet))


def _record(
    number: int, story: Story, days_gone: int, wards: tuple[Ward, ...], test_content: Any
) -> list[models.Model]:
    morning = timezone.localtime().replace(hour=10, minute=0, second=0, microsecond=0)

    def on(day: int) -> datetime:
        return morning + timedelta(days=day - story.length - days_gone)

    patient = Patient(
        record_number=f"SIM-{number + 1:05}",
        family_name=story.name,
        given_name=GIVEN_NAMES[number % len(GIVEN_NAMES)],
        birth_date=morning.date() - timedelta(days=20_000 + number * 3571 % 12_000),
        onset_date=on(-1).date(),
        lesion_side=story.lesion,
        simulated=True,
    )
    patient.set_keys()
    rows: list[models.Model] = [patient]
    times = [on(0), *([on(story.transfer)] if story.transfer else [])]
    ends = [*times[1:], on(story.length) if days_gone else None]
    for ward, start, end in zip(wards, times, ends, strict=False):
        rows.append(Stay(patient=patient, ward=ward, start=start, end=end))
    for day in story.days:
        time = on(day.number) + timedelta(minutes=30 + 15 * (number % 20))
        alertness = "drowsy" if day.not_testable else "alert" if day.attention > 0.8 else "tired"
        session = Session(patient=patient, time=time, examiner="Simulated", alertness=alertness)
        rows.append(session)
        sheet = "shapes" if story.transfer and day.number > story.transfer else "letters"
        for kind in (sheet,) if day.not_testable else (sheet, "bisection"):
            fields = test_content(day, kind, number // len(STORIES) % VARIANTS)
            revision = Revision(
                number=1, step=Step.ENTERED, session=session, created=time, **fields
            )
            revision.test = test = Test(id=uuid.uuid4(), session=session, current_id=revision.id)
            audit = entry(COMMAND_LINE, Action.CHANGE, "Simulated a test", patient.id, test.id)
            rows += [test, revision, audit]
    return rows
