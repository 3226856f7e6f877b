"""Reduces a reply to the figures asked for, so that it is small enough to leave a worker."""

import re
import sys
from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from manifest_server.common.values import compact
from manifest_server.common.words import quoted
from manifest_server.outbound.web import ReplyTooLarge, ServiceOutage
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.statistics import (
    NATIONAL,
    PUBLISHED_VALUE,
    YEAR_START_NAMES,
    day_of_moment,
    is_placeholder_zero,
    is_withheld,
    parse_period,
    usual_period_spelling,
)
from manifest_server.statistics.sdmx_csv import SdmxRow, SharedAttributes, period_of

OTHER_NAMES = {"OBS_FLAG": "OBS_STATUS", "OBS_CONF": "CONF_STATUS", "UNIT": "UNIT_MEASURE"}
"""Maps what some agencies call three attributes to the names that they are served under."""
MOST_SLICES = 20_000

SliceKey = tuple[str, tuple[tuple[str, str], ...]]
"""Holds an area, and the code of each breakdown."""
Point = tuple[int, int, str, str, str | None, str | None]
"""Holds an `Observation` without its slice. A plain tuple is much quicker to unpickle."""

_NO_VALUE = ("NAN", "#N/A", "NA", ":", ".", "..", "-")
_Pairs = tuple[tuple[str, str], ...]


class Digest(NamedTuple):
    """Holds the figures that one reply has for a query, by slice."""

    points: dict[SliceKey, list[Point]]
    """Each slice's points are in order of time, oldest first."""
    areas: list[str]
    """Every area of the series that the reply had, asked for or not."""
    has_reporting_years: bool
    """Some period was named after a year that does not start in January."""


def digest_of(
    flow: Flow, series_code: str | None, areas: Collection[str] | None, rows: Iterable[SdmxRow]
) -> Digest:
    """Keeps only what is of this series and these areas, as some services ignore the key."""
    time = flow.time.upper()
    key = {time, *map(str.upper, flow.dimensions)}
    breakdowns = [(name, dimension.upper()) for name, dimension in flow.breakdowns.items()]
    points: dict[SliceKey, list[Point]] = {}
    seen: dict[str, None] = {}
    has_reporting_years = False
    for row in _observations(rows, key, time):
        if flow.series and _code(row, flow.series) != series_code:
            continue
        area = _code(row, flow.area) if flow.area else NATIONAL
        seen[area] = None
        if areas is not None and area not in areas:
            continue
        codes = tuple([(name, row[column]) for name, column in breakdowns if column in row])
        points.setdefault((area, codes), []).append(_point(row, key, time))
        if len(points) > MOST_SLICES:
            raise ReplyTooLarge
        has_reporting_years |= any(
            "01-01" not in row.get(column_name, "01-01") for column_name in YEAR_START_NAMES
        )
    in_order = {slice_key: merge_points(slice_points) for slice_key, slice_points in points.items()}
    return Digest(in_order, list(seen), has_reporting_years)


def merge_points(points: Iterable[Point]) -> list[Point]:
    """Returns the points oldest first, and each period once."""
    by_time: dict[tuple[int, int, str], Point] = {}
    for point in points:
        first_day, last_day, period, value, _, _ = point
        moment = period if ":" in period else ""
        if by_time.setdefault((first_day, last_day, moment), point)[3] != value:
            raise ServiceOutage(f"The data service sent two different figures for {period}.")
    return [by_time[time] for time in sorted(by_time)]


def _observations(rows: Iterable[SdmxRow], key: set[str], time: str) -> Iterator[SdmxRow]:
    """Yields each observation with the attributes that any other rows lend it."""
    # Tuples of shared texts take a fraction of the memory of the rows themselves.
    shapes: dict[tuple[str, ...], tuple[str, ...]] = {}
    packed_rows = [
        (shapes.setdefault(names := tuple(row), names), tuple(map(sys.intern, row.values())))
        for row in rows
    ]
    if any("OBS_VALUE" in names and time not in names for names in shapes):
        raise ServiceOutage("The data service sent figures without their period.")
    valued = [key.intersection(names) for names in shapes if "OBS_VALUE" in names]
    whole_key = {time, *(set.intersection(*valued) if valued else ())}
    partial = {names for names in shapes if not whole_key <= set(names)}

    def unpacked(is_partial: bool) -> Iterator[SdmxRow]:
        for names, texts in packed_rows:
            if (names in partial) == is_partial:
                row = dict(zip(names, texts, strict=True))
                if ":" in "".join(texts):  # no code has a colon, so what follows one is a label
                    row |= {name: row[name].partition(":")[0] for name in row.keys() & key - {time}}
                yield row

    shared = SharedAttributes(unpacked(is_partial=True), key)
    return map(shared.applied_to, unpacked(is_partial=False))


def _code(row: SdmxRow, dimension: str) -> str:
    if dimension.upper() not in row:
        raise ServiceOutage(f"The data service sent figures without their {dimension}.")
    return row[dimension.upper()]


def _point(row: SdmxRow, key: set[str], time: str) -> Point:
    period, year_start = period_of(row, time)
    if not (dated := period and _days_and_spelling(period)):
        raise ServiceOutage(
            f"The data service sent the period {quoted(row[time])}, which cannot be read."
        )
    left_out = ("OBS_VALUE",) if year_start else ("OBS_VALUE", *YEAR_START_NAMES)
    others = tuple([pair for pair in row.items() if pair[0] not in key and pair[0] not in left_out])
    status, notes, is_secret = _remarks(others)
    value = "" if is_secret else _value(row.get("OBS_VALUE", ""), status)
    return *dated, value, status or None, notes


@lru_cache(maxsize=65536)
def _days_and_spelling(period: str) -> tuple[int, int, str] | None:
    period = usual_period_spelling(period)
    days = parse_period(day_of_moment(period))
    return (*days, period) if days else None


@lru_cache(maxsize=4096)
def _remarks(attributes: _Pairs) -> tuple[str, str | None, bool]:
    """Returns the status, the other attributes as JSON, and whether they withhold the figure."""
    given = dict(attributes)
    notes = {
        name if OTHER_NAMES.get(name) in given else OTHER_NAMES.get(name, name): text
        for name, text in attributes
    }
    status = notes.pop("OBS_STATUS", "")
    if not re.fullmatch(r"-?[0-9]{1,2}", notes.get("UNIT_MULT", "0")):
        raise ServiceOutage("The data service sent a multiplier that is not a power of ten.")
    if is_secret := is_withheld(status, notes.get("CONF_STATUS", "")):
        # Bounds and earlier values would give the figure away.
        notes = {name: text for name, text in notes.items() if name == "CONF_STATUS"}
    else:
        notes.pop("CONF_STATUS", None)
    return status, compact(notes) if notes else None, is_secret


def _value(sent: str, status: str) -> str:
    if not sent or sent.upper() in _NO_VALUE:
        return ""
    if not PUBLISHED_VALUE.fullmatch(sent):
        raise ServiceOutage("The data service sent a value that is not a number.")
    return "" if is_placeholder_zero(sent, status) else sent
