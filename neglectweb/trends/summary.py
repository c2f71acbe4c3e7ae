"""A ward's figures for a period. They count the stays that began in it."""

import statistics
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from django.db.models import F
from django.utils import timezone

from neglectweb.accounts.models import User
from neglectweb.findings.change import VERDICTS, outcome
from neglectweb.patients.access import visible_patients
from neglectweb.patients.models import Stay, Ward
from neglectweb.trends.series import (
    JUDGED,
    NEGLECT,
    SITTING,
    WITHIN_OBJECTS,
    Point,
    compared,
    points,
    revisions,
    series,
)


@dataclass(frozen=True)
class Summary:
    admitted: int
    screened: int  # did a test during the stay
    not_testable: int  # were tried, but never did one
    days_to_first_test: float | None  # the median
    judged: int  # had a verdict at their first sitting with one
    with_neglect: int
    left_with_neglect: int  # of those with neglect, how many have left the ward
    changes: Counter[str]  # their first against their last test, by verdict

    def change_rows(self) -> list[tuple[str, int]]:
        names = {verdict: name for verdict, (name, _) in VERDICTS.items()}
        names["not_comparable"] = "Not retested, or not comparable"
        return [(name, self.changes[verdict]) for verdict, name in names.items()]


def summarise(user: User, ward: Ward, first: date, last: date) -> Summary:
    start, end = (
        timezone.make_aware(datetime.combine(day, time.min)) for day in (first, last + timedelta(1))
    )
    began = Stay.objects.filter(ward=ward, start__gte=start, start__lt=end)
    tests = defaultdict(list)
    stays = list(began.exclude(end=F("start")))  # a merge may leave a stay of no length
    # Listed first: from a subquery PostgreSQL expects far more patients, and reads every test.
    patients = list(visible_patients(user).filter(pk__in=[s.patient_id for s in stays]).only("id"))
    for point in points(patients):
        tests[point.patient_id].append(point)
    waits, not_testable, judged, with_neglect = [], 0, 0, 0
    pairs: list[tuple[Point, Point] | None] = []
    for stay in stays:
        during = [p for p in tests[stay.patient_id] if stay.covers(p.time)]
        done = [point for point in during if point.verdict]
        if not done:
            not_testable += bool(during)
            continue
        waits.append((done[0].time - stay.start) / timedelta(1))
        verdicts = [point for point in done if point.verdict in JUDGED]
        judged += bool(verdicts)
        at_first = [p for p in verdicts if p.time - verdicts[0].time <= SITTING]
        if shown := [p for p in at_first if p.verdict in NEGLECT]:
            with_neglect += 1
            if stay.end:
                # The test of change does not cover neglect within objects.
                tasks = {p.task for p in shown if p.verdict not in WITHIN_OBJECTS}
                pairs.append(_first_and_last(done, tasks))
    stored = revisions(point for pair in pairs for point in pair or ())
    changes: Counter[str] = Counter(
        outcome(compared(*(stored[point.revision_id] for point in pair)))
        if pair
        else "not_comparable"
        for pair in pairs
    )
    wait = statistics.median(waits) if waits else None
    return Summary(
        len(stays), len(waits), not_testable, wait, judged, with_neglect, len(pairs), changes
    )


def _first_and_last(done: list[Point], tasks: set[str]) -> tuple[Point, Point] | None:
    """On a task that showed the neglect and was repeated; cancellation, where there is a choice."""
    repeated = (one for one in series(done) if one.task in tasks)
    return next(
        ((one.earlier[0], one.latest) for one in repeated if one.earlier and one.latest), None
    )
