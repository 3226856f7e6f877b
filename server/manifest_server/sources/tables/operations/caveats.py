"""Tells whether a note on a series touches some periods. In doubt it does."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

from manifest_server.common.values import JsonObject
from manifest_server.common.words import fold
from manifest_server.statistics import Period

# The words are English, French and Spanish. A note in another language always travels.
_YEAR = r"(?<![\d,.])(?:1[89]|20)\d\d(?!\d)"
_BEFORE = (
    r"before|until|till|prior|earlier|previous\w*|preced\w*|older|up to|through|pre|"
    r"avant|jusqu\w*|anterieur\w*|antes|hasta|anterior\w*"
)
_AFTER = (
    r"since|from|after|later|onwards?|subsequent\w*|as of|start\w*|begin\w*|now|post|"
    r"depuis|a partir|apres|ulterieur\w*|desormais|desde|despues|posterior\w*|adelante"
)
_DURING = r"in|for|during|between|en|pour|pendant|entre|para|durante"
_MONTH_OR_QUARTER = r"(?:(?!the\b|l[ea]s?\b|el\b)\w+ )?"
_NAMES_A_BASE = r"(?! ?(?:=|prices|dollars|euros|us\b|ppp|constant|weights|census|base))"

_REACHES_BACK = re.compile(rf"\b(?:{_BEFORE})\b")
_REACHES_ON = re.compile(rf"\b(?:{_AFTER})\b")
_DATED = re.compile(
    rf"(?:^|\b(?:{_DURING}|{_BEFORE}|{_AFTER})(?: to| de| d'| en)? ?{_MONTH_OR_QUARTER})"
    rf"{_YEAR}{_NAMES_A_BASE}"
)
_CHANGE = re.compile(r"chang|rebas|introduc|revis|cambi|modifi|\bnew\b|nouve|nuev|adopt|switch")
_SHORT_RANGE = re.compile(rf"({_YEAR})[-–/](\d\d)(?!\d)")


class _Years(NamedTuple):
    first: int = date.min.year
    last: int = date.max.year


def caveats_for(record: JsonObject, periods: Period) -> dict[str, str]:
    """Returns the break and the limitation of a series, each whole, if they touch the periods."""
    caveats = {}
    for field, years_of in (
        ("series_break", _years_of_break),
        ("limitation", _years_of_limitation),
    ):
        if text := record.get(field):
            first, last = (date.fromordinal(day).year for day in periods)
            if any(years.first <= last and first <= years.last for years in years_of(text)):
                caveats[field] = text
    return caveats


@lru_cache(maxsize=1024)
def _years_of_break(text: str) -> list[_Years]:
    """Returns the years that a break touches: its own, and those before if it speaks of them.

    The later figures are on the basis that the rest of the record describes.
    """
    text = fold(text)
    if not all(map(_DATED.search, _sentences(text)[:1])):
        return [_Years()]
    years = _years_in(text)
    return [years._replace(first=date.min.year) if _REACHES_BACK.search(text) else years]


@lru_cache(maxsize=1024)
def _years_of_limitation(text: str) -> list[_Years]:
    """Returns the years that each sentence is about, or all years if it names none."""
    spans = []
    for sentence in _sentences(fold(text)):
        years = _years_in(sentence) if _DATED.search(sentence) else _Years()
        is_change = _CHANGE.search(sentence)
        if is_change or _REACHES_BACK.search(sentence):
            years = years._replace(first=date.min.year)
        if is_change or _REACHES_ON.search(sentence):
            years = years._replace(last=date.max.year)
        spans.append(years)
    return spans


def _sentences(text: str) -> list[str]:
    return re.split(r"(?<=[.;!?])\s+|\n+", text.strip())


def _years_in(text: str) -> _Years:
    years = list(map(int, re.findall(_YEAR, text)))
    # 2019-21 may be a range of years. If it is a month, the span only grows.
    for start, end in _SHORT_RANGE.findall(text):
        years.append(max(int(start), int(start[:2] + end) + (100 if start[2:] == "99" else 0)))
    return _Years(min(years), max(years))
