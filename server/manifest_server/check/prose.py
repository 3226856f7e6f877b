"""Reads a description: its words, its verbs, and which of its parts are there."""

import re
from functools import lru_cache

from manifest_server.check.sentences import Sentence, cues_in, family_members, read_sentences
from manifest_server.common.messages import tr
from manifest_server.common.words import UNSPACED, fold, quoted
from manifest_server.manifest import (
    Input,
    Tool,
    is_readable,
    known_languages,
    language_of,
    listed_words,
    little_words,
    mentions_in,
)

DESCRIPTION_PARTS = {
    "does": tr("What it does"),
    "returns": tr("What comes back"),
    "when": tr("When to use it"),
    "first": tr("What to do first"),
}
_LONGEST_CITATION = 110
GIVING_VERBS = ("searching_verb", "giving_verb")
VERBS = (*GIVING_VERBS, "writing_verb", "computing_verb", "analysing_verb", "other_verb")


def read_input(field: Input, tool: Tool) -> list[Sentence]:
    return read_sentences(field.description, tool.description)


def advice_for(text: str, key: str) -> str:
    """Returns words to offer the writer of this text, in its own language."""
    language = language_of(text)
    return (language and language.advice.get(key)) or known_languages()["en"].advice[key]


def words_of(text: str) -> list[str]:
    """Returns a text's folded words.

    Identifiers come apart: getRef_area gives get, ref and area.
    """
    return re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))


@lru_cache(maxsize=1024)
def stems(text: str) -> frozenset[str]:
    """Returns the words that carry meaning, cut short so that observation meets observations."""
    little = little_words()
    words = [word for word in words_of(text) if word not in little and len(word) > 2]
    if not text.isascii() and re.search(UNSPACED, text):
        return frozenset(
            word[start : start + 3] for word in words for start in range(len(word) - 2)
        )
    return frozenset(word.removesuffix("s")[:6] for word in words)


def subjects_of(sentences: list[Sentence]) -> frozenset[str]:
    """Returns the sentences' stems, and the cues that mean the same in every language."""
    cues = {
        f"{family}{member}"
        for family in ("result.", "step.")
        for member in family_members(sentences, family)
    }
    cues |= {"a_code" for sentence in sentences if sentence.cues("a_code")}
    return stems(" ".join(sentence.text for sentence in sentences)) | cues


def verb_of(word: str, verbs: frozenset[str]) -> str | None:
    """Returns the verb of which this word is the plain or the third-person form."""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((form for form in forms if form in verbs), None)


def opening_word(sentence: str) -> str:
    """Returns the first word that is not a lead-in such as "This tool"."""
    return next(
        (word for word in words_of(sentence)[:8] if word not in listed_words("lead_in")), ""
    )


def verb_in_name(name: str) -> str | None:
    """Returns the verb that a name starts with, perhaps after a prefix as in data360_get_data."""
    words = words_of(name)
    candidates = [*words[:1], *words[1:-1][:2]]
    return next((word for word in candidates if word in listed_words(*VERBS)), None)


def description_parts(tool: Tool, tool_names: frozenset[str]) -> dict[str, bool] | None:
    """Tells which DESCRIPTION_PARTS a description has.

    None says that we cannot read its language.
    """
    text = tool.description
    if not text.strip():
        return dict.fromkeys(DESCRIPTION_PARTS, False)
    if not is_readable(text):
        return None

    def says(*names: str) -> bool:
        return any(any(cues_in(read_sentences(text), name)) for name in names)

    named = {mention.name for mention in mentions_in(text)}
    opening = opening_word(text)
    returns = says("returns", "result") or verb_of(opening, listed_words(*GIVING_VERBS)) is not None
    return {
        "does": returns or verb_of(opening, listed_words(*VERBS)) is not None,
        "returns": returns or bool(named & set(tool.outputs)),
        "when": says("when", "purpose"),
        "first": bool(named & (tool_names - {tool.name})) or says("prerequisite"),
    }


def cite(text: str) -> str:
    """Quotes a sentence, or a part of one, for a message."""
    return quoted(text.rstrip(". "), _LONGEST_CITATION)
