"""From the tidy tables to the index. Whatever could give a wrong figure is refused here."""

import sqlite3
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

from manifest_server.errors import InputError
from manifest_server.sources.statistics import NATIONAL
from manifest_server.sources.tables import files
from manifest_server.sources.tables.build_observations import (
    ObservationIndexer,
    RowFault,
    check_multiplier,
)
from manifest_server.sources.tables.files import OWN_TOTAL, OWNING_TABLE, Layout, Table
from manifest_server.sources.tables.totals import TOTAL
from manifest_server.sources.terms import TOKENIZER, search_terms
from manifest_server.values import JsonObject, compact
from manifest_server.words import fold, listed, quoted

Progress = Callable[[int], None]
"""Told now and then how many more rows have been read."""

_SCHEMA = f"""
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE series (
    id INTEGER PRIMARY KEY, idno TEXT UNIQUE, record TEXT, breakdowns TEXT, uncoded TEXT,
    totals TEXT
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
_OUR_CODES = {TOTAL: "Total", NATIONAL: "The whole country"}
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
        self._dimensions: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._breakdowns: dict[str, dict[str, list[str]]] = {}
        self._labels: dict[tuple[str, str], dict[str, str]] = {}
        self._languages: dict[str, None] = {}

    def run(self) -> None:
        self._read(files.SERIES, self._read_series)
        if not self._records:
            raise InputError("The project has no data: data/series.csv is missing or empty.")
        self._read(files.CODES, self._read_codes)
        observations = self._read_observations()
        self._read(files.CALENDAR, self._read_calendar)
        self._read(files.DIMENSIONS, self._read_dimensions)
        self._write_series(observations)
        self._write_codes()

    def _read(self, layout: Layout, read: Callable[[Table], None]) -> None:
        for table in files.tables_of(self._folder, layout):
            try:
                read(table)
            except RowFault as fault:
                raise table.fault(str(fault)) from None

    def _read_series(self, table: Table) -> None:
        for record in table.records():
            idno = record.get("idno")
            if not idno:
                raise table.fault("the series has no idno")
            if self._records.setdefault(idno, record) != record:
                raise table.fault(f"the series {quoted(idno)} is described twice, differently")
            check_multiplier(record.get("UNIT_MULT", record.get("power_code", "")))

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

    def _read_observations(self) -> ObservationIndexer:
        indexer = ObservationIndexer(self._database, self._records)
        for table in files.tables_of(self._folder, files.OBSERVATIONS):
            unreported = 0
            for batch in table.batches():
                indexer.add(table, batch)
                unreported += len(batch.lines)
                if unreported >= _ROWS_BETWEEN_REPORTS:
                    self._progress(unreported)
                    unreported = 0
        for codelist, codes in (("REF_AREA", indexer.areas), ("OBS_STATUS", indexer.statuses)):
            for code in filter(None, codes):
                self._labels.setdefault((codelist, code), {})
        self._breakdowns = indexer.breakdowns()
        return indexer

    def _breakdowns_of(self, idno: str) -> tuple[dict[str, list[str]], list[str]]:
        """The codes of each breakdown, and the dimensions whose codes are not known."""
        if "dataflow" in self._records[idno]:
            dimensions = self._dimensions[self._records[idno]["dataflow"]]
            breakdowns = {name: codes for name, codes in dimensions.items() if name != "REF_AREA"}
            return breakdowns, [name for name, codes in dimensions.items() if not codes]
        return self._breakdowns.get(idno, {}), []

    def _write_series(self, observations: ObservationIndexer) -> None:
        for series_id, (idno, record) in enumerate(self._records.items(), start=1):
            breakdowns, uncoded = self._breakdowns_of(idno)
            # These two kinds of column steer the server and the studio, and are not outputs.
            record.pop(OWNING_TABLE, None)
            own_totals = [name for name in record if name.startswith(OWN_TOTAL)]
            totals = {name.removeprefix(OWN_TOTAL): record.pop(name) for name in own_totals}
            terms = _search_columns(record)
            start, end = observations.coverage(idno)
            found = {
                "time_period_start": start,
                "time_period_end": end,
                "disaggregation": "; ".join(
                    f"{n}: {listed(c) or 'any'}" for n, c in breakdowns.items()
                ),
            }
            record.update({name: value for name, value in found.items() if value})
            parts = map(compact, (_with_synonyms(record), breakdowns, uncoded, totals))
            self._database.execute(
                "INSERT INTO series VALUES (?, ?, ?, ?, ?, ?)", (series_id, idno, *parts)
            )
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
