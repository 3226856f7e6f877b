"""Counts, compares and lists words, in any script."""

import re
import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from typing import Literal

from manifest_server.common.messages import Message, join_texts, tr, trn

_HAN_AND_KANA = "\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff"
_THAI_AND_KIN = "\u0e00-\u0fff\u1000-\u109f\u1780-\u17ff"  # with Lao, Tibetan, Burmese and Khmer

# Rough lengths of a word in running text. Exact counts would need a dictionary for each language.
_CHARACTERS_PER_WORD = {f"[{_HAN_AND_KANA}]": 1.7, f"[{_THAI_AND_KIN}]": 4.0}

UNSPACED = f"[{_HAN_AND_KANA}{_THAI_AND_KIN}]"
"""Matches one character of a script that puts no spaces between its words."""


def count_words(text: str) -> int:
    if text.isascii() or not re.search(UNSPACED, text):
        return len(text.split())
    estimate = sum(
        len(re.findall(script, text)) / length for script, length in _CHARACTERS_PER_WORD.items()
    )
    return round(estimate) + len(re.findall(r"\w+", re.sub(UNSPACED, " ", text)))


def fold(text: str) -> str:
    """Returns a text without letter case and accents.

    The marks of other scripts are letters, and stay.
    """
    if text.isascii():
        return text.lower()
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))
    return unicodedata.normalize("NFC", bare).replace("œ", "oe").replace("æ", "ae")


def nearest_spellings(
    word: str, known: Iterable[str], count: int = 3, cutoff: float = 0.6
) -> list[str]:
    """Returns the known spellings most like `word`, best first."""
    spellings = {fold(name): name for name in known}
    return [spellings[match] for match in get_close_matches(fold(word), spellings, count, cutoff)]


def listed(items: Iterable[str], last: Literal["and", "or"] = "and", most: int = 20) -> str:
    """Returns 'a, b and c', cut short with a count after `most`."""
    words = list(items)
    if len(words) > most:
        shown, left_out = join_texts(", ", words[:most]), len(words) - most
        return trn("{items} and {count} more", "{items} and {count} more", left_out, items=shown)
    if len(words) < 2:
        return join_texts("", words)
    first_items = join_texts(", ", words[:-1])
    if last == "or":
        return tr("{items} or {last}", items=first_items, last=words[-1])
    return tr("{items} and {last}", items=first_items, last=words[-1])


def shortened(text: str, most: int = 60) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def printable(text: str) -> str:
    """Returns a text on one line, with what a terminal would hide or obey written as an escape."""
    if text.isprintable():
        return text
    return "".join(
        character if character.isprintable() else ascii(character)[1:-1] for character in text
    )


def quoted(text: str, most: int = 60) -> str:
    """Quotes someone's text for a message. A long one is cut, unless it is itself a message."""
    shown = text if isinstance(text, Message) else printable(shortened(text, most))
    return tr('"{text}"', text=shown)
