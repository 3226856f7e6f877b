"""Reads a query: each of its words, with every phrase of the catalog that could answer it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, reduce
from operator import and_
from typing import NamedTuple

from manifest_server.sources.tables.search.bitmaps import Bitmap
from manifest_server.sources.tables.search.languages import (
    THESAURUS_LANGUAGES,
    split_words,
    stems_of,
    stop_terms,
    term_of,
    terms_of,
)
from manifest_server.sources.tables.search.layout import Field
from manifest_server.sources.tables.search.stored import StoredIndex
from manifest_server.sources.tables.search.thesaurus import LONGEST_PHRASE, Phrase, our_thesaurus
from manifest_server.sources.tables.search.titles import GENERAL_TERMS

MOST_WORDS = 32

_FIELD_WORTH = {
    Field.NAME: 1.0,
    Field.KEYWORD: 0.95,
    Field.BREAKDOWN: 0.8,
    Field.ASIDE: 0.65,
    Field.DEFINITION: 0.35,
}
_SAME_STEM = 0.75
_OFFICE_WORD = 1.0
_GUESSED = 0.85
_LEAST_LIKENESS = 0.82
_SHORTEST_GUESS = 4
_LONGEST_GUESS = 20
_PERIOD = re.compile(r"(19|20)\d\d|q[1-4]")

Likenesses = dict[Phrase, float]
"""How well each phrase answers something that was asked, up to 1."""


class Reading(NamedTuple):
    """Holds what answers one word of a query, or several in a row."""

    phrases: Likenesses
    series: dict[float, Bitmap]
    """The series that have one of the phrases, by what that is worth."""
    codes: Bitmap
    correction: str = ""


@dataclass
class QueryWord:
    """Holds one word of a query, and each way in which it can be read."""

    text: str
    is_needed: bool
    """A series must have the word to match in full. "Rate" and "2020" are not needed."""
    readings: list[Reading] = field(default_factory=list)


class QueryReader:
    """Reads queries for one catalog, with its languages and the office's own words."""

    def __init__(self, index: StoredIndex) -> None:
        self._index = index
        self._thesaurus = our_thesaurus()
        self._stop_terms = stop_terms([*THESAURUS_LANGUAGES, *index.languages])
        self._office_words: dict[Phrase, list[Phrase]] = defaultdict(list)
        for word, meaning in index.office_thesaurus:
            self._office_words[terms_of(word)].append(terms_of(meaning))
        self._longest = max([LONGEST_PHRASE, *map(len, self._office_words)])
        self._read_word = lru_cache(512)(self._word_reading)
        self._read_phrase = lru_cache(512)(self._phrase_reading)

    def read(self, query: str, guessing: bool = True) -> list[QueryWord]:
        """Returns a query's words. With `guessing`, an unknown one is taken for a slip."""
        texts = split_words(query)[:MOST_WORDS]
        terms = tuple(map(term_of, texts))
        words = {
            position: QueryWord(text, term not in GENERAL_TERMS and not _PERIOD.fullmatch(term))
            for position, (text, term) in enumerate(zip(texts, terms, strict=True))
            if term not in self._stop_terms or (term,) in self._office_words
        }
        for start, end in self._phrases_in(terms):
            if (reading := self._read_phrase(terms[start:end])).phrases:
                for position in words.keys() & range(start, end):
                    words[position].readings.append(reading)
        for word in words.values():
            may_guess = guessing and word.is_needed and not word.readings
            word.readings.append(self._read_word(word.text, may_guess))
        if not any(word.is_needed for word in words.values()):
            for word in words.values():
                word.is_needed = True
        return list({word.text: word for word in words.values()}.values())

    def _phrases_in(self, terms: Phrase) -> Iterator[tuple[int, int]]:
        """Yields the start and the end of each run of terms that may be read as one phrase."""
        for start in range(len(terms)):
            for end in range(start + 2, min(start + self._longest, len(terms)) + 1):
                phrase = terms[start:end]
                if (
                    end - start == 2
                    or phrase in self._office_words
                    or self._thesaurus.knows(phrase)
                ):
                    yield start, end

    def _phrase_reading(self, phrase: Phrase) -> Reading:
        # "Health care" is also written as one word.
        is_compound = len(phrase) == 2 and self._stop_terms.isdisjoint(phrase)
        joined = {("".join(phrase),): 1.0} if is_compound and phrase[0].isalpha() else {}
        return self._reading(self._meanings(phrase) | joined)

    def _word_reading(self, word: str, may_guess: bool) -> Reading:
        """Reads a word as itself, its stem and its synonyms, or else by a guess if allowed."""
        term = term_of(word)
        stems = (stem for language in self._index.languages for stem in stems_of(word, language))
        same_stem: Likenesses = {
            (other,): _SAME_STEM for stem in stems for other in self._index.terms_with_stem(stem)
        }
        reading = self._reading(_best_of(same_stem, self._meanings((term,)), {(term,): 1.0}))
        if reading.phrases or not may_guess or self._thesaurus.knows((term,)):
            return reading
        for phrases, correction in self._guesses(word, term):
            meanings = _best_of(*({phrase: 1.0} | self._meanings(phrase) for phrase in phrases))
            guessed = self._reading(
                {meaning: likeness * _GUESSED for meaning, likeness in meanings.items()}
            )
            if guessed.phrases:
                return guessed._replace(correction=correction)
        return reading

    def _guesses(self, word: str, term: str) -> Iterator[tuple[list[Phrase], str]]:
        """Yields what an unknown word may stand for, the safest first, and what to call that."""
        yield [(other,) for other in sorted(self._thesaurus.terms_like(word))], ""
        for phrase in self._index.phrases_with_initials(term)[:1]:
            yield [phrase], " ".join(phrase)
        if len(term) < _SHORTEST_GUESS or not term[0].isalpha():
            return
        for other in (longer := self._index.terms_starting(term, 4))[:1]:
            yield [(completed,) for completed in longer], other
        for cut in range(1, min(len(term), _LONGEST_GUESS) - 1):
            swapped = term[:cut] + term[cut + 1] + term[cut] + term[cut + 2 :]
            if swapped in self._index.term_spellings:
                yield [(swapped,)], swapped
        alike = [
            (likeness, other)
            for spellings in (self._index.term_spellings, self._thesaurus.spellings)
            for other, likeness in spellings.nearest(term, _LEAST_LIKENESS)
            if other[0] == term[0] and len(term) > _SHORTEST_GUESS
        ]
        for _, other in sorted(alike, key=lambda pair: -pair[0]):
            yield [(other,)], other
        for cut in range(_SHORTEST_GUESS, min(len(term) - _SHORTEST_GUESS, _LONGEST_GUESS) + 1):
            yield [(term_of(term[:cut]), term[cut:])], f"{term[:cut]} {term[cut:]}"

    def _meanings(self, phrase: Phrase) -> Likenesses:
        """Returns the phrases that the office's thesaurus and ours give for a phrase."""
        likenesses: Likenesses = {}
        for source in (phrase, *self._office_words.get(phrase, ())):
            if source != phrase:
                likenesses[source] = _OFFICE_WORD
            for meaning in self._thesaurus.meanings(source):
                if not meaning.language or meaning.language in self._index.languages:
                    likenesses[meaning.phrase] = max(
                        meaning.likeness, likenesses.get(meaning.phrase, 0)
                    )
        return likenesses

    def _reading(self, phrases: Likenesses) -> Reading:
        """Keeps the phrases that the catalog has, and finds where it has them."""
        held: Likenesses = {}
        series: dict[float, Bitmap] = defaultdict(int)
        codes = 0
        for phrase, likeness in phrases.items():
            terms = tuple(term for term in phrase if term not in self._stop_terms) or phrase
            for place, bitmap in self._postings(terms).items():
                held[terms] = max(likeness, held.get(terms, 0))
                if place is Field.LABEL:
                    codes |= bitmap
                else:
                    series[round(likeness * _FIELD_WORTH[place], 2)] |= bitmap
        return Reading(held, dict(series), codes)

    def _postings(self, terms: Phrase) -> dict[Field, Bitmap]:
        """Returns the series or codes that have all of the terms, by field."""
        if len(terms) == 1:
            return self._index.postings(terms[0])
        postings_by_term = [self._index.postings(term) for term in terms]
        if not (postings_by_term and all(postings_by_term)):
            return {}

        def within(place: Field, or_place: Field | None = None) -> Bitmap:
            either = place if or_place is None else or_place
            return reduce(
                and_,
                (postings.get(place, 0) | postings.get(either, 0) for postings in postings_by_term),
            )

        # A definition is long enough to hold the words of many phrases by chance.
        by_field = {
            Field.NAME: within(Field.NAME),
            Field.KEYWORD: within(Field.KEYWORD),
            Field.BREAKDOWN: within(Field.NAME, Field.BREAKDOWN),
            Field.ASIDE: within(Field.NAME, Field.ASIDE),
            Field.LABEL: within(Field.LABEL),
        }
        return {place: bitmap for place, bitmap in by_field.items() if bitmap}


def _best_of(*sets: Likenesses) -> Likenesses:
    best: Likenesses = {}
    for phrases in sets:
        for phrase, likeness in phrases.items():
            best[phrase] = max(likeness, best.get(phrase, 0))
    return best
