"""Queries the catalog's index for series, codes and the calendar."""

import json
import sqlite3
import weakref
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from manifest_server.common.values import JsonObject
from manifest_server.sources.tables.figure_index import FigureIndex
from manifest_server.sources.tables.search import SeriesSearch
from manifest_server.statistics import AREA, Code, Codelist


class Databases(NamedTuple):
    """Holds the two open indexes, and the function that opens the third."""

    catalog: sqlite3.Connection
    figures: FigureIndex
    open_search: Callable[["CatalogIndex"], sqlite3.Connection]


class Series(NamedTuple):
    """Holds one series' record, and the codes that it has in each breakdown."""

    idno: str
    record: JsonObject
    breakdowns: dict[str, list[str]]
    uncoded: list[str]
    """The dimensions of a dataflow whose codes the service did not list."""
    totals: dict[str, str]
    """The total code of each breakdown for which series.csv names one."""

    @property
    def dataflow(self) -> str:
        return str(self.record.get("dataflow", ""))


class CatalogIndex:
    """Gives an operation all it needs of the tables, with their figures and their search."""

    def __init__(self, databases: Databases) -> None:
        self._database, self.figures, self._open_search = databases
        self._opened = ExitStack()
        self._opened.callback(self._database.close)
        weakref.finalize(self, self._opened.close)
        self.series = lru_cache(1024)(self._read_series)
        self.codelist = lru_cache(256)(self._read_codelist)
        self._areas = lru_cache(256)(self._areas_of)

    def close(self) -> None:
        self._opened.close()
        self.figures.close()

    @cached_property
    def facts(self) -> dict[str, list[str]]:
        """Returns the catalog's breakdowns, code lists, fields, languages and national codes."""
        rows = self._database.execute("SELECT name, value FROM facts")
        return {name: json.loads(value) for name, value in rows}

    @cached_property
    def search(self) -> SeriesSearch:
        """Opens the search's index when it is first asked for, and builds it if need be."""
        database = self._opened.enter_context(closing(self._open_search(self)))
        return SeriesSearch(database, self.record)

    def searchable_series(self) -> Iterator[tuple[JsonObject, dict[str, list[str]]]]:
        """Yields each record, with its table and headline mark, and its codes by code list."""
        query = "SELECT idno, record, steering, breakdowns FROM series ORDER BY id"
        areas = cache(lambda dataflow: list(self._areas_of("", dataflow)))
        for idno, *texts in self._database.execute(query):
            record, steering, breakdowns = map(json.loads, texts)
            series_areas = (
                areas(record["dataflow"]) if "dataflow" in record else self.figures.areas(idno)
            )
            yield record | steering, breakdowns | {AREA: series_areas}

    def spellings(self) -> dict[tuple[str, str], list[str]]:
        """Returns the labels and aliases of each code, the default label first."""
        return {
            (codelist, code.code): list(
                dict.fromkeys(filter(None, (code.label(), *code.spellings[1:])))
            )
            for codelist in self.facts["codelists"]
            for code in self.codes(codelist)
        }

    @property
    def whole_country(self) -> list[str]:
        """Returns the codes that stand for the whole country, the national one first."""
        return self.facts["whole_country"]

    def _read_series(self, idno: str) -> Series | None:
        query = "SELECT record, breakdowns, uncoded, totals FROM series WHERE idno = ?"
        row = self._database.execute(query, (idno,)).fetchone()
        return Series(idno, *map(json.loads, row)) if row else None

    def record(self, idno: str) -> JsonObject:
        return series.record if (series := self.series(idno)) else {}

    def records(self) -> list[JsonObject]:
        rows = self._database.execute("SELECT record FROM series ORDER BY id")
        return [json.loads(record) for (record,) in rows]

    def breakdowns_by_series(self) -> list[dict[str, list[str]]]:
        rows = self._database.execute("SELECT breakdowns FROM series ORDER BY id")
        return [json.loads(breakdowns) for (breakdowns,) in rows]

    def areas(self, series: Series) -> Collection[str]:
        return self._areas(series.idno, series.dataflow)

    def _areas_of(self, idno: str, dataflow: str) -> Collection[str]:
        if not dataflow:
            return dict.fromkeys(self.figures.areas(idno))
        query = "SELECT area FROM dataflow_areas WHERE dataflow = ? ORDER BY area"
        return dict.fromkeys(area for (area,) in self._database.execute(query, (dataflow,)))

    def _read_codelist(self, name: str) -> Codelist:
        query = "SELECT code, labels, parent, aliases FROM codes WHERE codelist = ? ORDER BY rowid"
        return Codelist(
            Code(code, json.loads(labels), parent, tuple(json.loads(aliases)))
            for code, labels, parent, aliases in self._database.execute(query, (name,))
        )

    def code(self, codelist: str, code: str) -> Code | None:
        return self.codelist(codelist).codes.get(code)

    def codes(self, codelist: str, containing: str = "") -> list[Code]:
        return self.codelist(codelist).containing(containing)

    def labels_of(self, codelist: str, code: str) -> Iterable[str]:
        return known.labels.values() if (known := self.code(codelist, code)) else ()

    def calendar(self) -> list[JsonObject]:
        rows = self._database.execute("SELECT entry FROM calendar ORDER BY rowid")
        return [json.loads(entry) for (entry,) in rows]
