"""Checks the figures and puts them in the index, many rows at a time."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import compress, groupby
from pathlib import Path

from manifest_server.common.messages import tr
from manifest_server.common.values import compact
from manifest_server.common.words import quoted
from manifest_server.sources.tables import files
from manifest_server.sources.tables.files import (
    ATTRIBUTE,
    ColumnBatch,
    TidyTable,
    is_attribute,
    is_breakdown,
)
from manifest_server.statistics import (
    AREA,
    NATIONAL,
    PERIOD_SPELLINGS,
    PUBLISHED_VALUE,
    TOTAL,
    Period,
    has_ordinary_status,
    is_free_to_publish,
    is_placeholder_zero,
    is_withheld_in_table,
    parse_period,
)

Progress = Callable[[int], None]
"""Is told now and then how many more rows have been read."""

_SCHEMA = """
CREATE TABLE series (
    id INTEGER PRIMARY KEY, idno TEXT UNIQUE, value_count INTEGER, first_period TEXT,
    last_period TEXT, breakdowns TEXT, file_name TEXT, line INTEGER, areas TEXT
);
-- One line of figures through time: a series, an area, and a code for each breakdown.
CREATE TABLE slices (
    id INTEGER PRIMARY KEY, series INTEGER, area TEXT, codes TEXT, UNIQUE (series, area, codes)
);
CREATE TABLE observations (
    slice INTEGER, first_day INTEGER, last_day INTEGER,
    period TEXT, value TEXT NOT NULL, status TEXT, attributes TEXT,
    PRIMARY KEY (slice, first_day, last_day)
) WITHOUT ROWID;
CREATE TABLE codes (codelist TEXT, code TEXT);
"""
_INSERT_SERIES = """
INSERT INTO series VALUES (
    ?1, ?2,
    (SELECT count(*) FROM slices JOIN observations ON slice = id WHERE series = ?1 AND value != ''),
    ?3, ?4, ?5, ?6, ?7,
    (SELECT json_group_array(DISTINCT area) FROM slices WHERE series = ?1)
)
"""
# Python binds an empty text much faster than it binds None.
_ROW = "(?, ?, ?, ?, ?, NULLIF(?, ''), NULLIF(?, ''))"
# A row that repeats another is harmless. One that contradicts it breaks NOT NULL.
_INSERT_OR_COMPARE = f"""
INSERT INTO observations VALUES {_ROW}
ON CONFLICT (slice, first_day, last_day) DO UPDATE SET value = NULL
WHERE (value, status, attributes) IS NOT (excluded.value, excluded.status, excluded.attributes)
"""
_ROWS_IN_A_STATEMENT = 128
_INSERT_MANY = (
    f"INSERT OR IGNORE INTO observations VALUES {', '.join([_ROW] * _ROWS_IN_A_STATEMENT)}"
)
_MULTIPLIER = re.compile(r"(-?[0-9]{1,2})?")
_DIGITS_AS_ZERO = str.maketrans("123456789", "000000000")
_ROWS_BETWEEN_REPORTS = 50_000
_SLICES_REMEMBERED = 100_000  # there may be millions, and memory must not grow with them


class RowFault(Exception):
    """Says what is wrong with a row whose line is not known where the fault is found."""


def build_figures(folder: Path, progress: Progress, database: sqlite3.Connection) -> None:
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000;" + _SCHEMA)
    indexer = _FigureIndexer(database)
    with database:
        for table in files.tables_of(folder, files.OBSERVATIONS):
            unreported = 0
            for batch in table.batches():
                indexer.add(table, batch)
                unreported += len(batch.lines)
                if unreported >= _ROWS_BETWEEN_REPORTS:
                    progress(unreported)
                    unreported = 0
        indexer.finish()


class _FigureIndexer:
    """Fills the tables of slices and observations, and notes what the figures use."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._series_ids: dict[str, int] = {}
        self._first_rows: dict[str, tuple[str, int]] = {}
        self._slice_ids: dict[tuple[str, ...], int] = {}
        self._codes_json: dict[tuple[str, ...], str] = {}
        self._codes: dict[str, dict[str, dict[str, None]]] = defaultdict(dict)
        self._names_used_together: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        self._coverage: dict[str, tuple[str, str]] = {}
        self._breakdown_names: list[str] = []
        self._areas: dict[str, None] = {}
        self._statuses: dict[str, None] = {}

    def add(self, table: TidyTable, batch: ColumnBatch) -> None:
        """Adds a batch of rows, or raises the error of the first faulty one with its line."""
        for idno, rows in _runs(batch.column("SERIES")):
            if idno not in self._series_ids:
                self._series_ids[idno] = len(self._series_ids) + 1
                self._first_rows[idno] = table.name, batch.lines[rows.start]
        try:
            self._add(batch)
        except RowFault:
            # Adding a row twice does no harm, so the first faulty one is found by adding each.
            for row, line in enumerate(batch.lines):
                columns = {name: cells[row : row + 1] for name, cells in batch.columns.items()}
                try:
                    self._add(ColumnBatch(columns, [line]))
                except RowFault as fault:
                    raise table.fault(str(fault), line) from None
            raise

    def finish(self) -> None:
        """Writes the series and the codes, which are known only after the last row."""
        for idno, series_id in self._series_ids.items():
            first, last = self._coverage.get(idno, ("", ""))
            row = (
                series_id,
                idno,
                first,
                last,
                compact(self._breakdowns(idno)),
                *self._first_rows[idno],
            )
            self._database.execute(_INSERT_SERIES, row)
        for codelist, codes in ((AREA, self._areas), ("OBS_STATUS", self._statuses)):
            rows = ((codelist, code) for code in codes if code)
            self._database.executemany("INSERT INTO codes VALUES (?, ?)", rows)

    def _breakdowns(self, idno: str) -> dict[str, list[str]]:
        """Returns the codes of each breakdown of a series, with _T where a row leaves it blank."""
        for name, codes in self._codes[idno].items():
            if any(name not in names for names in self._names_used_together[idno]):
                codes[TOTAL] = None
        return {name: list(codes) for name, codes in self._codes[idno].items()}

    def _add(self, batch: ColumnBatch) -> None:
        periods, statuses = batch.column("TIME_PERIOD"), batch.column("OBS_STATUS")
        slice_ids = self._slices_of(batch)
        days = {period: _days_of(period) for period in dict.fromkeys(periods)}
        values = _checked_values(batch)
        attributes = _attributes_of(batch)
        first_days = {period: span.first_day for period, span in days.items()}
        last_days = {period: span.last_day for period, span in days.items()}
        spans = (list(map(ends.__getitem__, periods)) for ends in (first_days, last_days))
        self._insert([slice_ids, *spans, periods, values, statuses, attributes])
        self._statuses |= dict.fromkeys(statuses)
        for idno, rows in _runs(batch.column("SERIES")):
            if with_values := set(compress(periods[rows], values[rows])):
                self._extend_coverage(idno, with_values)

    def _slices_of(self, batch: ColumnBatch) -> list[int]:
        """Returns the slice of each row, and adds the slices that are new."""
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
        self._areas[area] = None
        codes = self._codes_json.get((idno, *cells)) or self._add_codes(idno, cells)
        row = (self._series_ids[idno], area, codes)
        added = self._database.execute("INSERT OR IGNORE INTO slices VALUES (NULL, ?, ?, ?)", row)
        if added.rowcount and added.lastrowid:
            self._slice_ids[key] = added.lastrowid
        else:
            query = "SELECT id FROM slices WHERE series = ? AND area = ? AND codes = ?"
            (self._slice_ids[key],) = self._database.execute(query, row).fetchone()
        return self._slice_ids[key]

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
        """Inserts rows many to a statement, and singly where one of them may repeat another."""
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
                tr(
                    "an earlier row has the same series, area, breakdowns and period, and another "
                    "value or status"
                )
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
        raise RowFault(
            tr(
                "the multiplier {multiplier} is not a power of ten such as 3",
                multiplier=quoted(multiplier),
            )
        )


def _days_of(period: str) -> Period:
    if days := parse_period(period):
        return days
    raise RowFault(
        tr(
            "the period {period} is not written like {examples}",
            period=quoted(period),
            examples=PERIOD_SPELLINGS,
        )
    )


def _checked_values(batch: ColumnBatch) -> Sequence[str]:
    """Returns the values to store, and checks them one by one only if some need it."""
    values, statuses, marks = map(batch.column, ("OBS_VALUE", "OBS_STATUS", "CONF_STATUS"))
    if (
        all(map(has_ordinary_status, set(compress(statuses, values))))
        and all(map(is_free_to_publish, set(filter(None, compress(marks, values)))))
        and _are_all_numbers(values)
    ):
        return values
    return list(map(_checked_value, values, statuses, marks))


def _are_all_numbers(values: Sequence[str]) -> bool:
    """Tells whether every value is a number or blank.

    With every digit made a zero, only a few patterns are left to check.
    """
    patterns = "\n".join(values).translate(_DIGITS_AS_ZERO).split("\n")
    return len(patterns) == len(values) and all(
        map(PUBLISHED_VALUE.fullmatch, set(patterns) - {""})
    )


def _checked_value(value: str, status: str, confidentiality: str) -> str:
    """Returns a value to store, and refuses one that is confidential or no number."""
    if not value:
        return value
    if is_withheld_in_table(status, confidentiality):
        mark = status if is_free_to_publish(confidentiality) else confidentiality
        raise RowFault(
            tr(
                "the figure is marked {mark}, as confidential or suppressed, so a project "
                "must not hold it. Leave OBS_VALUE empty",
                mark=quoted(mark),
            )
        )
    if not PUBLISHED_VALUE.fullmatch(value):
        raise RowFault(
            tr(
                "the value {value} is not a plain number. Write it like 1234.5, and leave "
                "a missing value empty",
                value=quoted(value),
            )
        )
    return "" if is_placeholder_zero(value, status) else value


def _attributes_of(batch: ColumnBatch) -> list[str]:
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
