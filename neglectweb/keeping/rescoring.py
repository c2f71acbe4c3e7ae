"""Scoring stored responses again, after the scorer or the significance level has changed."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, cast
from uuid import UUID

import msgspec
from django.core.exceptions import ValidationError
from django.db import transaction
from django.db.models import QuerySet

import scoring
from neglectweb.assessments.models import Revision, Status, Step, Test
from neglectweb.assessments.writes import Entry, add_revision, content
from neglectweb.common.models import SiteSettings
from neglectweb.patients.models import Patient
from neglectweb.responses import Medium

BATCH = 200
SCORES = ("result_json", "scorer_version", "verdict", "severity", "severity_low", "severity_high")


@dataclass(frozen=True)
class Outcome:
    test: Test
    revised: bool = False
    moved: str = ""  # how the verdict of a test that counts has changed
    refusal: str = ""  # why the scorer no longer takes these responses


def scored_tests() -> QuerySet[Test]:
    """Struck-out tests too, so that one which is reinstated has no stale result."""
    return Test.objects.exclude(current__responses_json="").select_related("session", "current")


def rescore_all(dry_run: bool = False) -> Iterator[Outcome]:
    """Each test has a transaction of its own: the site stays in use, and a stop loses nothing."""
    last = UUID(int=0)
    while tests := list(scored_tests().filter(pk__gt=last).order_by("pk")[:BATCH]):
        last = tests[-1].pk
        yield from (_rescore(test, dry_run) for test in tests)


def _rescore(test: Test, dry_run: bool) -> Outcome:
    old = test.current
    try:
        fields = content(Entry(old.task, old.responses, medium=cast(Medium, old.medium)))
    except ValidationError as refusal:
        return Outcome(test, refusal=refusal.messages[0])
    scores = {name: fields[name] for name in SCORES}
    results = map(msgspec.json.decode, (old.result_json, scores["result_json"]))
    if old.scorer_version == scoring.VERSION and _alike(*results):
        return Outcome(test)
    if not dry_run and not _add(test, scores):
        latest = scored_tests().filter(pk=test.pk).first()
        return _rescore(latest, dry_run) if latest else Outcome(test)
    return Outcome(test, revised=True, moved=_movement(old, Revision(task=old.task, **scores)))


@transaction.atomic
def _add(test: Test, scores: dict[str, Any]) -> bool:
    """False if the test was corrected, moved or erased while it was being scored."""
    list(Patient.objects.select_for_update().filter(pk=test.session.patient_id))
    as_read = {"current": test.current_id, "session__patient": test.session.patient_id}
    if not Test.objects.filter(pk=test.pk, **as_read).exists():
        return False
    reason = f"Scorer version {scoring.VERSION}, at the {SiteSettings.load().alpha:.0%} level."
    if test.current.status == Status.STRUCK_OUT:
        reason += " Still struck out."
    add_revision(None, test, Step.RESCORED, reason, **scores)
    return True


def _alike(old: Any, new: Any) -> bool:
    """Another processor rounds the last digits otherwise, which is no reason for a revision."""
    if isinstance(old, dict) and isinstance(new, dict):
        return old.keys() == new.keys() and all(_alike(old[key], new[key]) for key in old)
    if isinstance(old, list) and isinstance(new, list):
        return len(old) == len(new) and all(map(_alike, old, new))
    if isinstance(old, float) and isinstance(new, float):
        return math.isclose(old, new, rel_tol=1e-6, abs_tol=1e-12)
    return old == new


def _movement(old: Revision, new: Revision) -> str:
    """By the headline, which also tells of severity and of neglect within objects."""
    if old.status == Status.STRUCK_OUT:
        return ""
    try:
        before, after = old.finding.headline, new.finding.headline
    except msgspec.ValidationError:  # an earlier scorer's result, in a shape that has since changed
        before = after = ""
    if before == after:
        before, after = (r.verdict.replace("_", " ").capitalize() for r in (old, new))
    return "" if before == after else f"{before} -> {after}"
