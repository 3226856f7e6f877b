"""Names the codes that a query asks for, as "food" does in "food prices"."""

from functools import reduce
from operator import or_

from manifest_server.sources.tables.search.bitmaps import Bitmap, Tally
from manifest_server.sources.tables.search.queries import QueryWord
from manifest_server.sources.tables.search.ranking import WantedPhrases
from manifest_server.sources.tables.search.stored import IndexedCode, IndexedSeries, StoredIndex
from manifest_server.sources.tables.search.titles import Title

_MOST_COMPARED = 40
_MOST_ALIKE = 3


class CodeFinder:
    """Finds the codes for one query."""

    def __init__(self, index: StoredIndex, words: list[QueryWord]) -> None:
        self._index = index
        self._wanted = WantedPhrases(words)
        labelled = (
            (word, reduce(or_, (reading.codes for reading in word.readings))) for word in words
        )
        self._words = [
            (WantedPhrases([word]), codes) for word, codes in labelled if codes and word.is_needed
        ]
        self._chosen: dict[tuple[int, tuple[Bitmap, ...]], list[IndexedCode]] = {}

    def codes_of(self, series: IndexedSeries) -> list[IndexedCode]:
        # A word that the name answers asks for the series, and not for a part of it.
        sought = tuple(
            codes for wanted, codes in self._words if not any(map(wanted.within, series.names))
        )
        if (key := (series.code_set, sought)) not in self._chosen:
            held = self._index.code_set(series.code_set) if sought else 0
            self._chosen[key] = self._choose([codes & held for codes in sought if codes & held])
        return self._chosen[key]

    def _choose(self, sought: list[Bitmap]) -> list[IndexedCode]:
        """Takes the codes that have the most of the words, then does so for the words left."""
        chosen: list[IndexedCode] = []
        while sought:
            tally = Tally()
            for codes in sought:
                tally.add(codes)
            ranked = tally.best(reduce(or_, sought), _MOST_COMPARED)
            tied = [position for position, words in ranked if words == ranked[0][1]]
            best = self._plainest(tied)
            chosen += map(self._index.code, best)
            sought = [
                codes
                for codes in sought
                if not any(codes >> position & 1 for position in best or tied)
            ]
        return chosen

    def _plainest(self, positions: list[int]) -> list[int]:
        """Keeps the labels that say least besides. Many alike, as for "region", name no code."""
        tests = (self._is_all_asked_for, self._starts_with_asked_word, lambda _: True)
        for test in tests:
            if passing := [
                position
                for position in positions
                if any(map(test, self._index.code(position).spellings))
            ]:
                return passing if len(passing) <= _MOST_ALIKE else []
        return []

    def _is_all_asked_for(self, label: Title) -> bool:
        asked = self._wanted.within(label)
        return bool(asked) and all(term in asked or weight < 0.5 for term, weight in label.items())

    def _starts_with_asked_word(self, label: Title) -> bool:
        return next(iter(label), "") in self._wanted.within(label)
