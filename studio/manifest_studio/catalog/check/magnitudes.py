"""Measures how large each series' figures are, and finds those that are far out of line."""

import json
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from sqlite3 import Connection
from statistics import median_low
from typing import NamedTuple

from manifest_server.sources.tables import cache
from manifest_studio.catalog.data_files import DataFiles

_FAR = 300
"""A slip of three digits makes a figure at least so many times larger or smaller than the next."""
_FAR_FROM_STEADY = 50
"""Among steady figures a slip of two digits stands out too."""
_STEADY = 2
"""Figures are steady if the largest is at most so many times the smallest."""
_NEIGHBOURS = 3
_UNIT_BREAKDOWN = re.compile('"UNIT(_MEASURE)?":')

_SLICES = """
SELECT idno, slices.id AS slice, area, codes, least, most, smallest, has_units
FROM (
    SELECT slice, MIN(number) AS least, MAX(number) AS most,
        MIN(NULLIF(ABS(number), 0)) AS smallest,
        MIN(INSTR(IFNULL(attributes, ''), '"UNIT_MEASURE":') > 0) AS has_units
    FROM (SELECT *, CAST(value AS REAL) AS number FROM observations WHERE value != '')
    GROUP BY slice
) JOIN slices ON slices.id = slice JOIN series ON series.id = slices.series
ORDER BY series.id
"""


class _Slice(NamedTuple):
    """Holds the range of a series' figures for one area and one code of each breakdown."""

    idno: str
    id: int
    area: str
    codes: str
    least: float
    most: float
    smallest: float | None
    """This is the smallest absolute value that is not zero."""
    has_units: bool

    @property
    def largest(self) -> float:
        return max(self.most, -self.least)


class _Value(NamedTuple):
    period: str
    text: str
    size: float


class Outlier(NamedTuple):
    """Holds a figure, and the neighbouring one from which it is far."""

    area: str
    codes: tuple[str, ...]
    period: str
    value: str
    other_period: str
    other_value: str


class Magnitudes(NamedTuple):
    """Sums up the figures of one series."""

    least: float
    most: float
    areas: set[str]
    """These are the areas that have a value."""
    has_units: bool
    """This tells whether each figure has a unit of its own."""
    outliers: list[Outlier]


@lru_cache(maxsize=4)
def magnitudes_in(observations: DataFiles) -> dict[str, Magnitudes]:
    """Returns the magnitudes by series.

    It takes one pass over all figures, and a closer look at the few slices that vary widely.
    """
    if not observations.files:
        return {}
    with cache.opened_figures(observations.folder()) as figures:
        slices = map(_Slice._make, figures.database.execute(_SLICES))
        return {
            idno: _magnitudes(figures.database, list(of_series))
            for idno, of_series in groupby(slices, attrgetter("idno"))
        }


def _magnitudes(database: Connection, slices: list[_Slice]) -> Magnitudes:
    wide = (
        slice_
        for slice_ in slices
        if slice_.smallest and slice_.largest >= slice_.smallest * _FAR_FROM_STEADY
    )
    return Magnitudes(
        min(slice_.least for slice_ in slices),
        max(slice_.most for slice_ in slices),
        {slice_.area for slice_ in slices},
        all(slice_.has_units or _UNIT_BREAKDOWN.search(slice_.codes or "") for slice_ in slices),
        [outlier for slice_ in wide for outlier in _outliers_in(database, slice_)],
    )


def _outliers_in(database: Connection, slice_: _Slice) -> Iterator[Outlier]:
    codes = tuple(json.loads(slice_.codes or "{}").values())
    for values in _comparable_values(database, slice_.id):
        for value, neighbour in _far_values(values, changes_sign=slice_.least < 0).items():
            yield Outlier(
                slice_.area, codes, value.period, value.text, neighbour.period, neighbour.text
            )


def _comparable_values(database: Connection, slice_id: int) -> Iterable[list[_Value]]:
    """Splits a slice by unit and frequency, because a year's sum is far from a day's."""
    rows = database.execute(
        """SELECT period, value, ABS(CAST(value AS REAL)) AS size, last_day - first_day, attributes
        FROM observations WHERE slice = ? AND size > 0 ORDER BY first_day""",
        (slice_id,),
    )
    groups = defaultdict(list)
    for period, text, size, days, attributes_json in rows:
        attributes = json.loads(attributes_json or "{}")
        kind = attributes.get("UNIT_MEASURE"), attributes.get("UNIT_MULT"), round(math.log1p(days))
        groups[kind].append(_Value(period, text, size))
    return groups.values()


def _far_values(values: list[_Value], changes_sign: bool) -> dict[_Value, _Value]:
    """Maps each value that jumps away from the usual level to its neighbour at that level."""
    usual = median_low(value.size for value in values)
    neighbours: dict[_Value, _Value] = {}
    for step in range(1, len(values)):
        before = values[max(step - _NEIGHBOURS, 0) : step][::-1]
        after = values[step : step + _NEIGHBOURS]
        suspect, usual_side = sorted((before, after), key=lambda side: -_ratio(side[0].size, usual))
        if _is_far(suspect[0], usual_side, changes_sign):
            neighbours.setdefault(suspect[0], usual_side[0])
    return neighbours


def _is_far(suspect: _Value, usual_side: list[_Value], changes_sign: bool) -> bool:
    sizes = [value.size for value in usual_side]
    spread = max(sizes) / min(sizes)
    is_steady = len(usual_side) > 1 and spread <= _STEADY
    if suspect.size < sizes[0]:
        # A balance or a rate of change may come as near to zero as it likes.
        return is_steady and not changes_sign and min(sizes) >= suspect.size * _FAR_FROM_STEADY
    return suspect.size >= max(sizes) * (
        _FAR_FROM_STEADY if is_steady and not changes_sign else _FAR
    )


def _ratio(size: float, other: float) -> float:
    return max(size / other, other / size)
