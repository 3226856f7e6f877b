"""From the tidy tables to the index. Whatever could give a wrong figure is refused here."""

import re
import sqlite3
from collections import defaultdict
from collections.abc import Callable, Iterator
from operator import itemgetter
from pathlib import Path
from typing import Any

from manifest_server.errors import InputError
from manifest_server.sources.figures import (
    PUBLISHED_VALUE,
    is_free,
    is_ordinary,
    is_withheld,
    stands_for_nothing,
)
from manifest_server.sources.periods import SPELLINGS, parse_period
from manifest_server.sources.statistics import NATIONAL
from manifest_server.sources.tables import files
from manifest_server.sources.tables.files import ATTRIBUTE, Layout, Table
from manifest_server.sources.tables.totals import TOTAL
from manifest_server.sources.terms import TOKENIZER, search_terms
from manifest_server.values import JsonObject, compact
from manifest_server.words import fold, listed, quoted

Progress = Callable[[int], None]
"""Told now and then how many more rows have been read."""

_SCHEMA = f"""
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE series (
    id INTEGER PRIMARY KEY, idno TEXT UNIQUE, record TEXT, breakdowns TEXT, uncoded TEXT
);
-- One line of figures through time: a series, an area, and a code for each breakdown.
CREATE TABLE slices (
    id INTEGER PRIMARY KEY, series INTEGER, area TEXT, codes TEXT, UNIQUE (series, area, codes)
);
CREATE TABLE dataflow_areas (dataflow TEXT, area TEXT, PRIMARY KEY (dataflow, area));
CREATE TABLE observations (
    slice INTEGER, first_day INTEGER, last_day INTEGER,
    period TEXT, value TEXT NOT NULL, status TEXT, attributes TEXT,
    PRIMARY KEY (slice, first_day, last_day)
) WITHOUT ROWID;
CREATE TABLE codes (codelist TEXT, code TEXT, labels TEXT, folded TEXT, UNIQUE (codelist, code));
CREATE TABLE calendar (entry TEXT);
CREATE VIRTUAL TABLE search USING fts5(
    name, keywords, rest, content='', tokenize="{TOKENIZER}"
);
"""
# A row that repeats another is harmless. One that contradicts it breaks NOT NULL, which stops
# the insert while the reader still stands on that line.
_INSERT_OBSERVATION = """
INSERT INTO observations VALUES (?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET value = NULL
WHERE (value, status, attributes) IS NOT (excluded.value, excluded.status, excluded.attributes)
"""
_SLICE = """
INSERT INTO slices VALUES (NULL, ?, ?, ?) ON CONFLICT DO UPDATE SET id = id RETURNING id
"""
_COVERAGE = """
SELECT series, period, {} FROM observations JOIN slices ON slices.id = slice
WHERE value != '' GROUP BY series
"""
_OUR_CODES = {TOTAL: "Total", NATIONAL: "The whole country"}
_MULTIPLIER = re.compile(r"(-?[0-9]{1,2})?")
_SLICES_REMEMBERED = 100_000  # there may be millions, and memory must not grow with them
_ROWS_BETWEEN_REPORTS = 50_000


def build_index(folder: Path, database: sqlite3.Connection, progress: Progress) -> None:
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000;" + _SCHEMA)
    with database:
        _Builder(folder, database, progress).run()


class _Builder:
    def __init__(self, folder: Path, database: sqlite3.Connection, progress: Progress) -> None:
        self._folder = folder
        self._progress = progress
        self._database = database
        self._records: dict[str, JsonObject] = {}
        self._series_ids: dict[str, int] = {}
        self._names_used_together: dict[str, set[tuple[str, ...]]] = defaultdict(set)
        self._dimensions: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._breakdowns: dict[str, dict[str, dict[str, None]]] = defaultdict(dict)
        self._labels: dict[tuple[str, str], dict[str, str]] = {}
        self._languages: dict[str, None] = {}

    def run(self) -> None:
        self._read(files.SERIES, self._read_series)
        if not self._records:
            raise InputError("The project has no data: data/series.csv is missing or empty.")
        self._read(files.CODES, self._read_codes)
        self._read(files.OBSERVATIONS, self._read_observations)
        self._read(files.CALENDAR, self._read_calendar)
        self._read(files.DIMENSIONS, self._read_dimensions)
        self._write_series()
        self._write_codes()

    def _read(self, layout: Layout, read: Callable[[Table], None]) -> None:
        for table in files.tables_of(self._folder, layout):
            read(table)

    def _read_series(self, table: Table) -> None:
        for record in table.records():
            idno = record.get("idno")
            if not idno:
                raise table.fault("the series has no idno")
            if self._records.setdefault(idno, record) != record:
                raise table.fault(f"the series {quoted(idno)} is described twice, differently")
            _check_multiplier(table, record.get("UNIT_MULT", record.get("power_code", "")))
            self._series_ids.setdefault(idno, len(self._series_ids) + 1)

    def _read_codes(self, table: Table) -> None:
        columns = [name for name in table.columns if name.partition("@")[0] == "label"]
        languages = {name: name.partition("@")[2] for name in columns}
        self._languages |= dict.fromkeys(languages.values())
        for record in table.records():
            if "codelist" not in record or "code" not in record:
                raise table.fault("the row needs both a codelist and a code")
            labels = {languages[name]: record[name] for name in columns if name in record}
            key = record["codelist"].upper(), record["code"]
            if self._labels.setdefault(key, labels) != labels:
                raise table.fault(f"the code {quoted(key[1])} of {key[0]} has two different labels")

    def _read_calendar(self, table: Table) -> None:
        entries = [(compact(record),) for record in table.records()]
        self._database.executemany("INSERT INTO calendar VALUES (?)", entries)

    def _read_dimensions(self, table: Table) -> None:
        for record in table.records():
            if "dataflow" not in record or "codelist" not in record:
                raise table.fault("the row needs both a dataflow and a codelist")
            flow, codelist = record["dataflow"], record["codelist"].upper()
            codes = self._dimensions[flow].setdefault(codelist, [])
            if code := record.get("code"):
                codes.append(code)
                self._labels.setdefault((codelist, code), {})
                if codelist == "REF_AREA":
                    insert = "INSERT OR IGNORE INTO dataflow_areas VALUES (?, ?)"
                    self._database.execute(insert, (flow, code))

    def _read_observations(self, table: Table) -> None:
        try:
            self._database.executemany(_INSERT_OBSERVATION, self._observations(table))
        except sqlite3.IntegrityError:
            raise table.fault(
                "an earlier row has the same series, area, breakdowns and period, and another "
                "value or status"
            ) from None

    def _observations(self, table: Table) -> Iterator[tuple[Any, ...]]:
        breakdowns = table.breakdowns
        attributes = [
            (name.removeprefix(ATTRIBUTE), table.position(name))
            for name in table.columns
            if name in ("UNIT_MULT", "CONF_STATUS") or name.startswith(ATTRIBUTE)
        ]
        key_of = itemgetter(*map(table.position, ("SERIES", "REF_AREA", *breakdowns)))
        figure_of = itemgetter(
            *map(table.position, ("TIME_PERIOD", "OBS_VALUE", "OBS_STATUS", "CONF_STATUS"))
        )
        slices: dict[tuple[str, ...], int] = {}
        statuses: dict[str, None] = {}
        is_number = PUBLISHED_VALUE.fullmatch
        for count, cells in enumerate(table.rows(), start=1):
            if not count % _ROWS_BETWEEN_REPORTS:
                self._progress(_ROWS_BETWEEN_REPORTS)
            key = key_of(cells)
            if (slice_id := slices.get(key)) is None:
                if len(slices) > _SLICES_REMEMBERED:
                    slices.clear()
                slice_id = slices[key] = self._slice(table, breakdowns, key)
            period, value, status, confidentiality = figure_of(cells)
            days = parse_period(period)
            if days is None:
                raise table.fault(f"the period {quoted(period)} is not written like {SPELLINGS}")
            if value and not (is_ordinary(status, confidentiality) and is_number(value)):
                value = _checked_value(table, value, status, confidentiality)
            statuses[status] = None
            extra = (
                {name: cells[at] for name, at in attributes if cells[at]} if attributes else None
            )
            if extra:
                _check_multiplier(table, extra.get("UNIT_MULT", ""))
            yield slice_id, *days, period, value, status or None, compact(extra) if extra else None
        for status in filter(None, statuses):
            self._labels.setdefault(("OBS_STATUS", status), {})

    def _slice(self, table: Table, breakdowns: list[str], key: tuple[str, ...]) -> int:
        idno, area, *cells = key
        if idno not in self._series_ids:
            raise table.fault(f"the series {quoted(idno)} is not in data/series.csv")
        if "dataflow" in self._records[idno]:
            raise table.fault(f"the figures of {quoted(idno)} come from an SDMX service")
        codes = {name: code for name, code in zip(breakdowns, cells, strict=True) if code}
        for name, code in codes.items():
            self._breakdowns[idno].setdefault(name, {})[code] = None
        # A blank and _T both mean the total, and so name one slice.
        apart = compact({name: codes[name] for name in sorted(codes) if codes[name] != TOTAL})
        self._names_used_together[idno].add(tuple(codes))
        self._labels.setdefault(("REF_AREA", area or NATIONAL), {})
        identity = self._series_ids[idno], area or NATIONAL, apart
        return int(self._database.execute(_SLICE, identity).fetchone()[0])

    def _breakdowns_of(self, idno: str) -> tuple[dict[str, list[str]], list[str]]:
        """The codes of each breakdown, and the dimensions whose codes are not known."""
        if "dataflow" in self._records[idno]:
            dimensions = self._dimensions[self._records[idno]["dataflow"]]
            breakdowns = {name: codes for name, codes in dimensions.items() if name != "REF_AREA"}
            return breakdowns, [name for name, codes in dimensions.items() if not codes]
        for name, seen in self._breakdowns[idno].items():
            if any(name not in names for names in self._names_used_together[idno]):
                seen[TOTAL] = None
        return {name: list(codes) for name, codes in self._breakdowns[idno].items()}, []

    def _write_series(self) -> None:
        starts, ends = (
            {row[0]: row[1] for row in self._database.execute(_COVERAGE.format(extreme))}
            for extreme in ("MIN(first_day)", "MAX(last_day)")
        )
        for idno, record in self._records.items():
            series_id = self._series_ids[idno]
            breakdowns, uncoded = self._breakdowns_of(idno)
            terms = _search_columns(record)
            found = {
                "time_period_start": starts.get(series_id),
                "time_period_end": ends.get(series_id),
                "disaggregation": "; ".join(
                    f"{n}: {listed(c) or 'any'}" for n, c in breakdowns.items()
                ),
            }
            record.update({name: value for name, value in found.items() if value})
            row = series_id, idno, *map(compact, (_with_synonyms(record), breakdowns, uncoded))
            self._database.execute("INSERT INTO series VALUES (?, ?, ?, ?, ?)", row)
            self._database.execute(
                "INSERT INTO search (rowid, name, keywords, rest) VALUES (?, ?, ?, ?)",
                (series_id, *terms),
            )

    def _write_codes(self) -> None:
        in_use = [item for breakdowns in self._breakdowns.values() for item in breakdowns.items()]
        for name, codes in in_use:
            for code in codes:
                self._labels.setdefault((name, code), {})
        for (_, code), labels in self._labels.items():
            if not labels and code in _OUR_CODES:
                labels[""] = _OUR_CODES[code]
        rows = (
            (codelist, code, compact(labels), fold(" ".join([code, *labels.values()])))
            for (codelist, code), labels in self._labels.items()
        )
        self._database.executemany("INSERT INTO codes VALUES (?, ?, ?, ?)", rows)
        facts = {
            "breakdowns": [name for name, _ in in_use]
            + [name for flow in self._dimensions.values() for name in flow if name != "REF_AREA"],
            "codelists": [codelist for codelist, _ in self._labels],
            "fields": [name for record in self._records.values() for name in record],
            "languages": list(self._languages),
        }
        for name, values in facts.items():
            distinct = compact(list(dict.fromkeys(values)))
            self._database.execute("INSERT INTO facts VALUES (?, ?)", (name, distinct))


def _checked_value(table: Table, value: str, status: str, confidentiality: str) -> str:
    if is_withheld(status, confidentiality):
        mark = status if is_free(confidentiality) else confidentiality
        raise table.fault(
            f"the figure is marked {quoted(mark)}, as confidential or suppressed, so a project "
            "must not hold it. Leave OBS_VALUE empty"
        )
    if not PUBLISHED_VALUE.fullmatch(value):
        raise table.fault(
            f"the value {quoted(value)} is not a plain number. Write it like 1234.5, and leave "
            "a missing value empty"
        )
    return "" if stands_for_nothing(value, status) else value


def _check_multiplier(table: Table, multiplier: str) -> None:
    if not _MULTIPLIER.fullmatch(multiplier):
        raise table.fault(f"the multiplier {quoted(multiplier)} is not a power of ten such as 3")


def _with_synonyms(record: JsonObject) -> JsonObject:
    """The World Bank and the cookbook each have a name for these, and an output may use either."""
    full = {"name": record["idno"], **record}
    for one, other in (("citation", "citation_requirement"), ("UNIT_MULT", "power_code")):
        if value := full.get(one, full.get(other)):
            full = {one: value, other: value, **full}
    if "UNIT_MULT" in full:
        full["UNIT_MULT"] = int(full["UNIT_MULT"])
    return full


def _search_columns(record: JsonObject) -> list[str]:
    groups = (
        ("idno", "name"),
        ("keywords", "aliases"),
        ("definition_short", "definition_long", "measurement_unit", "periodicity"),
    )
    texts = (
        " ".join(text for name, text in record.items() if name.partition("@")[0] in group)
        for group in groups
    )
    return [" ".join(search_terms(text)) for text in texts]
