"""Loads the check's languages from their files in languages/, and tells which one a text is in.

Descriptions are a sentence or two, full of identifiers, and must be judged at every key press.
Counting the little words that a language cannot do without suits that better than a model does. A
file that holds nothing else keeps a neighbouring language from being taken for a readable one.
"""

import json
import re
from collections import Counter
from functools import cache, cached_property, lru_cache
from pathlib import Path

from manifest_server.common.words import fold

_IDENTIFIERS = r"`[^`]*`|\b[^\W_]*_\w+|(?<!\S)\S+://\S+"
_WORDS_FOR_EACH_LITTLE_ONE = 12
_CLEAR_LEAD = 2


class Language:
    """Holds a language's file, which docs/languages.md describes.

    All but its advice is held without case or accents.
    """

    def __init__(self, file: Path) -> None:
        content = json.loads(file.read_bytes())
        self.code = file.stem
        self.name: str = content["name"]
        self.advice: dict[str, str] = content.get("advice", {})
        self.little_words = _split(content["little_words"])
        self.is_readable = "phrases" in content
        self._content = content

    def __repr__(self) -> str:
        return f"Language({self.code})"

    @cached_property
    def words(self) -> dict[str, frozenset[str]]:
        return {name: _split(lines) for name, lines in self._content.get("words", {}).items()}

    @cached_property
    def phrases(self) -> dict[str, list[str]]:
        lists = self._content.get("phrases", {})
        return {name: fold("\n".join(lines)).splitlines() for name, lines in lists.items()}

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Returns every whole word that its file has."""
        written = " ".join(phrase for phrases in self.phrases.values() for phrase in phrases)
        in_phrases = re.findall(r"(?<![\w<*])[a-z]+(?![\w>*])", written)
        return self.little_words.union(in_phrases, *self.words.values())

    @cached_property
    def values(self) -> dict[str, dict[str, str]]:
        """Returns what the words for numbers and for languages stand for."""
        return {
            kind: {fold(word): value for word, value in meanings.items()}
            for kind, meanings in self._content.get("values", {}).items()
        }


def _split(lines: list[str]) -> frozenset[str]:
    return frozenset(fold(" ".join(lines)).split())


@cache
def known_languages() -> dict[str, Language]:
    files = sorted(Path(__file__).with_name("languages").glob("*.json"))
    return {file.stem: Language(file) for file in files}


@cache
def readable_languages() -> tuple[Language, ...]:
    return tuple(language for language in known_languages().values() if language.is_readable)


@cache
def listed_words(*lists: str) -> frozenset[str]:
    """Returns the words of these lists in every language, for names, which may be in any."""
    known = readable_languages()
    return frozenset().union(
        *(language.words.get(name, ()) for language in known for name in lists)
    )


@cache
def little_words() -> frozenset[str]:
    return frozenset().union(*(language.little_words for language in readable_languages()))


@cache
def languages_by_little_word() -> dict[str, list[Language]]:
    speakers: dict[str, list[Language]] = {}
    for language in known_languages().values():
        for word in language.little_words:
            speakers.setdefault(word, []).append(language)
    return speakers


@lru_cache(maxsize=4096)
def _evidence(text: str) -> tuple[Counter[Language], int] | None:
    """Counts each language's little words, and all words. Returns None for another script."""
    prose = fold(re.sub(_IDENTIFIERS, " ", text))
    if not prose.isascii():
        letters = [letter for letter in prose if letter.isalpha()]
        if sum(not letter.isascii() for letter in letters) * 10 > len(letters):
            return None
    words, speakers = re.findall(r"[a-z]+", prose), languages_by_little_word()
    return Counter(language for word in words for language in speakers.get(word, ())), len(words)


def language_of(text: str) -> Language | None:
    """Returns a text's language, or None if it is too short to tell or not in Latin script."""
    scores, length = _evidence(text) or (Counter(), 0)
    (best, lead), (_, second) = [*scores.most_common(2), (None, 0), (None, 0)][:2]
    return best if lead > second and lead * _WORDS_FOR_EACH_LITTLE_ONE >= length else None


def languages_to_read_in(
    text: str, context: tuple[Language, ...] | None = None
) -> tuple[Language, ...]:
    """Returns the languages to read a text in: its context's, unless it clearly shows another."""
    if (evidence := _evidence(text)) is None:
        return ()
    scores = evidence[0]
    best = max(scores.values(), default=0)
    likeliest = tuple(language for language in readable_languages() if scores[language] == best)
    if context is None:
        return likeliest
    kept = tuple(language for language in context if scores[language] > best - _CLEAR_LEAD)
    is_shown = all(scores[language] < best for language in context) and (
        context or language_of(text)
    )
    return (*kept, *likeliest) if is_shown else kept


def is_readable(text: str, context: str = "") -> bool:
    """Tells whether the check knows a text's language.

    A text too short to tell is taken to be in the language of its `context`.
    """
    language = language_of(text) or (_evidence(text) and language_of(context))
    return isinstance(language, Language) and language.is_readable


def language_code(name: str) -> str | None:
    """Returns a language's code, given that code or its name in any language that we read."""
    for language in readable_languages():
        codes = language.values.get("language", {})
        if code := codes.get(fold(name), name if name in codes.values() else None):
            return code
    return None
