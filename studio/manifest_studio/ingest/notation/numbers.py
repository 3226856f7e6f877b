"""Reads a cell as a published figure and its flag, whichever way its digits are marked."""

import re
import unicodedata
from dataclasses import dataclass
from typing import NamedTuple

from manifest_server.statistics import PUBLISHED_VALUE
from manifest_studio.ingest.choice_values import BracketedFigure, DecimalMark

_NOTHING = frozenset(
    ": . .. ... … na n/a n.a. n.a nan #n/a #n/a! null none nd n.d. n.d n/d s/d missing".split()
)
# These mean different things at different agencies, so they are passed on as the status.
_MARK = re.compile(
    r"[-–—−－‐_/*?†.…·•･×:\s]+|[\[(]\s*([a-z]{1,4}|[-.]+)\s*[\])]|[xcsfzqх]|np|n\.p\."
    r"|suppressed|confidential|secret|not (available|applicable)",
    re.I,
)
_CELL = re.compile(
    r"(?P<lead>[*†]+(?=\s*[-\d])|[(\[][a-z][)\]])?\s*(?P<bound>[<>]=?|[≤≥])?\s*(?P<bracket>\()?(?P<sign>[-+−–])?\s*(?P<before>[$€£¥])?\s*"
    r"(?P<digits>[0-9][0-9.,'’\s]*?|[.,][0-9]+)(?P<power>[eE][-+]?[0-9]+)?"
    r"\s*(?P<after>[%$€£¥])?(?(bracket)\))\s*(?P<flag>[^0-9\s.,].*)?"
)
# Letters such as k and m may be multipliers, and are flags only in Eurostat's files.
_FLAG = re.compile(
    r"[\[(](?:[A-Za-z, ]{1,8}|(?:note )?[0-9]{1,2})[\])]|[*†‡]+|[⁰¹²³⁴-⁹ᵉᵖʳ]+\)?"
    r"|[bcdefprsuEPRC]{1,3}/?"
)
_EUROSTAT_FLAG = re.compile(r"[a-z]{0,4}\s*([@|][A-Z])?")
_FULL_WIDTH = str.maketrans("０１２３４５６７８９．，－△▲", "0123456789.,---")
_FORMS = {
    name: re.compile(
        rf"(?:[0-9]*|[1-9][0-9]{{0,2}}(?:[{group}'’\s][0-9]{{2,3}})*[{group}'’\s][0-9]{{3}})"
        rf"(?:[{mark}][0-9]*)?"
    )
    for name, mark, group in ((DecimalMark.POINT, ".", ","), (DecimalMark.COMMA, ",", "."))
}


class ParsedNumber(NamedTuple):
    value: str
    """Holds the number as the project's tables write it. It is empty for a missing figure."""
    flag: str = ""
    sign: str = ""
    """Holds a sign of the number's unit, such as %."""


@dataclass(frozen=True)
class NumberStyle:
    """Describes how one table writes its numbers and marks the missing ones."""

    decimal: str = DecimalMark.POINT
    missing: frozenset[str] = frozenset()
    """Holds further marks for a missing figure, in lower case."""
    brackets: str = ""
    """Says how to read (356): as "negative", or as "flagged" by its brackets."""
    has_eurostat_flags: bool = False


def looks_like_a_figure(text: str) -> bool:
    match = _CELL.fullmatch(text.translate(_FULL_WIDTH))
    return bool(match and _by_decimal_mark(match["digits"]) and _is_flag(match["flag"], True))


def looks_missing(text: str) -> bool:
    lower = text.lower()
    return not text or lower in _NOTHING or bool(_MARK.fullmatch(text)) or lower.startswith(": ")


def is_bracketed(text: str) -> bool:
    return text.startswith("(") and looks_like_a_figure(text)


def readings_of(text: str) -> dict[str, str]:
    """Returns the digits under each decimal mark that could have written the text."""
    match = _CELL.fullmatch(text.translate(_FULL_WIDTH))
    return _by_decimal_mark(match["digits"]) if match else {}


def _by_decimal_mark(digits: str) -> dict[str, str]:
    return {
        name: re.sub(f"[^0-9{mark}]", "", digits).replace(mark, ".").removesuffix(".")
        for name, mark in ((DecimalMark.POINT, "."), (DecimalMark.COMMA, ","))
        if _FORMS[name].fullmatch(digits)
    }


def _is_flag(text: str | None, is_eurostat: bool) -> bool:
    return not text or bool(
        _FLAG.fullmatch(text) or (is_eurostat and _EUROSTAT_FLAG.fullmatch(text))
    )


def read_number(text: str, style: NumberStyle) -> ParsedNumber | None:
    """Parses a figure or a mark for a missing one, and returns None for any other text."""
    if text and text.lower() in style.missing:
        return ParsedNumber("", text)
    if not text or text.lower() in _NOTHING:
        return ParsedNumber("")
    if text[0] == ":" and _EUROSTAT_FLAG.fullmatch(flag := text[1:].strip()):
        return ParsedNumber("", flag)
    if _MARK.fullmatch(text):
        return ParsedNumber("", unicodedata.normalize("NFKC", text))
    match = _CELL.fullmatch(text.translate(_FULL_WIDTH))
    if not match or not _is_flag(match["flag"], style.has_eurostat_flags):
        return None
    digits = _by_decimal_mark(match["digits"]).get(style.decimal)
    if digits is None or (match["bracket"] and not style.brackets):
        return None
    brackets = style.brackets if match["bracket"] else ""
    sign = "-" if match["sign"] not in (None, "+") or brackets == BracketedFigure.NEGATIVE else ""
    value = f"{match['bound'] or ''}{sign}{digits}{match['power'] or ''}"
    flag = match["flag"] or match["lead"] or ("()" if brackets == BracketedFigure.FLAGGED else "")
    number = ParsedNumber(value, flag, match["before"] or match["after"] or "")
    return number if PUBLISHED_VALUE.fullmatch(value) else None
