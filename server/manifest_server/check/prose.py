"""Reading a description: its sentences, its words, and which of its parts are there."""

import re
from functools import lru_cache

from manifest_server.check import lexicon
from manifest_server.manifest.language import READABLE, language_of, little_words
from manifest_server.manifest.mentions import mentions_in
from manifest_server.manifest.model import Tool
from manifest_server.words import UNSPACED, fold

_LITTLE_WORDS = little_words()

PARTS = {
    "does": "What it does",
    "returns": "What comes back",
    "when": "When to use it",
    "first": "What to do first",
}


def is_readable(text: str, context: str = "") -> bool:
    """A text too short to tell is taken to be in the language of its `context`."""
    return (language_of(text) or language_of(context)) in READABLE


def sentences(text: str) -> list[str]:
    pieces = re.split(r"(?<!e\.g\.)(?<!i\.e\.)(?<=[.!?])\s+|\n+|(?<=。)", text)
    return [piece.strip() for piece in pieces if piece.strip()]


def words_of(text: str) -> list[str]:
    """Folded, and with identifiers taken apart: getRef_area gives get, ref and area."""
    return re.findall(r"[^\W_]+", fold(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)))


@lru_cache(maxsize=1024)
def stems(text: str) -> frozenset[str]:
    """Its words that carry meaning, cut short so that observation meets observations."""
    words = [word for word in words_of(text) if word not in _LITTLE_WORDS and len(word) > 2]
    if not text.isascii() and re.search(UNSPACED, text):
        return frozenset(word[at : at + 3] for word in words for at in range(len(word) - 2))
    return frozenset(word.removesuffix("s")[:6] for word in words)


def phrase_in(text: str, phrases: frozenset[str]) -> str | None:
    """The first of the phrases, of up to three words each, that the text has."""
    words = words_of(text)
    runs = (" ".join(words[at : at + n]) for at in range(len(words)) for n in (1, 2, 3))
    return next((run for run in runs if run in phrases), None)


def has_any(text: str, phrases: frozenset[str]) -> bool:
    return phrase_in(text, phrases) is not None


def verb_of(word: str, verbs: frozenset[str]) -> str | None:
    """The verb of which this word is the plain or the third-person form."""
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((form for form in forms if form in verbs), None)


def opening_word(sentence: str) -> str:
    """The first word that is not a lead-in such as "This tool"."""
    words = words_of(sentence)
    return next((word for word in words[:8] if word not in lexicon.LEAD_INS), "")


def verb_in_name(name: str) -> str | None:
    """The verb that a name starts with, perhaps after a prefix as in data360_get_data."""
    words = words_of(name)
    candidates = [*words[:1], *words[1:-1][:2]]
    return next((word for word in candidates if word in lexicon.VERBS), None)


def parts_of(tool: Tool, tool_names: frozenset[str]) -> dict[str, bool] | None:
    """Which of PARTS the description has, or None if it is in a language that we cannot read."""
    text = tool.description
    if not text.strip():
        return dict.fromkeys(PARTS, False)
    if not is_readable(text):
        return None
    named = {mention.name for mention in mentions_in(text)}
    names_another = bool(named & (tool_names - {tool.name}))
    opening = opening_word(text)
    returns = has_any(text, lexicon.RETURNS) or verb_of(opening, lexicon.GIVING_VERBS) is not None
    return {
        "does": returns or verb_of(opening, lexicon.VERBS) is not None,
        "returns": returns or bool(named & set(tool.outputs)),
        "when": has_any(text, lexicon.WHEN) or bool(re.search(lexicon.PURPOSE, text)),
        "first": names_another or has_any(text, lexicon.FIRST),
    }
