"""Splits a sentence into words and marks, each with what a phrase may ask of it."""

import re
from functools import lru_cache
from typing import NamedTuple

from manifest_server.common.words import fold

_TOKEN = re.compile(
    r"\w+://[^\s)\"»]+"
    r"|(?:(?<![\w)])-)?\d{1,3}(?:[, \u00a0\u202f]\d{3})+(?![\w-])"
    r"|(?:(?<![\w)])[-@])?\w+(?:(?:[-–./:]|\.\.|,(?=\d))\w+)*%?"
    r"|[,;:()\[\]<>=#?!–—-]"
)
_QUOTATION = re.compile(
    r"\"([^\"]+)\"|«([^»]+)»|“([^”]+)”|`([^`]+)`|(?<!\w)['‘](\S.{0,80}?)['’](?!\w)"
)
_NUMBER = re.compile(r"-?(?:\d{1,3}(?:[,\s]\d{3}){1,4}|\d{1,15}(?:\.\d{1,9})?)", re.ASCII)
_SPAN_OF_NUMBERS = re.compile(r"(?!\d{4}-\d\d$)(\d+(?:\.\d+)?)([-–]|\.\.)(\d+(?:\.\d+)?)$")
_KEPT_WHOLE = re.compile(r"[\d_@]|//|^\W$|([A-Za-z])\1{3}")
_MARKS = {"?": "<question>", "!": "<exclamation>", "–": "-", "—": "-"}
_SHORTEST_STEM, _LONGEST_STEM = 3, 16


class Token(NamedTuple):
    text: str
    word: str
    """Without case and accents."""
    start: int
    end: int
    keys: frozenset[str]
    """All that stands for it in a phrase: its word, `cit*`, `*ing`, `<number>` and the like."""
    quotation: str
    """The whole of the quotation that it is in, if any."""

    @property
    def is_mark(self) -> bool:
        return "<any>" not in self.keys


def number_in(text: str) -> float | None:
    text = " ".join(text.split())
    if not _NUMBER.fullmatch(text):
        return None
    digits = text.replace(",", "").replace(" ", "")
    return float(digits) if "." in digits else int(digits)


@lru_cache(maxsize=64)
def tokens_of(sentence: str) -> list[Token]:
    quotations = {
        position: match[match.lastindex or 0].strip()
        for match in _QUOTATION.finditer(sentence)
        for position in range(*match.span())
    }
    tokens: list[Token] = []
    for match in _TOKEN.finditer(sentence):
        for offset, text, word, keys in _pieces(match[0]):
            start = match.start() + offset
            if not tokens or (tokens[-1].is_mark and not offset):
                keys |= {"^"}
            if tokens and text.istitle() and text.isalpha() and len(text) > 2:
                keys |= {"<name>"}
            if quotation := quotations.get(start, ""):
                keys |= {"<quoted>"}
            tokens.append(Token(text, word, start, start + len(text), keys, quotation))
    return tokens


@lru_cache(maxsize=8192)
def _pieces(text: str) -> list[tuple[int, str, str, frozenset[str]]]:
    """Splits a written word into its tokens.

    A code or a period stays whole. "drop-down" is two words, and "1-20" a span of numbers.
    """
    spans = [(0, len(text))]
    span = _SPAN_OF_NUMBERS.match(text) if text[0].isdigit() else None
    if span and float(span[1]) < float(span[3]):  # unlike ISO 639-1
        spans = [span.span(group) for group in (1, 2, 3)]
    elif not text.isalpha() and not text.isupper() and not _KEPT_WHOLE.search(text):
        spans = [word.span() for word in re.finditer(r"\w+", text)]
    parts = ((start, text[start:end]) for start, end in spans)
    return [(start, part, fold(part), _keys(part)) for start, part in parts]


def _keys(text: str) -> frozenset[str]:
    word = fold(text)
    if not any(map(str.isalnum, text)):
        return frozenset({"-" if text == ".." else _MARKS.get(text, text)})
    keys = {word, "<any>", f"*{word[-2:]}", f"*{word[-3:]}"}
    keys.update(
        f"{word[:length]}*" for length in range(_SHORTEST_STEM, min(len(word), _LONGEST_STEM) + 1)
    )
    if number_in(text) is not None:
        keys.add("<number>")
    if text[:2] in ("19", "20") and text[:4].isdigit() and not text[4:5].isdigit():
        keys.add("<year>" if len(text) == 4 else "<period>")
    elif text.isupper() and len(text) > 1:
        keys.add("<code>")
    if text[0] == "@":
        keys.add("<mention>")
    return frozenset(keys)
