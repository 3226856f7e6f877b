"""Reads periods as spans of days, so that 2024-Q4 lies inside 2024."""

import re
from calendar import monthrange
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from manifest_server.common.words import listed

PERIOD_SPELLINGS = listed(["2024", "2024-S1", "2024-Q3", "2024-07", "2024-W09", "2024-07-15"], "or")

MONTHS_IN = {"A": 12, "S": 6, "T": 4, "Q": 3, "M": 1}
_PERIOD = re.compile(
    r"(?P<year>[0-9]{4})"
    r"(?:[- ]?(?P<unit>[ASTQMWD])(?P<count>[0-9]{1,3})"
    r"|-(?P<month>[0-9]{1,2})(?:-(?P<day>[0-9]{2}))?)?"
)
_COUNTED = re.compile(r"([0-9]{4})[-_ /.]?([ASTQMWDHK]|JJ|HJ|KW|MM) ?([0-9]{1,3})")
_SAME_UNITS = {"JJ": "A", "H": "S", "HJ": "S", "K": "Q", "KW": "Q", "MM": "M"}  # Dutch and Nordic
_DIGITS = {"W": 2, "D": 3}


class Period(NamedTuple):
    first_day: int
    last_day: int

    def lies_in(self, other: "Period") -> bool:
        return other.first_day <= self.first_day and self.last_day <= other.last_day


ALL_TIME = Period(date.min.toordinal(), date.max.toordinal())


def usual_period_spelling(text: str) -> str:
    """Returns 2020-Q1 for 2020 Q1 or 2020KW01, 2012-01 for 2012M01, and other text as it is."""
    match = _COUNTED.fullmatch(text.upper())
    if match is None:
        return re.sub(r"[T ]00:00(:00(\.0+)?)?Z?$", "", text)
    year, unit, count = match[1], _SAME_UNITS.get(match[2], match[2]), int(match[3])
    if unit == "A" and count < 2:
        return year
    return f"{year}-{count:02}" if unit == "M" else f"{year}-{unit}{count:0{_DIGITS.get(unit, 1)}}"


@lru_cache(maxsize=65536)
def parse_period(text: str) -> Period | None:
    """Reads an ISO 8601 date, an SDMX reporting period, or two of them joined by a slash."""
    if text.count("/") == 1:
        start, end = map(parse_period, text.split("/"))
        in_order = start and end and start.first_day <= end.last_day
        return Period(start.first_day, end.last_day) if start and end and in_order else None
    match = _PERIOD.fullmatch(text.strip().upper())
    if match is None:
        return None
    try:
        first, last = _days(match)
    except (ValueError, OverflowError):
        return None
    return Period(first.toordinal(), last.toordinal())


def _days(match: re.Match[str]) -> tuple[date, date]:
    year = int(match["year"])
    count = int(match["count"] or match["month"] or 1)
    if match["day"]:
        day = date(year, count, int(match["day"]))
        return day, day
    if match["unit"] == "W":
        return date.fromisocalendar(year, count, 1), date.fromisocalendar(year, count, 7)
    if match["unit"] == "D":
        day = date(year, 1, 1) + timedelta(count - 1)
        if day.year != year:
            raise ValueError(f"{year} has no day {count}")
        return day, day
    months = MONTHS_IN[match["unit"] or ("M" if match["month"] else "A")]
    last_month = count * months
    first = date(year, last_month - months + 1, 1)
    return first, date(year, last_month, monthrange(year, last_month)[1])
