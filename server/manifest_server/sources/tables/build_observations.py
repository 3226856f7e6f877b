"""Checking the figures and putting them in the index, many rows at a time."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import compress, groupby

from manifest_server.sources.figures import (
    PUBLISHED_VALUE,
    is_free,
    is_ordinary,
    is_withheld_in_table,
    stands_for_nothing,
)
from manifest_server.sources.periods import SPELLINGS, Period, parse_period
from manifest_server.sources.statistics import NATIONAL
from manifest_server.sources.tables.files import ATTRIBUTE, Batch, Table, is_attribute, is_breakdown
from manifest_server.sources.tables.totals import TOTAL
from manifest_server.values import JsonObject, compact
from manifest_server.words import quoted

_SLICE = """
INSERT INTO slices VALUES (NULL, ?, ?, ?) ON CONFLICT DO UPDATE SET id = id RETURNING id
"""
# Python binds an empty text much faster than it binds None.
_ROW = "(?, ?, ?, ?, ?, NULLIF(?, ''), NULLIF(?, ''))"
# A row that repeats another is harmless. One that contradicts it breaks NOT NULL.
_INSERT_OR_COMPARE = f"""
INSERT INTO observations VALUES {_ROW} ON CONFLICT DO UPDATE SET value = NULL
WHERE (value, status, attributes) IS NOT (excluded.value, excluded.status, excluded.attributes)
"""
_ROWS_IN_A_STATEMENT = 128
_INSERT_MANY = (
    f"INSERT OR IGNORE INTO observations VALUES {', '.join([_ROW] * _ROWS_IN_A_STATEMENT)}"
)
_MULTIPLIER = re.compile(r"(-?[0-9]{1,2})?")
_DIGITS_AS_ZERO = str.maketrans("123456789", "000000000")
_SLICES_REMEMBERED = 100_000  # there may be millions, and memory must not grow with them


class RowFault(Exception):
    """Says what is wrong with a row whose line is not known where the fault is found."""


class ObservationIndexer:
    """Fills the tables of slices and observations, and notes what the figures use."""

    def __init__(self, database: sqlite3.Connection, records: Mapping[str, JsonObject]) -> None:
        self._database = database
        self._records = records
        self._series_ids = {idno: number for number, idno in enumerate(records, start=1)}
        self._slice_ids: dict[tuple[str, ...], int] = {}
        self._codes_json: dict[tuple[str, ...], str] = {}
        self._codes: dict[str, dict[str, dict[str, None]]] = defaultdict(dict)
        self._names_used_together: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        self._coverage: dict[str, tuple[str, str]] = {}
        self._breakdown_names: list[str] = []
        self.areas: dict[str, None] = {}
        self.statuses: dict[str, None] = {}

    def add(self, table: Table, batch: Batch) -> None:
        try:
            self._add(batch)
        except RowFault:
            # Adding a row twice does no harm, so the first faulty one is found by adding each.
            for row, line in enumerate(batch.lines):
                columns = {name: cells[row : row + 1] for name, cells in batch.columns.items()}
                try:
                    self._add(Batch(columns, [line]))
                except RowFault as fault:
                    raise table.fault(str(fault), line) from None
            raise

    def breakdowns(self) -> dict[str, dict[str, list[str]]]:
        """Returns the codes of each breakdown of each series that has any."""
        for idno, breakdowns in self._codes.items():
            for name, codes in breakdowns.items():
                if any(name not in names for names in self._names_used_together[idno]):
                    codes[TOTAL] = None
        return {
            idno: {name: list(codes) for name, codes in breakdowns.items()}
            for idno, breakdowns in self._codes.items()
        }

    def coverage(self, idno: str) -> tuple[str, str]:
        """Returns the first and the last period in which a series has a value, or blanks."""
        return self._coverage.get(idno, ("", ""))

    def _add(self, batch: Batch) -> None:
        periods, statuses = batch.column("TIME_PERIOD"), batch.column("OBS_STATUS")
        slice_ids = self._slices_of(batch)
        days = {period: _days_of(period) for period in dict.fromkeys(periods)}
        values = _checked_values(batch)
        attributes = _attributes_of(batch)
        first_days = {period: span.first_day for period, span in days.items()}
        last_days = {period: span.last_day for period, span in days.items()}
        spans = (list(map(ends.__getitem__, periods)) for ends in (first_days, last_days))
        self._insert([slice_ids, *spans, periods, values, statuses, attributes])
        self.statuses |= dict.fromkeys(statuses)
        for idno, rows in _runs(batch.column("SERIES")):
            if with_values := set(compress(periods[rows], values[rows])):
                self._extend_coverage(idno, with_values)

    def _slices_of(self, batch: Batch) -> list[int]:
        names = list(filter(is_breakdown, batch.columns))
        if names != self._breakdown_names or len(self._slice_ids) > _SLICES_REMEMBERED:
            self._breakdown_names, self._slice_ids, self._codes_json = names, {}, {}
        slice_ids: list[int] = []
        keys = zip(*map(batch.column, ("SERIES", "REF_AREA", *names)), strict=True)
        for key, run in groupby(keys):
            slice_ids += [self._slice_ids.get(key) or self._add_slice(key)] * len(list(run))
        return slice_ids

    def _add_slice(self, key: tuple[str, ...]) -> int:
        idno, area, cells = key[0], key[1] or NATIONAL, key[2:]
        if idno not in self._series_ids:
            raise RowFault(f"the series {quoted(idno)} is not in data/series.csv")
        if "dataflow" in self._records[idno]:
            raise RowFault(f"the figures of {quoted(idno)} come from an SDMX service")
        self.areas[area] = None
        codes = self._codes_json.get((idno, *cells)) or self._add_codes(idno, cells)
        row = self._database.execute(_SLICE, (self._series_ids[idno], area, codes)).fetchone()
        self._slice_ids[key] = row[0]
        return int(row[0])

    def _add_codes(self, idno: str, cells: tuple[str, ...]) -> str:
        codes = dict(compress(zip(self._breakdown_names, cells, strict=True), cells))
        for name, code in codes.items():
            self._codes[idno].setdefault(name, {})[code] = None
        self._names_used_together[idno].add(tuple(codes))
        # A blank and _T both mean the total, and so name one slice.
        text = compact({name: codes[name] for name in sorted(codes) if codes[name] != TOTAL})
        self._codes_json[idno, *cells] = text
        return text

    def _insert(self, columns: list[Sequence[object]]) -> None:
        width, height = len(columns), len(columns[0])
        cells: list[object] = [None] * (width * height)
        for position, column in enumerate(columns):
            cells[position::width] = column
        step = width * _ROWS_IN_A_STATEMENT
        for start in range(0, len(cells), step):
            part = cells[start : start + step]
            is_whole = len(part) == step
            if not is_whole or self._database.execute(_INSERT_MANY, part).rowcount * width < step:
                self._insert_singly([part[row : row + width] for row in range(0, len(part), width)])

    def _insert_singly(self, rows: list[list[object]]) -> None:
        try:
            self._database.executemany(_INSERT_OR_COMPARE, rows)
        except sqlite3.IntegrityError:
            raise RowFault(
                "an earlier row has the same series, area, breakdowns and period, and another "
                "value or status"
            ) from None

    def _extend_coverage(self, idno: str, periods: set[str]) -> None:
        known = self._coverage.get(idno, ())
        # The spelling breaks ties, so that the index does not depend on the order of a set.
        spans = [(_days_of(period), period) for period in (*known, *periods)]
        ends = [(days.last_day, -days.first_day, period) for days, period in spans]
        self._coverage[idno] = min(spans)[-1], max(ends)[-1]


def _runs(cells: Sequence[str]) -> Iterator[tuple[str, slice]]:
    """Yields each stretch of equal cells with the rows that it takes up."""
    stop = 0
    for cell, run in groupby(cells):
        start, stop = stop, stop + len(list(run))
        yield cell, slice(start, stop)


def check_multiplier(multiplier: str) -> None:
    if not _MULTIPLIER.fullmatch(multiplier):
        raise RowFault(f"the multiplier {quoted(multiplier)} is not a power of ten such as 3")


def _days_of(period: str) -> Period:
    if days := parse_period(period):
        return days
    raise RowFault(f"the period {quoted(period)} is not written like {SPELLINGS}")


def _checked_values(batch: Batch) -> Sequence[str]:
    values, statuses, marks = map(batch.column, ("OBS_VALUE", "OBS_STATUS", "CONF_STATUS"))
    if (
        all(map(is_ordinary, set(compress(statuses, values))))
        and all(map(is_free, set(filter(None, compress(marks, values)))))
        and _are_all_numbers(values)
    ):
        return values
    return list(map(_checked_value, values, statuses, marks))


def _are_all_numbers(values: Sequence[str]) -> bool:
    """With every digit made a zero, only a few patterns are left to check. Blanks pass."""
    patterns = "\n".join(values).translate(_DIGITS_AS_ZERO).split("\n")
    return len(patterns) == len(values) and all(
        map(PUBLISHED_VALUE.fullmatch, set(patterns) - {""})
    )


def _checked_value(value: str, status: str, confidentiality: str) -> str:
    if not value:
        return value
    if is_withheld_in_table(status, confidentiality):
        mark = status if is_free(confidentiality) else confidentiality
        raise RowFault(
            f"the figure is marked {quoted(mark)}, as confidential or suppressed, so a project "
            "must not hold it. Leave OBS_VALUE empty"
        )
    if not PUBLISHED_VALUE.fullmatch(value):
        raise RowFault(
            f"the value {quoted(value)} is not a plain number. Write it like 1234.5, and leave "
            "a missing value empty"
        )
    return "" if stands_for_nothing(value, status) else value


def _attributes_of(batch: Batch) -> list[str]:
    """Returns each row's attributes as JSON, or a blank where it has none."""
    columns = list(filter(is_attribute, batch.columns))
    if not columns:
        return [""] * len(batch.lines)
    names = [column.removeprefix(ATTRIBUTE) for column in columns]
    encode = lru_cache(maxsize=None)(partial(_attributes_json, names))
    return list(map(encode, *map(batch.column, columns)))


def _attributes_json(names: list[str], *cells: str) -> str:
    attributes = dict(compress(zip(names, cells, strict=True), cells))
    check_multiplier(attributes.get("UNIT_MULT", ""))
    return compact(attributes) if attributes else ""
