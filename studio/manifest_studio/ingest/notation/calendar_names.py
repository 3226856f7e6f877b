"""Recognises the names of months and quarters, from the Unicode CLDR."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from functools import cache

from babel import Locale

from manifest_server.common.words import fold

LANGUAGES = (
    "en fr es pt de de_AT es_PE it nl ca sv da nb fi is et lv lt pl cs sk sl hr sr sr_Latn bs sq "
    "ro hu bg mk ru uk el tr az hy ka kk uz mn id ms vi th hi ar ar_SY ar_MA fa he zh ja ko sw"
).split()
"""Lists the languages in which offices publish. Loading all of CLDR's would take seconds."""


def month_named(word: str, language: str = "") -> int | None:
    """Returns the number of the month that a word names, if any.

    `language` decides a name such as listopad, which is November in Poland only.
    """
    months = _months().get(word, {})
    return months.get(language) or next(iter(months.values()), None)


def language_of(words: Iterable[str]) -> str:
    """Returns the language that has the most of these words among its months."""
    votes = Counter(language for word in set(words) for language in _months().get(word, {}))
    return max(LANGUAGES, key=votes.__getitem__) if votes else ""


def with_numbered_quarters(text: str) -> str:
    """Returns a folded text in which each name of a quarter has become q1, q2, q3 or q4."""
    numbers, pattern = _quarters()
    return pattern.sub(lambda match: f" q{numbers[match[0]]} ", text)


def _names(kind: str) -> Iterator[tuple[str, int, str]]:
    for language in LANGUAGES:
        names = getattr(Locale.parse(language), kind)
        for context in ("format", "stand-alone"):
            for width in ("wide", "abbreviated"):
                for number, name in names[context][width].items():
                    yield language, number, " ".join(fold(name).split())


@cache
def _months() -> dict[str, dict[str, int]]:
    months: dict[str, dict[str, int]] = defaultdict(dict)
    for language, number, name in _names("months"):
        word = re.sub("^(de |d’)", "", name).rstrip(".")
        if len(word) > 2 and not re.search(r"[\d ]", word):
            months[word][language] = number
            # People shorten a name further than CLDR does.
            if language in LANGUAGES[:5]:
                for short in {word[:3], word[:4]} - {"jui"}:
                    months[short].setdefault(language, number)
    return dict(months)


@cache
def _quarters() -> tuple[dict[str, int], re.Pattern[str]]:
    # The shortest, such as T1, are left to the reader of periods: T may also be four months.
    numbers = {
        name: number
        for _, number, name in _names("quarters")
        if not re.fullmatch("[a-z]?[0-9]?[a-z]?|[iv]+", name)
    }
    names = "|".join(map(re.escape, sorted(numbers, key=len, reverse=True)))
    return numbers, re.compile(f"(?<![a-z0-9])(?:{names})(?![a-z])")
