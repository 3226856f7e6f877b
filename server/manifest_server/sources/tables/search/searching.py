"""Searches a catalog, and writes the answer."""

import sqlite3
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import NamedTuple

from manifest_server.common.values import JsonObject
from manifest_server.common.words import fold, listed, quoted, shortened
from manifest_server.sources.documents.meaning import SemanticIndex, chosen_model
from manifest_server.sources.tables.search.codes import CodeFinder
from manifest_server.sources.tables.search.queries import QueryReader, QueryWord
from manifest_server.sources.tables.search.ranking import rank
from manifest_server.sources.tables.search.stored import StoredIndex

_MOST_QUERY_CHARACTERS = 1000
_MOST_IDENTIFIERS = 8
_MISTYPED = 0.8
_RESEMBLING = 0.6
_BY_MEANING = 20
_LEAST_LIKENESS = 0.45
"""Names are short, and nonsense is nearly this like some of them."""


class Matches(NamedTuple):
    """Holds the results of a search, before their records are looked up."""

    scores: list[tuple[int, float]]
    """The positions of the best series with their scores, best first."""
    total: int
    unmatched: list[str]
    """The words that the best series lacks."""


class SeriesSearch:
    """Finds series by words, and by meaning where a model is installed."""

    def __init__(
        self, database: sqlite3.Connection, record_of: Callable[[str], JsonObject]
    ) -> None:
        self._database = database
        self._record_of = record_of

    def answer(self, query: str, limit: int) -> JsonObject:
        """Returns the fields of the answer to a search, with at most `limit` results."""
        query = query[:_MOST_QUERY_CHARACTERS]
        words = self._reader.read(query)
        matches = self._matches(query, words, limit)
        finder, results = CodeFinder(self._index, words), []
        for position, score in matches.scores:
            series = self._index.series(position)
            result = self._record_of(series.idno) | {
                "score": round(score / matches.scores[0][1], 3)
            }
            if codes := finder.codes_of(series):
                result["matched_codes"] = [
                    {"codelist": code.codelist, "code": code.code, "label": code.label}
                    for code in codes
                ]
            results.append(result)
        notices = self._notices(words, matches) if results else self._notices_of_no_match(query)
        return {
            "results": results,
            "total": matches.total,
            "unmatched_words": ", ".join(matches.unmatched) or None,
            "notice": " ".join(notices) or None,
        }

    def nearest(self, idno: str, count: int = 3) -> list[str]:
        """Returns the identifiers that were most likely meant by one that does not exist."""
        index, idno = self._index, idno[:_MOST_QUERY_CHARACTERS]
        alike = index.identifier_spellings.nearest(fold(idno), _RESEMBLING)
        mistyped = [other for other, likeness in alike if likeness >= _MISTYPED]
        positions = [position for other in mistyped for position in index.positions_called(other)]
        if not positions:
            # A model that has not searched makes an identifier up from words.
            scores = rank(index, self._reader.read(idno), count).scores
            positions = sorted(scores, key=scores.__getitem__, reverse=True)[:count]
            positions += [
                position for other, _ in alike for position in index.positions_called(other)
            ]
        return [index.series(position).idno for position in dict.fromkeys(positions)][:count]

    @cached_property
    def meanings(self) -> SemanticIndex | None:
        """Returns the series' embeddings, which start to be made when they are first asked for."""
        return _meanings(model, self._index.names()) if (model := chosen_model()) else None

    @cached_property
    def _index(self) -> StoredIndex:
        return StoredIndex(self._database)

    @cached_property
    def _reader(self) -> QueryReader:
        return QueryReader(self._index)

    def _matches(self, query: str, words: list[QueryWord], limit: int) -> Matches:
        """Ranks by words, with a named identifier first, and by meaning where they fall short."""
        scores, matching, holders = rank(self._index, words, limit)
        ranked, meanings = set(scores), self.meanings

        def best_first() -> list[int]:
            return sorted(scores, key=lambda position: (-scores[position], position))

        def lacking(position: int) -> list[str]:
            held = zip(words, holders, strict=True)
            return [
                word.text for word, series in held if word.is_needed and not series >> position & 1
            ]

        if named := self._positions_named_in(query):
            top = max(scores.values(), default=0.0) + 1
            scores |= {position: top - order / 1000 for order, position in enumerate(named)}
        elif (
            words and meanings and meanings.is_ready() and (not scores or lacking(best_first()[0]))
        ):
            for position, likeness in meanings.matches(query, _BY_MEANING).items():
                if likeness >= _LEAST_LIKENESS:
                    scores[position] = scores.get(position, 0) + likeness
        best = best_first()[:limit]
        others = sum(not matching >> position & 1 for position in scores.keys() - ranked)
        return Matches(
            [(position, scores[position]) for position in best],
            matching.bit_count() + others,
            lacking(best[0]) if best and not named else [],
        )

    def _positions_named_in(self, query: str) -> list[int]:
        """Finds the series whose identifier is the query, or stands in it and is no plain word."""
        pieces = (piece.strip("\"'`(),;:?.") for piece in query.split()[:_MOST_IDENTIFIERS])
        marked = [piece for piece in pieces if "_" in piece or "." in piece]
        positions = (
            position
            for text in (query.strip(), *marked)
            for position in self._index.positions_called(text)
        )
        return list(dict.fromkeys(positions))

    def _notices(self, words: list[QueryWord], matches: Matches) -> list[str]:
        notices = [
            f"{quoted(word.text)} was read as {quoted(reading.correction)}."
            for word in words
            for reading in word.readings
            if reading.correction
        ]
        if matches.unmatched:
            notices.append(
                f"The best match lacks {listed(map(quoted, matches.unmatched))}, so it may not be "
                "what was asked for."
            )
        if matches.total > len(matches.scores):
            notices.append(
                f"These are the best {len(matches.scores)} of {matches.total}. Use more exact "
                "words for others."
            )
        return notices

    def _notices_of_no_match(self, query: str) -> list[str]:
        subjects = self._index.subjects
        examples = "; ".join(
            f"{shortened(self._record_of(idno)['name'], 80)} ({idno})" for idno in subjects
        )
        if len(subjects) == self._index.size:
            return [f"No series matches {quoted(query)}. This server holds only these: {examples}."]
        return [
            f"No series matches {quoted(query)}. Try other or broader words.",
            f"This server holds {self._index.size:,} series, such as: {examples}.",
        ]


@lru_cache(maxsize=2)
def _meanings(model: str, names: tuple[str, ...]) -> SemanticIndex:
    """Keeps the embeddings when the index is built again, as it is for every corrected figure."""
    return SemanticIndex(model, [(position, name, "") for position, name in enumerate(names)])
