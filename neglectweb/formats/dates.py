"""Dates and times of day. The order of day and month comes from the file or the user."""

import datetime as dt
import re
from collections.abc import Iterable

from neglectweb.formats.errors import quoted

MONTHS = "january february march april may june july august september october november december"
SPREADSHEET_DAY_ZERO = dt.datetime(1899, 12, 30)  # noqa: DTZ001

_TIME = re.compile(
    r"(\d{1,2})[:h](\d\d)(?::(\d\d)(?:[.,]\d+)?)?\s*([ap])?\.?m?\.?\s*(z|utc|[+-]\d\d:?\d\d)?$"
)
_YEAR_LAST = re.compile(r"(\d{1,2})[-/. ] ?(\d{1,2})[-/. ] ?(\d{4}|\d\d)(?!\d)")
_YEAR_FIRST = re.compile(r"(\d{4})[-/. ](\d{1,2})[-/. ](\d{1,2})|(\d{4})(\d\d)(\d\d)")
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* ")


def day_first_in(texts: Iterable[str]) -> bool | None:
    """The one order that fits these dates, if they show it."""
    matches = [match for text in texts if (match := _YEAR_LAST.match(text))]
    day_first = sum(int(match[1]) > 12 for match in matches)
    month_first = sum(int(match[2]) > 12 for match in matches)
    return None if bool(day_first) == bool(month_first) else bool(day_first)


def needs_order(text: str) -> bool:
    match = _YEAR_LAST.match(text)
    return match is not None and int(match[1]) != int(match[2])


def read_time(text: str) -> dt.time:
    match = _TIME.match(text.lower())
    try:
        if match:
            hour, minute, second, half, zone = match.groups()
            hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
            zone = "Z" if zone in ("z", "utc") else zone or ""
            return dt.time.fromisoformat(f"{hours:02}:{minute}:{second or '00'}{zone}")
    except ValueError:
        pass
    raise ValueError(f"{quoted(text)} is not a time of day, such as 14:30")


def without_time(text: str) -> str:
    return re.sub(r"(?i)[\s,t]+\d{1,2}:\d\d.*", "", text[:60])


def read_date(text: str, day_first: bool) -> tuple[dt.date, dt.time | None]:
    """A date, with its time of day if it has one."""
    if re.fullmatch(r"\d{5}(\.\d+)?", text):
        moment = SPREADSHEET_DAY_ZERO + dt.timedelta(seconds=round(float(text) * 86400))
        return moment.date(), moment.time() if "." in text else None
    day = without_time(text)
    try:
        date = dt.date(*_year_month_day(_WEEKDAY.sub("", day.lower()), day_first))
    except (ValueError, OverflowError):
        raise ValueError(f"{quoted(text)} is not a date, such as 2026-08-31") from None
    clock = text[len(day) :].lstrip(" ,Tt")
    return date, read_time(clock) if clock else None


def _year_month_day(text: str, day_first: bool) -> tuple[int, int, int]:
    if match := _YEAR_FIRST.fullmatch(text):
        year, month, day = filter(None, match.groups())
    elif match := _YEAR_LAST.fullmatch(text):
        day, month, year = match.group(1, 2, 3) if day_first else match.group(2, 1, 3)
    else:
        [word] = re.findall(r"[a-z]{3,}", text)
        [month] = [str(n) for n, name in enumerate(MONTHS.split(), 1) if name.startswith(word)]
        day, year = sorted(re.findall(r"\d+", text), key=lambda digits: len(digits) == 4)
    if len(year) == 2:
        # Tests, strokes and births all lie in the past.
        this_year = dt.datetime.now(dt.UTC).year
        return this_year - (this_year - int(year)) % 100, int(month), int(day)
    if int(year) < 1900:
        raise ValueError(year)
    return int(year), int(month), int(day)
