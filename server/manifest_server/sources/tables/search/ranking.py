"""Orders the series that match.

A series scores for how much of the query it has, and for how little else its name says. The first
is tallied for the whole catalog at once. The second is worked out for the best few of those.
"""

import math
from collections import defaultdict
from typing import NamedTuple

from manifest_server.sources.tables.search.bitmaps import Bitmap, Tally
from manifest_server.sources.tables.search.queries import QueryWord
from manifest_server.sources.tables.search.stored import IndexedSeries, StoredIndex
from manifest_server.sources.tables.search.titles import ASIDE, Title

_CANDIDATES = 40
_POINTS = 100
_UNNEEDED_WEIGHT = 0.22
_RARITY = 0.12
_FIRM = 0.45
"""A word is held firmly if it is worth this much, which a mention in a definition is not."""

_ALL_WORDS = 0.1
_FIT = 0.4
_KEYWORD_FIT = 0.95
_FIT_OF_ASIDES = 0.3
_HALVING = 2.0
_PARTING = 0.5
_OPENING = 0.05
_PROMINENCE = 0.12


class Ranking(NamedTuple):
    """Holds the best series for a query, and the set of all that match."""

    scores: dict[int, float]
    """The scores of the best series only, by their position in the catalog."""
    matching: Bitmap
    holders: list[Bitmap]
    """The series that have each word of the query."""


class WantedPhrases:
    """Holds the phrases that answer any word of a query."""

    def __init__(self, words: list[QueryWord]) -> None:
        phrases = {
            phrase for word in words for reading in word.readings for phrase in reading.phrases
        }
        self._terms = {phrase[0] for phrase in phrases if len(phrase) == 1}
        self._phrases = [frozenset(phrase) for phrase in phrases if len(phrase) > 1]

    def within(self, title: Title) -> set[str]:
        """Returns the terms of a title that were asked for."""
        terms = title.keys()
        return (terms & self._terms).union(*filter(terms.__ge__, self._phrases))

    def fit(self, title: Title) -> float:
        """Tells how little a title says beyond what was asked for, from 0 to about 1."""
        asked, rest, gap, has_begun = self.within(title), 0.0, 0.0, False
        if not asked:
            return 0.0
        for term, weight in title.items():
            if term not in asked:
                rest += weight
                if has_begun:
                    gap += weight
            elif weight > ASIDE:
                # A word that parts two of those asked for makes another subject of them.
                rest, gap, has_begun = rest + _PARTING * gap, 0.0, True
        opening = _OPENING if next(iter(title)) in asked else 0.0
        return (1.0 if has_begun else _FIT_OF_ASIDES) / (1 + rest / _HALVING) + opening


def rank(index: StoredIndex, words: list[QueryWord], count: int) -> Ranking:
    """Scores the series that match the words best: at least `count` of them, if there are."""
    levels = [_levels(word) for word in words]
    holders = [_holding(by_worth, 0) for by_worth in levels]
    firm_holders = [_holding(by_worth, _FIRM) for by_worth in levels]
    weights = [
        _weight(word, (firm or held).bit_count(), index.size)
        for word, held, firm in zip(words, holders, firm_holders, strict=True)
    ]
    is_numeric = all(word.text.isdigit() for word in words if word.is_needed)
    tally, matching, complete = Tally(index.brevity), 0, -1
    for word, by_worth, weight, held, firm in zip(
        words, levels, weights, holders, firm_holders, strict=True
    ):
        for worth, series in by_worth.items():
            tally.add(series, round(_POINTS * worth * weight / sum(weights)))
        if word.is_needed and held:
            complete &= firm
            # A number narrows a subject, and is none by itself.
            if is_numeric or not word.text.isdigit():
                matching |= held
    tally.add(complete & matching, round(_POINTS * _ALL_WORDS))
    wanted, scores = WantedPhrases(words), {}
    for position, points in tally.best(matching, max(count, _CANDIDATES)):
        candidate = index.series(position)
        scores[position] = (points - candidate.brevity) / _POINTS + _standing(candidate, wanted)
    return Ranking(scores, matching, holders)


def _levels(word: QueryWord) -> dict[float, Bitmap]:
    """Returns the series that have a word, each under the most that it is worth there."""
    by_worth: dict[float, Bitmap] = defaultdict(int)
    for reading in word.readings:
        for worth, series in reading.series.items():
            by_worth[worth] |= series
    levels, seen = {}, 0
    for worth in sorted(by_worth, reverse=True):
        now_seen = seen | by_worth[worth]
        if fresh := now_seen ^ seen:
            levels[worth], seen = fresh, now_seen
    return levels


def _holding(levels: dict[float, Bitmap], least_worth: float) -> Bitmap:
    """Returns the series in which a word is worth at least this much."""
    held = 0
    for worth, series in levels.items():
        if worth >= least_worth:
            held |= series
    return held


def _weight(word: QueryWord, holders: int, size: int) -> float:
    """Returns how much a word counts, which is more the fewer series have it."""
    if not word.is_needed:
        return _UNNEEDED_WEIGHT
    return 1 + _RARITY * math.log(size / holders) if holders else _UNNEEDED_WEIGHT


def _standing(series: IndexedSeries, wanted: WantedPhrases) -> float:
    """Returns the part of a score that comes from a series' names and its prominence."""
    fit = max(map(wanted.fit, series.names))
    if series.keywords:
        fit = max(fit, _KEYWORD_FIT * max(map(wanted.fit, series.keywords)))
    return _FIT * fit + _PROMINENCE * series.prominence
