"""Finds the known spellings that are most like a mistyped one, without comparing with all."""

from collections import defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher
from functools import lru_cache

from manifest_server.sources.tables.search.bitmaps import Bitmap, Tally, bitmap_of

_COMPARED = 6
_LONGEST = 80


class Spellings:
    """Indexes some spellings by their trigrams."""

    def __init__(self, spellings: Iterable[str]) -> None:
        # Of those that share as many trigrams with a word, the shorter is the more alike.
        self._spellings = sorted(spellings, key=len)
        self._positions: dict[str, list[int]] = defaultdict(list)
        for position, spelling in enumerate(self._spellings):
            for trigram in _trigrams(spelling):
                self._positions[trigram].append(position)
        self._known = frozenset(self._spellings)
        self._having = lru_cache(4096)(self._bitmap)

    def __contains__(self, word: str) -> bool:
        return word in self._known

    def nearest(self, word: str, least: float) -> list[tuple[str, float]]:
        """Returns spellings with their likeness to the word, from 0 to 1, the likest first."""
        tally, candidates = Tally(), 0
        for trigram in _trigrams(word):
            tally.add(having := self._having(trigram))
            candidates |= having
        matcher, alike = SequenceMatcher(b=word[:_LONGEST]), []
        for position, _ in tally.best(candidates, _COMPARED):
            matcher.set_seq1(self._spellings[position][:_LONGEST])
            if matcher.quick_ratio() >= least and (likeness := matcher.ratio()) >= least:
                alike.append((self._spellings[position], likeness))
        return sorted(alike, key=lambda pair: -pair[1])

    def _bitmap(self, trigram: str) -> Bitmap:
        return bitmap_of(self._positions.get(trigram, ()), len(self._spellings))


def _trigrams(word: str) -> set[str]:
    padded = f"  {word[:_LONGEST]} "
    return {padded[start : start + 3] for start in range(len(padded) - 2)}
