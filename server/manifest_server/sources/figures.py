"""A published value as a number, and when it must not be served as one."""

import re
from collections.abc import Collection
from functools import lru_cache

_NUMBER = r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
PUBLISHED_VALUE = re.compile(rf"(?:(?:[<>]=?|[≤≥]) ?)?{_NUMBER}")
"""A number, or a bound such as <2.5."""

_SECRECY = r"confiden|suppress|supprim|suprim|geheim|vertraulich|disclosive|secret(?!ar)"
# "Not disclosed" is no such negation: it says that the figure is withheld.
_NEGATED_SECRECY = re.compile(
    r"\b(?:(?:not|non|no|não|nao|nicht|niet|pas|sans|sin|without)[- ]?|un)"
    rf"(?:{_SECRECY})\w*",
    re.IGNORECASE,
)
# PU is how the World Bank's Data360 writes public.
_FREE = re.compile(rf"f|free\b.*|pu|public|{_NEGATED_SECRECY.pattern}")
_STATISTICAL_CONFIDENCE = re.compile(
    r"(?<!\bin[- ])(?<!strict )\bconfiden(?:ce|za)\b", re.IGNORECASE
)
# SDMX's Q, Eurostat's c among its other flags, its newer @C and |C, and the same in words.
_SUPPRESSED = re.compile(
    r"(^|[ ,;(\[])([QC]|[bdefinprsuz]{0,3}c[bdefinprsuz]{0,3})($|[ ,;)\]])|^[qx]$|[@|][CNP]$"
    rf"|(?i:{_SECRECY}|disclos|not for publication)"
)
_SDMX_SUPPRESSED = re.compile(r"(^|[ ,;(\[])Q($|[ ,;:)\]])")
_MISSING = re.compile(r"^[HLMOmz]$|(?i:missing|not (applicable|available|collected))")
_POWERS = {2: "hundreds", 3: "thousands", 6: "millions", 9: "billions", 12: "trillions"}


class Figure(float):
    """A number that remembers its published digits, so that the text can say 12.40."""

    __slots__ = ("published",)
    published: str


def number_of(published: str) -> int | Figure | None:
    """None for an empty value and for a bound, neither of which may pass for a figure."""
    if not published or published[0] in "<>≤≥":
        return None
    if published.lstrip("+-").isdigit():
        return int(published)
    figure = Figure(published)
    figure.published = published
    return figure


def scale_in_words(multipliers: Collection[int | None]) -> str | None:
    """Says what the distinct values of UNIT_MULT in an answer mean, unless they change nothing."""
    if not any(multipliers):
        return None
    if len(multipliers) > 1:
        return "Differs by row: multiply each OBS_VALUE by 10 to the power of its UNIT_MULT."
    (power,) = multipliers
    if power in _POWERS:
        return f"The figures are in {_POWERS[power]}: multiply each OBS_VALUE by 10^{power}."
    return f"Multiply each OBS_VALUE by 10^{power}."


def is_free(confidentiality: str) -> bool:
    """Only SDMX's F or Data360's PU, as a code or in words, or no mark lets a figure out."""
    return not confidentiality or bool(_FREE.fullmatch(confidentiality.lower()))


@lru_cache(maxsize=1024)
def is_withheld(status: str, confidentiality: str = "") -> bool:
    status = _STATISTICAL_CONFIDENCE.sub("_", _NEGATED_SECRECY.sub("_", status))
    return not is_free(confidentiality) or bool(_SUPPRESSED.search(status))


@lru_cache(maxsize=1024)
def is_withheld_in_table(status: str, confidentiality: str) -> bool:
    """In a project's own table, an F is the officer's decision, and only SDMX's Q overrules it."""
    if confidentiality.upper() == "F":
        return bool(_SDMX_SUPPRESSED.search(status))
    return is_withheld(status, confidentiality)


def stands_for_nothing(value: str, status: str) -> bool:
    """Some systems write 0 where the status says that there is no figure."""
    return _says_missing(status) and number_of(value) == 0


@lru_cache(maxsize=1024)
def is_ordinary(status: str, confidentiality: str = "") -> bool:
    """Whether a value with these marks is served as it is, whatever it is."""
    return not is_withheld(status, confidentiality) and not _says_missing(status)


@lru_cache(maxsize=1024)
def _says_missing(status: str) -> bool:
    return bool(_MISSING.search(status))
