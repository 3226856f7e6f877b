"""Reduces words to what search compares: without accents, plurals or national spellings."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache

import regex
import Stemmer

from manifest_server.common.words import UNSPACED, fold

ENGLISH = "en"
THESAURUS_LANGUAGES = (ENGLISH, "fr", "es")

_STOP_WORDS = {
    "en": "a an and are as at be by did do does for from has have how in is it its me much of on "
    "or s show tell that the their there to was were what when where which with",
    "fr": "a au aux avec d dans de des du en est et l la le les ou par pour qu quel quelle quelles "
    "quels qui selon sont sur un une y",
    "es": "a al con cual cuales de del el en es hay la las los para por que se segun un una y",
    "pt": "a ao aos as com da das de do dos e em na nas no nos o os ou para pela pelo por que um",
    "it": "a al alla con da degli dei del della delle di e gli il in la le nel nella per",
    "ca": "a amb d de del dels el els en i l la les per",
    "ro": "al ale cu de din dupa in la pe pentru si",
    "de": "am auf aus bei das dem den der des die fur im in je mit nach und von zu zum zur",
    "nl": "aan bij de een en het in met naar op van voor",
    "sv": "av efter for i med och pa till",
    "da": "af efter for i med og pa til",
    "no": "av etter for i med og pa til",
    "fi": "ja mukaan on seka tai",
    "pl": "do i na oraz w wedlug z",
    "tr": "bir gore icin ile ve",
    "id": "dan dari dengan di menurut untuk yang",
    "ru": "в для и из к на от по с",
    "el": "ανα και κατα σε της του των",
    "ar": "على عن في من حسب",
    "hi": "और का की के में से",
}
_ASCII_WORDS = (
    bytes(
        ord(character.lower() if character.isalnum() else " ") for character in map(chr, range(128))
    )
    * 2
)
_WORD = regex.compile(rf"(?V1){UNSPACED}+|[[\p{{L}}\p{{N}}\p{{M}}]--{UNSPACED}]+")
_IS_UNSPACED = re.compile(UNSPACED).match
_AND_OVER = re.compile(r"\+(?<=\d\+)")

_NOT_PLURALS = frozenset({"aids", "arms", "goods", "news", "pays", "series", "species", "mais"})
_PLURAL = re.compile(r"(?<=..[^aeiou])ies$|(?:(?<=ss|sh|ch)|(?<=.ax|.ex))es$|(?<=...)(?<![su])s$")
_AMERICAN_SPELLINGS = [
    (re.compile(british), american)
    for british, american in (
        (r"(?<=...)our(?=$|s$|ed$|er|ing|hood|able)", "or"),
        (r"(?<=...)is(?=ation|e[drs]?$|ers$|ing$)", "iz"),
        (r"(?<=..[tb])re(?=s?$)", "er"),
        (r"(?<=gram)me", ""),
        (r"(?<=^def|^off|^lic)ence", "ense"),
        (r"(?<=[a-z])[ao]e(?=mi|di|tal|a$|al$|co|sar)", "e"),
        (r"(?<=...l)l(?=ment|ed$|ers?$|ing$)", ""),
        (r"^ageing", "aging"),
        (r"^tonne", "ton"),
        (r"^sulph", "sulf"),
    )
]


def split_words(text: str) -> list[str]:
    """Returns the words in small letters. A script without spaces gives overlapping pairs."""
    text = text.replace("%", " percent ").replace("$", " dollar ")
    if "+" in text:
        text = _AND_OVER.sub(" over ", text)
    if text.isascii():  # several times faster than a pattern
        return text.encode().translate(_ASCII_WORDS).decode().split()
    words: list[str] = []
    for word in _WORD.findall(unicodedata.normalize("NFKC", text).lower()):
        if _IS_UNSPACED(word):
            words += [word[start : start + 2] for start in range(max(len(word) - 1, 1))]
        else:
            words.append(word)
    return words


@lru_cache(maxsize=65_536)
def term_of(word: str) -> str:
    """Returns the one spelling under which a word is indexed and looked up."""
    term = _respelled(word)
    if term in _NOT_PLURALS:
        return term
    return _PLURAL.sub(lambda ending: "y" if ending[0] == "ies" else "", term)


def terms_of(text: str) -> tuple[str, ...]:
    return tuple(map(term_of, split_words(text)))


def _respelled(word: str) -> str:
    word = fold(word)
    for british, american in _AMERICAN_SPELLINGS:
        word = british.sub(american, word)
    return word


def stems_of(word: str, language: str) -> set[str]:
    """Returns the Snowball stems with and without accents, because people leave accents out."""
    if (stemmer := _stemmer(language)) is None:
        return set()
    spellings = {_respelled(word)} if language == ENGLISH else {word, fold(word)}
    return {f"{language}:{fold(stemmer.stemWord(spelling))}" for spelling in spellings}


@cache
def _stemmer(language: str) -> Stemmer.Stemmer | None:
    try:
        # Without its cache a stemmer keeps nothing between calls, and threads can share it.
        return Stemmer.Stemmer({"nb": "no", "nn": "no"}.get(language, language), 0)
    except (KeyError, UnicodeError):
        return None


def stop_terms(languages: Iterable[str]) -> frozenset[str]:
    """Returns the terms of the words that carry no subject in these languages."""
    return frozenset(terms_of(" ".join(_STOP_WORDS.get(language, "") for language in languages)))


def likeliest_language(terms: Counter[str], vocabularies: dict[str, set[str]]) -> str:
    """Returns the language that knows the most of these terms, or English if none knows any."""

    def known_count(language: str) -> int:
        return sum(
            terms[term] for term in stop_terms([language]) | vocabularies.get(language, set())
        )

    def stop_word_count(language: str) -> int:
        return sum(terms[term] for term in stop_terms([language]))

    # Portuguese shares many nouns with Spanish, so the little words count for more.
    return max(
        _STOP_WORDS, key=lambda language: known_count(language) + 8 * stop_word_count(language)
    )
