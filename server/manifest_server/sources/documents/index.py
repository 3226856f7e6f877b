"""Keeps the documents and their sections in SQLite, and searches them by keywords."""

import shlex
import sqlite3
import weakref
from functools import cached_property, lru_cache, partial
from itertools import accumulate
from pathlib import Path, PurePosixPath

from manifest_server.common.terms import TOKENIZER, search_terms
from manifest_server.common.values import JsonObject
from manifest_server.sources import index_cache
from manifest_server.sources.documents.files import SEARCHED, texts_of
from manifest_server.sources.documents.sections import outline_of
from manifest_server.sources.index_cache import Slot, digest

_VERSION = 1
"""Raise it whenever the same documents would give another index."""
_MOST_TERMS = 32
_MOST_SCORED = 600
_WEIGHTS = {"heading": 4.0, "above": 1.5, "body": 1.0}

_SCHEMA = f"""
CREATE TABLE documents (path TEXT PRIMARY KEY, text TEXT);
CREATE TABLE sections (
    id INTEGER PRIMARY KEY, path, title, category, type, heading, first, last, summary, has_code,
    trail, prose
);
CREATE VIRTUAL TABLE words USING fts5 ({", ".join(_WEIGHTS)}, content='', tokenize="{TOKENIZER}");
"""

Scores = dict[int, float]
"""Holds a score from 0 to 1 for each section."""


def slot_of(folder: Path, stamp: index_cache.Stamp) -> Slot:
    return Slot(digest(folder.resolve()), digest(_VERSION, stamp))


class DocumentIndex:
    """Opens the index of some documents, and builds it if the cache lacks it."""

    def __init__(self, folder: Path, files: dict[str, Path], stamp: index_cache.Stamp) -> None:
        slot = slot_of(folder, stamp)
        index_cache.discard_if_damaged(slot)
        self._database = index_cache.connect(slot, partial(_build, files))
        weakref.finalize(self, self._database.close)  # a search may outlast its source
        self._sections_with = lru_cache(10_000)(partial(_count_sections_with, self._database))

    def close(self) -> None:
        self._database.close()

    @cached_property
    def texts(self) -> dict[str, str]:
        return dict(self._database.execute("SELECT path, text FROM documents ORDER BY path"))

    @property
    def is_empty(self) -> bool:
        return self._database.execute("SELECT 1 FROM sections").fetchone() is None

    def prose(self) -> list[tuple[int, str, str]]:
        """Returns each section's number, headings and words."""
        return self._database.execute("SELECT id, trail, prose FROM sections").fetchall()

    def matches(self, query: str, most: int) -> Scores:
        """Returns the sections that match a query's words best."""
        terms = list(dict.fromkeys(search_terms(query)))[:_MOST_TERMS]
        if not terms:
            return {}
        terms.sort(key=self._sections_with)
        reach = accumulate(map(self._sections_with, terms))
        # Scoring is what takes time, and a section with none of the rarer words is never the best.
        rarer = sum(count <= _MOST_SCORED for count in reach)
        if not any(map(self._sections_with, terms[:rarer])):
            rarer += 1
        rows = self._database.execute(
            f"SELECT rowid, -bm25(words, {', '.join(map(str, _WEIGHTS.values()))}) AS score "
            "FROM words WHERE words MATCH ?1 "
            "AND (?1 = ?2 OR +rowid IN (SELECT rowid FROM words WHERE words MATCH ?2)) "
            "ORDER BY score DESC, rowid LIMIT ?3",
            (_any_of(terms), _any_of(terms[:rarer]), most),
        ).fetchall()
        return {section: score / rows[0][1] for section, score in rows}

    def described(self, section: int, score: float) -> JsonObject:
        """Returns a section as a result of the search."""
        path, title, category, kind, heading, first, last, summary, has_code = (
            self._database.execute(
                "SELECT path, title, category, type, heading, first, last, summary, has_code "
                "FROM sections WHERE id = ?",
                (section,),
            ).fetchone()
        )
        return {
            "title": title,
            "link": PurePosixPath(path).with_suffix("").as_posix().lstrip("/"),
            "sectionTitle": heading,
            "lineRange": f"{first}-{last}",
            "category": category,
            "documentType": kind,
            "summary": summary,
            "hasCodeExamples": bool(has_code),
            "relevanceScore": round(score, 2),
            "suggestedReadCommand": f"sed -n '{first},{last}p' {shlex.quote(path)}",
        }


def _any_of(terms: list[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)


def _count_sections_with(database: sqlite3.Connection, term: str) -> int:
    query = "SELECT COUNT(*) FROM words WHERE words MATCH ?"
    return int(database.execute(query, (_any_of([term]),)).fetchone()[0])


def _build(files: dict[str, Path], database: sqlite3.Connection) -> None:
    texts = texts_of(files)
    database.executescript(_SCHEMA)
    database.executemany("INSERT INTO documents VALUES (?, ?)", texts.items())
    for path in (path for path in texts if path.lower().endswith(SEARCHED)):
        outline = outline_of(path, texts[path])
        for section in outline.sections:
            trail = list(dict.fromkeys([outline.title, *section.headings]))
            row = database.execute(
                "INSERT INTO sections VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (
                    *(path, outline.title, outline.category, outline.type, section.title),
                    *(
                        section.first,
                        section.last,
                        section.summary,
                        section.has_code,
                        ". ".join(trail),
                        section.prose,
                    ),
                ),
            ).lastrowid
            above = " ".join([PurePosixPath(path).stem, *trail[:-1]])
            columns = (" ".join(search_terms(text)) for text in (trail[-1], above, section.text))
            database.execute(
                f"INSERT INTO words (rowid, {', '.join(_WEIGHTS)}) VALUES (?, ?, ?, ?)",
                (row, *columns),
            )
    database.execute("INSERT INTO words (words) VALUES ('optimize')")
    database.commit()
