"""Reads thesaurus.txt, which gives other words for the same subject in three languages."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import NamedTuple

from manifest_server.sources.tables.search.languages import (
    THESAURUS_LANGUAGES,
    split_words,
    stems_of,
    term_of,
    terms_of,
)
from manifest_server.sources.tables.search.spellings import Spellings

Phrase = tuple[str, ...]
"""A phrase is its terms, in their order."""

LONGEST_PHRASE = 7

_SAME = 0.9
_RELATED = 0.72


class Meaning(NamedTuple):
    """Holds a phrase that may answer another, and how well it does."""

    phrase: Phrase
    language: str
    """It is empty where the meaning holds in any language."""
    likeness: float


class Thesaurus:
    """Knows groups of synonyms across languages, and one-way relations between phrases."""

    def __init__(self, lines: Iterable[str]) -> None:
        self._synonyms: dict[Phrase, list[list[tuple[Phrase, str]]]] = defaultdict(list)
        self._related: dict[Phrase, list[Phrase]] = defaultdict(list)
        self._words: dict[str, set[str]] = defaultdict(set)
        for line in lines:
            asked, is_relation, answers = line.partition(">")
            if is_relation:
                for phrase in _phrases(asked):
                    self._related[phrase] += _phrases(answers)
            elif line and not line.startswith("#"):
                self._add_synonyms(line)

    def _add_synonyms(self, line: str) -> None:
        group = []
        for language, texts in zip(THESAURUS_LANGUAGES, line.split("|"), strict=True):
            self._words[language].update(split_words(texts))
            group += [(phrase, language) for phrase in _phrases(texts)]
        for phrase in dict(group):
            self._synonyms[phrase].append(group)

    def knows(self, phrase: Phrase) -> bool:
        return phrase in self._synonyms or phrase in self._related

    def meanings(self, phrase: Phrase) -> Iterator[Meaning]:
        """Yields the synonyms of a phrase, what is related to any of them, and its synonyms."""
        synonyms = list(self._synonyms_of(phrase, _SAME))
        yield from synonyms
        # Relations are written once, and hold for a phrase's translations too.
        is_english = any(meaning[:2] == (phrase, "en") for meaning in synonyms)
        sources = [phrase, *(meaning.phrase for meaning in synonyms if not is_english)]
        first_names = [group[0][0] for group in self._synonyms.get(phrase, ())]
        for source in dict.fromkeys([*sources, *first_names]):
            for related in self._related.get(source, ()):
                yield Meaning(related, "", _RELATED)
                yield from self._synonyms_of(related, _RELATED * _SAME)

    def _synonyms_of(self, phrase: Phrase, likeness: float) -> Iterator[Meaning]:
        for group in self._synonyms.get(phrase, ()):
            yield from (Meaning(other, language, likeness) for other, language in group)

    def terms_like(self, word: str) -> set[str]:
        """Returns the terms that share a stem with the word, in any of the three languages."""
        stems = (stem for language in THESAURUS_LANGUAGES for stem in stems_of(word, language))
        return {term for stem in stems for term in self._terms_by_stem.get(stem, ())}

    @cached_property
    def vocabularies(self) -> dict[str, set[str]]:
        return {language: set(map(term_of, words)) for language, words in self._words.items()}

    @cached_property
    def spellings(self) -> Spellings:
        return Spellings(sorted(phrase[0] for phrase in self._synonyms if len(phrase) == 1))

    @cached_property
    def _terms_by_stem(self) -> dict[str, set[str]]:
        by_stem = defaultdict(set)
        for language, words in self._words.items():
            for word in words:
                for stem in stems_of(word, language):
                    by_stem[stem].add(term_of(word))
        return by_stem


def _phrases(texts: str) -> list[Phrase]:
    return [phrase for text in texts.split(",") if (phrase := terms_of(text))]


@cache
def our_thesaurus() -> Thesaurus:
    return Thesaurus(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").splitlines())
