"""A session as a FHIR R4 Bundle, under our own code system."""

from datetime import datetime
from typing import Any
from uuid import UUID, uuid5

from django.utils import timezone

from neglectweb.assessments.models import Session, Status, Test
from neglectweb.patients.models import Patient
from neglectweb.transfer.measures import MEASURES

SYSTEM = "urn:uuid:6f1c0d52-8a3e-4b0f-9c57-2e64d1b7a9f3"  # names this code system on every site
UCUM_BY_ENDING = {"_mm": "mm", "_mm2": "mm2", "_s": "s"}

Json = dict[str, Any]


def bundle(session: Session) -> Json:
    patient = session.patient
    tests = list(session.tests.select_related("current").order_by("current__created"))
    common = {"subject": _reference(patient.id), "effectiveDateTime": _instant(session.time)}
    observations = [_observation(test) | common for test in tests]
    counted = [test.current for test in tests if test.current.status != Status.STRUCK_OUT]
    amended = any(test.current.number > 1 for test in tests)
    conditions = [f"{label.capitalize()}: {value}." for label, value in session.conditions]
    report = {
        "resourceType": "DiagnosticReport",
        "id": str(session.id),
        "status": "entered-in-error" if not counted else "amended" if amended else "final",
        "code": _concept("session", "Assessment of spatial neglect"),
        **common,
        "performer": [{"display": session.examiner}] if session.examiner else None,
        "result": [_reference(test.id) for test in tests],
        "conclusion": "\n".join([*(f"{r.label}: {r.finding}" for r in counted), *conditions]),
    }
    resources = [report, _patient(patient), *observations]
    return {
        "resourceType": "Bundle",
        "id": str(uuid5(session.id, "bundle")),
        "type": "collection",
        "timestamp": _instant(timezone.now()),
        "entry": [{"fullUrl": f"urn:uuid:{r['id']}", "resource": _filled(r)} for r in resources],
    }


def _patient(patient: Patient) -> Json:
    name = _filled({"family": patient.family_name, "given": patient.given_name.split()})
    return {
        "resourceType": "Patient",
        "id": str(patient.id),
        "identifier": [{"type": {"text": "Record number"}, "value": patient.record_number}],
        "name": [name] if name else None,
        "birthDate": patient.birth_date and patient.birth_date.isoformat(),
    }


def _observation(test: Test) -> Json:
    revision = test.current
    observation = {
        "resourceType": "Observation",
        "id": str(test.id),
        "code": _concept(revision.task, revision.get_task_display()),
        "issued": _instant(revision.created),
    }
    if revision.status == Status.STRUCK_OUT:
        return observation | {"status": "entered-in-error"}
    if revision.result is None:
        reason = {"text": f"Not testable: {revision.not_testable}"}
        return observation | {"status": "cancelled", "dataAbsentReason": reason}
    values = ((measure, measure.of(revision.result)) for measure in MEASURES)
    return observation | {
        "status": "final" if revision.number == 1 else "amended",
        "valueCodeableConcept": _concept(revision.verdict, revision.finding.headline),
        "note": [{"text": str(revision.finding)}],
        "method": {"text": f"{revision.label} ({revision.get_medium_display().lower()})"},
        "component": [
            {"code": _concept(measure.name, measure.meaning), **_value(measure.name, value)}
            for measure, value in values
            if value is not None and value != ""
        ],
    }


def _value(name: str, value: float | str) -> Json:
    if isinstance(value, str):
        return {"valueString": value}
    if isinstance(value, int):
        return {"valueInteger": value}
    stem = name.removesuffix("_low").removesuffix("_high")
    unit = UCUM_BY_ENDING.get(stem[stem.rfind("_") :])
    coded = {"unit": unit, "system": "http://unitsofmeasure.org", "code": unit} if unit else {}
    return {"valueQuantity": {"value": value, **coded}}


def _concept(code: str, text: str) -> Json:
    return {"coding": [{"system": SYSTEM, "code": code}], "text": text}


def _reference(id_: UUID) -> Json:
    return {"reference": f"urn:uuid:{id_}"}


def _instant(time: datetime) -> str:
    return timezone.localtime(time).isoformat(timespec="seconds")


def _filled(resource: Json) -> Json:
    """FHIR allows no null, empty text or empty list."""
    return {name: value for name, value in resource.items() if value}
