"""Builds the catalog's index from every table but the observations."""

import re
import sqlite3
from collections import defaultdict, deque
from collections.abc import Callable
from pathlib import Path

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, compact
from manifest_server.common.words import listed, quoted
from manifest_server.sources.tables import files
from manifest_server.sources.tables.build_codes import CodeCollector
from manifest_server.sources.tables.build_figures import RowFault, check_multiplier
from manifest_server.sources.tables.figure_index import FigureIndex
from manifest_server.sources.tables.files import (
    DECIMALS,
    HEADLINE,
    OWN_TOTAL,
    OWNING_TABLE,
    TidyTable,
    TidyTableSchema,
)
from manifest_server.statistics import AREA

_SCHEMA = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE series (
    id INTEGER PRIMARY KEY, idno TEXT UNIQUE, record TEXT, breakdowns TEXT, uncoded TEXT,
    totals TEXT, steering TEXT
);
CREATE TABLE dataflow_areas (dataflow TEXT, area TEXT, PRIMARY KEY (dataflow, area));
CREATE TABLE codes (
    codelist TEXT, code TEXT, labels TEXT, parent TEXT, aliases TEXT, UNIQUE (codelist, code)
);
CREATE TABLE calendar (entry TEXT);
"""
_DECIMALS = re.compile(r"([0-9]{1,2})(?:[.,]0+)?")  # a spreadsheet may save 1 as 1.0


def build_catalog(folder: Path, figures: FigureIndex, database: sqlite3.Connection) -> None:
    database.executescript("PRAGMA journal_mode = OFF; PRAGMA cache_size = -8000;" + _SCHEMA)
    with database:
        _CatalogBuilder(folder, figures, database).run()


class _CatalogBuilder:
    def __init__(self, folder: Path, figures: FigureIndex, database: sqlite3.Connection) -> None:
        self._folder = folder
        self._figures = figures
        self._database = database
        self._records: dict[str, JsonObject] = {}
        self._dimensions: dict[str, dict[str, list[str]]] = defaultdict(dict)
        self._codes = CodeCollector()

    def run(self) -> None:
        self._read(files.SERIES, self._read_series)
        if not self._records:
            raise InputError(tr("The project has no data: data/series.csv is missing or empty."))
        self._read(files.CODES, self._codes.read)
        self._match_figures()
        self._read(files.CALENDAR, self._read_calendar)
        self._read(files.DIMENSIONS, self._read_dimensions)
        # The search's own index is built later, and must not be the first to meet a fault.
        self._read(files.THESAURUS, lambda table: deque(table.rows(), maxlen=0))
        self._write_facts(self._write_series(), self._write_codes())

    def _read(self, schema: TidyTableSchema, read: Callable[[TidyTable], object]) -> None:
        for table in files.tables_of(self._folder, schema):
            try:
                read(table)
            except RowFault as fault:
                raise table.fault(str(fault)) from None

    def _read_series(self, table: TidyTable) -> None:
        for record in table.records():
            idno = record.get("idno")
            if not idno:
                raise table.fault(tr("the series has no idno"))
            if self._records.setdefault(idno, record) != record:
                raise table.fault(
                    tr("the series {idno} is described twice, differently", idno=quoted(idno))
                )
            check_multiplier(record.get("UNIT_MULT", record.get("power_code", "")))

    def _match_figures(self) -> None:
        """Notes the codes that the figures use, and refuses figures that belong to no series."""
        for codelist, code in self._figures.codes_in_use():
            self._codes.use(codelist, code)
        for idno, figures in self._figures.series.items():
            if idno not in self._records:
                cause = tr("the series {idno} is not in data/series.csv", idno=quoted(idno))
                raise files.fault_at(files.place_of(figures.file_name, figures.line), cause)
            if "dataflow" in self._records[idno]:
                cause = tr("the figures of {idno} come from an SDMX service", idno=quoted(idno))
                raise files.fault_at(files.place_of(figures.file_name, figures.line), cause)
            for name, codes in figures.breakdowns.items():
                for code in codes:
                    self._codes.use(name, code)

    def _read_calendar(self, table: TidyTable) -> None:
        entries = [(compact(record),) for record in table.records()]
        self._database.executemany("INSERT INTO calendar VALUES (?)", entries)

    def _read_dimensions(self, table: TidyTable) -> None:
        for record in table.records():
            if "dataflow" not in record or "codelist" not in record:
                raise table.fault(tr("the row needs both a dataflow and a codelist"))
            flow, codelist = record["dataflow"], record["codelist"].upper()
            codes = self._dimensions[flow].setdefault(codelist, [])
            if code := record.get("code"):
                codes.append(code)
                self._codes.use(codelist, code)
                if codelist == AREA:
                    insert = "INSERT OR IGNORE INTO dataflow_areas VALUES (?, ?)"
                    self._database.execute(insert, (flow, code))

    def _codes_of(self, idno: str) -> dict[str, list[str]]:
        """Returns the codes of a series in each of its breakdowns, and its areas."""
        if flow := self._records[idno].get("dataflow"):
            return self._dimensions[flow]
        figures = self._figures.series.get(idno)
        return {**figures.breakdowns, AREA: self._figures.areas(idno)} if figures else {}

    def _write_series(self) -> list[str]:
        """Writes every series, and returns the names of the fields that the records have."""
        fields: JsonObject = {}
        for idno, row in self._records.items():
            dimensions = self._codes_of(idno)
            breakdowns = {name: codes for name, codes in dimensions.items() if name != AREA}
            uncoded = [name for name, codes in dimensions.items() if not codes]
            totals = {
                name.removeprefix(OWN_TOTAL): code
                for name, code in row.items()
                if name.startswith(OWN_TOTAL)
            }
            record = _outputs_in(row) | self._fields_from_figures(idno, breakdowns)
            fields |= record
            steering = {name: row[name] for name in (OWNING_TABLE, HEADLINE) if name in row}
            parts = map(compact, (_with_synonyms(record), breakdowns, uncoded, totals, steering))
            self._database.execute(
                "INSERT INTO series VALUES (NULL, ?, ?, ?, ?, ?, ?)", (idno, *parts)
            )
        return list(fields)

    def _fields_from_figures(self, idno: str, breakdowns: dict[str, list[str]]) -> dict[str, str]:
        figures = self._figures.series.get(idno)
        fields = {
            "time_period_start": figures.first_period if figures else "",
            "time_period_end": figures.last_period if figures else "",
            "disaggregation": "; ".join(
                f"{name}: {listed(codes) or 'any'}" for name, codes in breakdowns.items()
            ),
        }
        return {name: text for name, text in fields.items() if text}

    def _write_codes(self) -> list[str]:
        """Writes every code, and returns the name of the code list of each."""
        rows = [
            (codelist, code.code, compact(code.labels), code.parent, compact(code.aliases))
            for codelist, code in self._codes.finished()
        ]
        self._database.executemany("INSERT INTO codes VALUES (?, ?, ?, ?, ?)", rows)
        return [row[0] for row in rows]

    def _write_facts(self, fields: list[str], codelists: list[str]) -> None:
        """Writes the lists that describe the catalog as a whole."""
        dimensions = [figures.breakdowns for figures in self._figures.series.values()]
        dimensions += self._dimensions.values()
        facts = {
            "breakdowns": [name for names in dimensions for name in names if name != AREA],
            "codelists": codelists,
            "fields": fields,
            "languages": list(self._codes.languages),
            "whole_country": self._codes.whole_country,
        }
        for name, values in facts.items():
            distinct = compact(list(dict.fromkeys(values)))
            self._database.execute("INSERT INTO facts VALUES (?, ?)", (name, distinct))


def _outputs_in(row: JsonObject) -> JsonObject:
    """Returns a row of series.csv without the columns that say how it is put together.

    Decimals and headline stay, because an office may have had fields of its own under those names.
    """
    record = {
        name: text
        for name, text in row.items()
        if name != OWNING_TABLE and not name.startswith(OWN_TOTAL)
    }
    if decimals := _DECIMALS.fullmatch(row.get(DECIMALS, "")):
        record["DECIMALS"] = int(decimals[1])
    return record


def _with_synonyms(record: JsonObject) -> JsonObject:
    """Returns the record with both the World Bank's and the cookbook's name for two fields."""
    full = {"name": record["idno"], **record}
    for name, other in (("citation", "citation_requirement"), ("UNIT_MULT", "power_code")):
        if value := full.get(name, full.get(other)):
            full = {name: value, other: value, **full}
    if "UNIT_MULT" in full:
        full["UNIT_MULT"] = int(full["UNIT_MULT"])
    return full
