"""Turns SDMX's reporting years, time ranges and time zones into calendar periods.

The rules are those of the SDMX 2.1 technical notes, under "Time and Time Format".
"""

import re
from calendar import monthrange
from datetime import date, datetime, timedelta
from functools import lru_cache

from manifest_server.statistics.periods import MONTHS_IN

YEAR_START_NAMES = ("REPORTING_YEAR_START_DAY", "REPYEARSTART")
"""The attribute's fixed identifier, and the other one that .Stat Suite takes."""

_DAY = timedelta(days=1)
_ZONE = re.compile(r"(?:Z|[-+][0-9]{2}:[0-9]{2})(?=/P|$)")
_START_DAY = re.compile(r"(?:--)?([0-9]{2})-([0-9]{2})")
_REPORTING = re.compile(r"([0-9]{4})-?([ASTQMWD])([0-9]{1,3})")
_RANGE = re.compile(
    r"(?P<start>[0-9]{4}-[0-9]{2}-[0-9]{2}(?:T[0-9:.]+)?)/P"
    r"(?:(?P<years>[0-9]+)Y)?(?:(?P<months>[0-9]+)M)?(?:(?P<days>[0-9]+)D)?"
    r"(?:T(?:(?P<hours>[0-9]+)H)?(?:(?P<minutes>[0-9]+)M)?(?:(?P<seconds>[0-9]+)S)?)?"
)
_TIME_OF_DAY = re.compile(r"(?<=[0-9]{4}-[0-9]{2}-[0-9]{2})T[0-9]{2}:[0-9:.]+$")


def is_reporting_period(text: str) -> bool:
    """Tells whether a period counts from the start of a reporting year. 2020 and 2020-01 do not."""
    return bool(_REPORTING.fullmatch(_ZONE.sub("", text)))


def day_of_moment(text: str) -> str:
    """Returns the date of a date and time, and any other text as it is."""
    return _TIME_OF_DAY.sub("", text)


@lru_cache(maxsize=65536)
def calendar_period(text: str, year_start: str = "") -> str | None:
    """Returns the period as the calendar names it, or None if it cannot exist.

    Text that is neither a time range nor counted from `year_start` only loses its time zone.
    """
    text = _ZONE.sub("", text)
    try:
        if match := _RANGE.fullmatch(text):
            return _of_range(match)
        if year_start and (match := _REPORTING.fullmatch(text)):
            return _of_reporting_period(match, year_start)
    except (ValueError, OverflowError):
        return None
    return text


def _of_range(match: re.Match[str]) -> str | None:
    start = datetime.fromisoformat(match["start"])
    amounts = {name: int(text) for name, text in match.groupdict("0").items() if name != "start"}
    months = 12 * amounts.pop("years") + amounts.pop("months")
    end = datetime.combine(_add_months(start, months), start.time()) + timedelta(**amounts)
    if end <= start:
        return None
    if end - start < _DAY:
        return start.isoformat()
    return _spelling(start.date(), (end - timedelta.resolution).date())


def _of_reporting_period(match: re.Match[str], year_start: str) -> str | None:
    month_and_day = _START_DAY.fullmatch(_ZONE.sub("", year_start))
    if month_and_day is None:
        return None
    base = date(int(match[1]), *map(int, month_and_day.groups()))
    if (base.month, base.day) == (1, 1):
        return match[0]
    unit, count, next_year = match[2], int(match[3]), _add_months(base, 12)
    if unit == "W":
        # The first week is the one that has the year's first Thursday.
        thursday = base + ((3 - base.weekday()) % 7 + 7 * (count - 1)) * _DAY
        return "{}-W{:02}".format(*thursday.isocalendar()) if base <= thursday < next_year else None
    if unit == "D":
        first = last = base + (count - 1) * _DAY
    else:
        first = _add_months(base, (count - 1) * MONTHS_IN[unit])
        last = _add_months(base, count * MONTHS_IN[unit]) - _DAY
    return _spelling(first, last) if base <= first < next_year else None


def _add_months(day: date, months: int) -> date:
    years, month = divmod(day.month - 1 + months, 12)
    year = day.year + years
    return date(year, month + 1, min(day.day, monthrange(year, month + 1)[1]))


def _spelling(first: date, last: date) -> str:
    """Returns the shortest way to write these days."""
    if first == last:
        return first.isoformat()
    if first.day > 1 or (last + _DAY).day > 1:
        return f"{first}/{last}"
    months = 12 * (last.year - first.year) + last.month - first.month + 1
    count, offset = divmod(first.month - 1, months)
    names = {
        1: f"{first:%Y-%m}",
        3: f"{first.year}-Q{count + 1}",
        6: f"{first.year}-S{count + 1}",
        12: str(first.year),
    }
    return names[months] if months in names and not offset else f"{first:%Y-%m}/{last:%Y-%m}"
