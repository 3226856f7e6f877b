"""Questions put to a built index."""

import json
import sqlite3
import weakref
from collections.abc import Iterable
from functools import lru_cache, partial
from typing import NamedTuple

from manifest_server.sources.periods import Period
from manifest_server.sources.terms import search_terms
from manifest_server.values import JsonObject
from manifest_server.words import fold

_MOST_SEARCH_TERMS = 64

Slices = dict[int, dict[str, str]]
"""The codes of each line of figures through time."""


@lru_cache(maxsize=4096)
def parsed(codes: str | None) -> dict[str, str]:
    """Shared between callers, who must not change it."""
    return dict(json.loads(codes or "{}"))


class Series(NamedTuple):
    id: int
    record: JsonObject
    breakdowns: dict[str, list[str]]
    uncoded: list[str]
    """The dimensions of a dataflow whose codes the service did not list."""
    totals: dict[str, str]
    """The total code of each breakdown for which series.csv names one."""

    @property
    def dataflow(self) -> str:
        return str(self.record.get("dataflow", ""))


class Observation(NamedTuple):
    slice: int
    first_day: int
    period: str
    value: str
    status: str | None
    attributes: str | None


class Code(NamedTuple):
    code: str
    labels: dict[str, str]

    def label(self, language: str = "") -> str | None:
        """In that language if there is one, and else in the table's first."""
        return (
            self.labels.get(language)
            or self.labels.get("")
            or next(iter(self.labels.values()), None)
        )

    def is_called(self, folded: str) -> bool:
        return folded in map(fold, (self.code, *self.labels.values()))


class Index:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        weakref.finalize(self, database.close)
        facts = database.execute("SELECT name, value FROM facts")
        self.facts: dict[str, list[str]] = {name: json.loads(value) for name, value in facts}
        self.series = lru_cache(1024)(self._series)
        self.code = lru_cache(4096)(self._code)

    def close(self) -> None:
        self._database.close()

    def _series(self, idno: str) -> Series | None:
        query = "SELECT id, record, breakdowns, uncoded, totals FROM series WHERE idno = ?"
        row = self._database.execute(query, (idno,)).fetchone()
        return Series(row[0], *map(json.loads, row[1:])) if row else None

    def records(self) -> list[JsonObject]:
        rows = self._database.execute("SELECT record FROM series ORDER BY id")
        return [json.loads(record) for (record,) in rows]

    def search(self, words: str, limit: int) -> tuple[list[JsonObject], int]:
        """The best records with their scores, and how many match in all."""
        terms = list(dict.fromkeys(search_terms(words)))[:_MOST_SEARCH_TERMS]
        # Each term is quoted, because FTS5 would read covid-19 or NOT as its own syntax.
        expression = " OR ".join(f'"{term}"' for term in terms) or '""'
        rows = self._database.execute(
            """WITH matches AS MATERIALIZED (
                SELECT rowid AS id, -bm25(search, 6, 3, 1) AS score FROM search(?)
            ) SELECT record, score / MAX(score) OVER (), COUNT(*) OVER ()
            FROM matches JOIN series USING (id) ORDER BY idno = ? DESC, score DESC, id LIMIT ?""",
            (expression, words.strip(), limit),
        ).fetchall()
        found = [json.loads(record) | {"score": round(score, 3)} for record, score, _ in rows]
        return found, rows[0][2] if rows else 0

    def areas(self, series: Series) -> list[str]:
        query = """SELECT DISTINCT area FROM slices WHERE series = ?
            UNION ALL SELECT area FROM dataflow_areas WHERE dataflow = ?"""
        return [area for (area,) in self._database.execute(query, (series.id, series.dataflow))]

    def first_figure(self, series: Series) -> tuple[str, str] | None:
        """An area and a period that have a value: the national total's latest, if there is one."""
        query = """SELECT area, period FROM slices JOIN observations ON slices.id = slice
            WHERE series = ? AND value != '' AND slices.id IN (
                SELECT id FROM slices WHERE series = ?1 AND EXISTS (
                    SELECT 1 FROM observations WHERE slice = id AND value != ''
                ) ORDER BY area != 'NAT', length(codes), id LIMIT 1
            ) ORDER BY first_day DESC LIMIT 1"""
        row = self._database.execute(query, (series.id,)).fetchone()
        return (row[0], row[1]) if row else None

    def slices(self, series: Series, area: str) -> Slices:
        """The codes of each slice, without those that are _T."""
        query = "SELECT id, codes FROM slices WHERE series = ? AND area = ?"
        rows = self._database.execute(query, (series.id, area))
        return {slice_id: parsed(codes) for slice_id, codes in rows}

    def observations(self, slices: Iterable[int], within: Period, limit: int) -> list[Observation]:
        first, *others = list(slices) or [-1]
        # One slice is read in the order in which it is stored, and needs no sorting.
        which = "IN (SELECT value FROM json_each(?1))" if others else "= ?1"
        rows = self._database.execute(
            f"""SELECT slice, first_day, period, value, status, attributes FROM observations
            WHERE slice {which} AND first_day BETWEEN ?2 AND ?3 AND last_day <= ?3
            ORDER BY first_day, last_day, slice LIMIT ?4""",
            (str([first, *others]) if others else first, *within, limit),
        )
        return list(map(partial(tuple.__new__, Observation), rows.fetchall()))

    def coverage(self, slices: Iterable[int]) -> tuple[str, str]:
        """The first and the last period of these slices."""
        query = """SELECT period, {} FROM observations
            WHERE slice IN (SELECT value FROM json_each(?))"""
        first, last = (
            self._database.execute(query.format(extreme), (str(list(slices)),)).fetchone()[0]
            for extreme in ("MIN(first_day)", "MAX(last_day)")
        )
        return first, last

    def _code(self, codelist: str, code: str) -> Code | None:
        query = "SELECT labels FROM codes WHERE codelist = ? AND code = ?"
        row = self._database.execute(query, (codelist, code)).fetchone()
        return Code(code, json.loads(row[0])) if row else None

    def codes(self, codelist: str, containing: str = "") -> list[Code]:
        query = "SELECT code, labels, folded FROM codes WHERE codelist = ? ORDER BY rowid"
        words = search_terms(containing) or fold(containing).split()
        found = [
            Code(code, json.loads(labels))
            for code, labels, folded in self._database.execute(query, (codelist,))
            if all(word in folded for word in words)
        ]
        # Niger before Nigeria, and the code US before every label that has those letters.
        sought = fold(containing.strip())
        return sorted(found, key=lambda one: not sought or not one.is_called(sought))

    def calendar(self) -> list[JsonObject]:
        rows = self._database.execute("SELECT entry FROM calendar ORDER BY rowid")
        return [json.loads(entry) for (entry,) in rows]
