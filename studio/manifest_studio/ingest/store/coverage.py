"""Finds the periods, codes and units in which a release differs from the earlier figures."""

from collections import defaultdict

import numpy as np
import pyarrow as pa

from manifest_server.sources.tables.files import is_breakdown
from manifest_studio.ingest.store.arrow_table import (
    DAYS,
    PLACE,
    SLICE,
    UNIT,
    integers,
    is_filled,
    run_starts,
    texts,
)
from manifest_studio.ingest.store.change_counts import ChangeCounts
from manifest_studio.ingest.store.chunk import Integers

Codes = dict[str, set[str]]


class CoverageComparison:
    """Takes sorted tables in their order, so it remembers only the current series and slice."""

    def __init__(self, known_series: set[str]) -> None:
        """`known_series` are those that have both earlier and new figures."""
        self._known_series = known_series
        self._earlier_codes: Codes = defaultdict(set)
        self._new_codes: Codes = defaultdict(set)
        self._periods = _NewPeriods()
        self._units = _UnitChanges()

    def add(
        self, table: pa.Table, spans: dict[str, slice], earlier: Integers, new: Integers
    ) -> None:
        known = {series: span for series, span in spans.items() if series in self._known_series}
        if not known:
            return
        is_known = np.zeros(len(table), np.bool_)
        for span in known.values():
            is_known[span] = True
        earlier, new = earlier[is_known[earlier]], new[is_known[new]]
        for name in table.drop_columns([SLICE, DAYS, PLACE]).column_names:
            if name == "REF_AREA" or is_breakdown(name):
                codes = texts(table, name)
                self._earlier_codes[name].update(codes.take(earlier).unique().to_pylist())
                self._new_codes[name].update(codes.take(new).unique().to_pylist())
        has_value = is_filled(texts(table, "OBS_VALUE"))
        earlier, new = earlier[has_value[earlier]], new[has_value[new]]
        self._periods.add(table, known, earlier, new)
        self._units.add(table, earlier, new)

    def report(self, tally: ChangeCounts) -> None:
        tally.new_periods = self._periods.finish()
        tally.codes_added = _difference(self._new_codes, self._earlier_codes)
        tally.codes_gone = _difference(self._earlier_codes, self._new_codes)
        tally.unit_changes = self._units.series


def _difference(codes: Codes, others: Codes) -> dict[str, list[str]]:
    differences = {name: sorted(codes[name] - others[name] - {""}) for name in codes}
    return {name: difference for name, difference in differences.items() if difference}


class _NewPeriods:
    def __init__(self) -> None:
        self._series = ""
        self._earlier_days: set[int] = set()
        self._new_days: set[int] = set()
        self._gained_days: set[int] = set()
        self._spellings: dict[int, str] = {}

    def add(
        self, table: pa.Table, spans: dict[str, slice], earlier: Integers, new: Integers
    ) -> None:
        days = integers(table, DAYS)
        distinct, firsts = np.unique(days[new], return_index=True)
        spellings = texts(table, "TIME_PERIOD").take(new[firsts]).to_pylist()
        for packed, spelling in zip(distinct.tolist(), spellings, strict=True):
            self._spellings.setdefault(packed, spelling)
        for series, span in spans.items():
            if series != self._series:
                self._end_series()
                self._series = series
            for rows, seen in ((earlier, self._earlier_days), (new, self._new_days)):
                start, stop = rows.searchsorted((span.start, span.stop))
                seen.update(days[rows[start:stop]].tolist())

    def finish(self) -> list[str]:
        self._end_series()
        return [self._spellings[days] for days in sorted(self._gained_days)]

    def _end_series(self) -> None:
        self._gained_days |= self._new_days - self._earlier_days
        self._earlier_days, self._new_days = set(), set()


class _UnitChanges:
    def __init__(self) -> None:
        self.series: set[str] = set()
        self._slice = ""
        self._earlier_units: set[str] = set()
        self._new_units: set[str] = set()

    def add(self, table: pa.Table, earlier: Integers, new: Integers) -> None:
        units, slices = texts(table, UNIT), texts(table, SLICE)
        is_earlier = integers(table, PLACE) == 0
        rows = np.sort(np.concatenate([earlier[is_filled(units)[earlier]], new]), kind="stable")
        # A figure that is sent again in the unit that it had changes nothing.
        is_resent = ~run_starts(slices.take(rows)) & ~run_starts(units.take(rows))
        is_resent &= np.diff(integers(table, DAYS)[rows], prepend=0) == 0
        rows = rows[~is_resent]
        # Only the first row of each stretch that is alike needs to be looked at.
        is_first = run_starts(slices.take(rows)) | run_starts(units.take(rows))
        rows = rows[is_first | np.diff(is_earlier[rows], prepend=False)]
        columns = (texts(table, "SERIES"), slices, units)
        cells = (column.take(rows).to_pylist() for column in columns)
        for series, slice_key, unit, was_there in zip(*cells, is_earlier[rows], strict=True):
            if slice_key != self._slice:
                self._slice, self._earlier_units, self._new_units = slice_key, set(), set()
            (self._earlier_units if was_there else self._new_units).add(unit)
            if (
                self._earlier_units
                and self._new_units
                and len(self._earlier_units | self._new_units) > 1
            ):
                self.series.add(series)
