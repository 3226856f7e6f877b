"""Reads the search index. What is read often stays in memory."""

import json
import sqlite3
from functools import cached_property, lru_cache
from typing import NamedTuple

from manifest_server.common.words import fold
from manifest_server.sources.tables.search.bitmaps import Bitmap, unpacked
from manifest_server.sources.tables.search.layout import Field
from manifest_server.sources.tables.search.spellings import Spellings
from manifest_server.sources.tables.search.thesaurus import Phrase
from manifest_server.sources.tables.search.titles import Title

Postings = dict[Field, Bitmap]


class IndexedSeries(NamedTuple):
    """Holds what ranking needs of one series. Series with the same codes share a set."""

    idno: str
    names: list[Title]
    keywords: list[Title]
    prominence: float
    brevity: int
    code_set: int


class IndexedCode(NamedTuple):
    """Holds one code, with the terms of each of its labels and aliases."""

    codelist: str
    code: str
    label: str
    spellings: list[Title]


class StoredIndex:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._execute = database.execute
        facts = {
            name: json.loads(value) for name, value in self._execute("SELECT * FROM search_facts")
        }
        self.size: int = facts["size"]
        self.languages: list[str] = facts["languages"]
        self.office_thesaurus: list[list[str]] = facts["thesaurus"]
        self.subjects: list[str] = facts["subjects"]
        """The identifiers of a few series that show what the catalog holds."""
        digits = self._execute("SELECT bitmap FROM search_brevity ORDER BY place")
        self.brevity = [unpacked(blob) for (blob,) in digits]
        """The digits of a tally that has the most points for the most general series."""
        self.postings = lru_cache(2048)(self._postings)
        self.series = lru_cache(8192)(self._series)
        self.code = lru_cache(1024)(self._code)
        self.code_set = lru_cache(256)(self._code_set)

    def _postings(self, term: str) -> Postings:
        rows = self._execute("SELECT field, bitmap FROM search_postings WHERE term = ?", (term,))
        return {Field(field): unpacked(blob) for field, blob in rows}

    def _series(self, position: int) -> IndexedSeries:
        query = """SELECT idno, titles, prominence, brevity, code_set FROM search_series
            WHERE position = ?"""
        idno, titles, prominence, brevity, code_set = self._execute(query, (position,)).fetchone()
        names, keywords = json.loads(titles)
        return IndexedSeries(idno, names, keywords, prominence, brevity, code_set)

    def _code(self, position: int) -> IndexedCode:
        query = "SELECT codelist, code, label, spellings FROM search_codes WHERE position = ?"
        codelist, code, label, spellings = self._execute(query, (position,)).fetchone()
        return IndexedCode(codelist, code, label, json.loads(spellings))

    def _code_set(self, code_set: int) -> Bitmap:
        query = "SELECT bitmap FROM search_code_sets WHERE id = ?"
        return unpacked(self._execute(query, (code_set,)).fetchone()[0])

    def terms_with_stem(self, stem: str) -> list[str]:
        row = self._execute("SELECT terms FROM search_stems WHERE stem = ?", (stem,)).fetchone()
        return list(row[0].split()) if row else []

    def phrases_with_initials(self, initials: str) -> list[Phrase]:
        query = "SELECT phrases FROM search_initials WHERE initials = ?"
        row = self._execute(query, (initials,)).fetchone()
        return list(map(tuple, json.loads(row[0]))) if row else []

    def terms_starting(self, start: str, count: int) -> list[str]:
        """Returns terms of names, keywords and breakdowns, the shortest first."""
        query = """SELECT DISTINCT term FROM search_postings
            WHERE term > ?1 AND term < ?1 || char(0x10FFFF) AND field <= ?2
            ORDER BY length(term) LIMIT ?3"""
        return [term for (term,) in self._execute(query, (start, Field.BREAKDOWN, count))]

    def positions_called(self, idno: str) -> list[int]:
        """Finds series by their identifier in any letter case, the exact one first."""
        query = "SELECT position FROM search_series WHERE folded_idno = ? ORDER BY idno != ?"
        return [position for (position,) in self._execute(query, (fold(idno), idno))]

    def names(self) -> tuple[str, ...]:
        rows = self._execute("SELECT name FROM search_series ORDER BY position")
        return tuple(name for (name,) in rows)

    @cached_property
    def identifier_spellings(self) -> Spellings:
        query = "SELECT DISTINCT folded_idno FROM search_series ORDER BY position"
        return Spellings(idno for (idno,) in self._execute(query))

    @cached_property
    def term_spellings(self) -> Spellings:
        query = "SELECT DISTINCT term FROM search_postings WHERE field <= ?"
        return Spellings(term for (term,) in self._execute(query, (Field.BREAKDOWN,)))
