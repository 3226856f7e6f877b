"""Answering a search from the index."""

import sqlite3
from collections.abc import Callable

from manifest_server.sources.terms import search_terms
from manifest_server.values import JsonObject
from manifest_server.words import nearest, quoted

_MOST_TERMS = 64


class SeriesSearch:
    def __init__(
        self, database: sqlite3.Connection, record_of: Callable[[str], JsonObject]
    ) -> None:
        self._database = database
        self._record_of = record_of

    def answer(self, query: str, limit: int) -> JsonObject:
        """Returns the fields of the answer to a search, with at most `limit` results."""
        scores = self._scores(query)
        results = [
            self._record_of(idno) | {"score": round(score / scores[0][1], 3)}
            for idno, score in scores[:limit]
        ]
        notice = None
        if not scores:
            notice = f"No series matches {quoted(query)}. Try other or broader words."
        elif len(scores) > limit:
            notice = (
                f"These are the best {limit} of {len(scores)}. Use more exact words for others."
            )
        return {"results": results, "total": len(scores), "notice": notice}

    def nearest(self, idno: str, count: int = 3) -> list[str]:
        """Returns the identifiers that were most likely meant by one that does not exist."""
        known = [row[0] for row in self._database.execute("SELECT idno FROM search_words")]
        by_words = [found for found, _ in self._scores(idno)[:count]]
        in_order = [*nearest(idno, known, cutoff=0.8), *by_words, *nearest(idno, known)]
        return list(dict.fromkeys(in_order))[:count]

    def _scores(self, query: str) -> list[tuple[str, float]]:
        terms = list(dict.fromkeys(search_terms(query)))[:_MOST_TERMS]
        return self._database.execute(
            """SELECT idno, -bm25(search_words, 6, 3, 1) AS score FROM search_words(?)
            ORDER BY idno = ? DESC, score DESC, rowid""",
            (" OR ".join(f'"{term}"' for term in terms) or '""', query.strip()),
        ).fetchall()
