"""How large each series' figures are, and which of them are far out of line."""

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
    idno: str
    id: int
    area: str
    codes: str
    least: float
    most: float
    smallest: float | None
    """The smallest size that is not zero."""
    has_units: bool

    @property
    def largest(self) -> float:
        return max(self.most, -self.least)


class _Value(NamedTuple):
    period: str
    text: str
    size: float


class Outlier(NamedTuple):
    """A figure, and the one beside it from which it is far."""

    area: str
    codes: tuple[str, ...]
    period: str
    value: str
    other_period: str
    other_value: str


class Magnitudes(NamedTuple):
    least: float
    most: float
    areas: set[str]
    """Those that have a value."""
    has_units: bool
    """Whether each figure says its own unit."""
    outliers: list[Outlier]


@lru_cache(maxsize=4)
def magnitudes_in(observations: DataFiles) -> dict[str, Magnitudes]:
    """Takes one pass over all figures, and a closer look at the few slices that vary widely."""
    if not observations.files:
        return {}
    with cache.opened_figures(observations.folder()) as figures:
        slices = map(_Slice._make, figures.database.execute(_SLICES))
        return {
            idno: _magnitudes(figures.database, list(own))
            for idno, own in groupby(slices, attrgetter("idno"))
        }


def _magnitudes(database: Connection, slices: list[_Slice]) -> Magnitudes:
    wide = (s for s in slices if s.smallest and s.largest >= s.smallest * _FAR_FROM_STEADY)
    return Magnitudes(
        min(part.least for part in slices),
        max(part.most for part in slices),
        {part.area for part in slices},
        all(part.has_units or _UNIT_BREAKDOWN.search(part.codes or "") for part in slices),
        [outlier for part in wide for outlier in _outliers_in(database, part)],
    )


def _outliers_in(database: Connection, part: _Slice) -> Iterator[Outlier]:
    codes = tuple(json.loads(part.codes or "{}").values())
    for values in _comparable_values(database, part.id):
        for value, neighbour in _far_values(values, changes_sign=part.least < 0).items():
            yield Outlier(
                part.area, codes, value.period, value.text, neighbour.period, neighbour.text
            )


def _comparable_values(database: Connection, slice_id: int) -> Iterable[list[_Value]]:
    """Parts a slice by unit and frequency, because a year's sum is far from a day's."""
    rows = database.execute(
        """SELECT period, value, ABS(CAST(value AS REAL)) AS size, last_day - first_day, attributes
        FROM observations WHERE slice = ? AND size > 0 ORDER BY first_day""",
        (slice_id,),
    )
    groups = defaultdict(list)
    for period, text, size, days, written in rows:
        attributes = json.loads(written or "{}")
        kind = attributes.get("UNIT_MEASURE"), attributes.get("UNIT_MULT"), round(math.log1p(days))
        groups[kind].append(_Value(period, text, size))
    return groups.values()


def _far_values(values: list[_Value], changes_sign: bool) -> dict[_Value, _Value]:
    """Finds each value that a sudden step parts from the usual level, with its neighbour there."""
    usual = median_low(value.size for value in values)
    neighbours: dict[_Value, _Value] = {}
    for step in range(1, len(values)):
        before = values[max(step - _NEIGHBOURS, 0) : step][::-1]
        after = values[step : step + _NEIGHBOURS]
        odd, sound = sorted((before, after), key=lambda side: -_times(side[0].size, usual))
        if _is_far(odd[0], sound, changes_sign):
            neighbours.setdefault(odd[0], sound[0])
    return neighbours


def _is_far(odd: _Value, sound: list[_Value], changes_sign: bool) -> bool:
    sizes = [value.size for value in sound]
    spread = max(sizes) / min(sizes)
    is_steady = len(sound) > 1 and spread <= _STEADY
    if odd.size < sizes[0]:
        # A balance or a rate of change may come as near to zero as it likes.
        return is_steady and not changes_sign and min(sizes) >= odd.size * _FAR_FROM_STEADY
    return odd.size >= max(sizes) * (_FAR_FROM_STEADY if is_steady and not changes_sign else _FAR)


def _times(size: float, other: float) -> float:
    return max(size / other, other / size)
