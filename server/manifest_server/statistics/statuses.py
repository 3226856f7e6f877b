"""Says what a status or a confidentiality mark does to a figure, in files and replies alike."""

import re
from enum import IntEnum, StrEnum
from functools import lru_cache


class StatusEffect(IntEnum):
    """Says what a status does to its figure.

    Where a status has several codes, the highest effect holds.
    """

    NONE = 0
    MISSING = 1
    """There is no figure, so a 0 only fills the place."""
    WITHHELD = 2


class StatusScheme(StrEnum):
    USUAL = "usual"
    GRADES = "grades"
    """The letters from A to F grade a figure's quality, as at Statistics Canada."""


_STATUS_CODES = {
    # SDMX's CL_OBS_STATUS. K is "included in another category".
    **dict.fromkeys("ABDEFGIJNPSUVW", StatusEffect.NONE),
    **dict.fromkeys("HKLMO", StatusEffect.MISSING),
    "Q": StatusEffect.WITHHELD,
    # That list has no C. It is the code for "confidential" in CL_CONF_STATUS.
    "C": StatusEffect.WITHHELD,
    # Eurostat's flags, which it joins without a space.
    **dict.fromkeys("bdefinprsu", StatusEffect.NONE),
    **dict.fromkeys("mz", StatusEffect.MISSING),
    "c": StatusEffect.WITHHELD,
}
_WITHHOLDING_ALONE = ("q", "x")
_GRADES = frozenset("ABCDEF")
RESTRICTED_CODES = frozenset("NCDSAOTGME")
"""The codes of SDMX's CL_CONF_STATUS other than F, which is free."""

_BETWEEN_CODES = re.compile(r"[ ,;()\[\]|@]+|:(?: |$)")
_EUROSTAT_CONFIDENTIALITY = re.compile(r"[@|][CNP]$")
_SECRECY = r"confiden|suppress|supprim|suprim|geheim|vertraulich|disclosive|secret(?!ar)"
# "Not disclosed" is no such negation: it says that the figure is withheld.
_NEGATED_SECRECY = re.compile(
    r"\b(?:(?:not|non|no|não|nao|nicht|niet|pas|sans|sin|without)[- ]?|un)"
    rf"(?:{_SECRECY})\w*",
    re.IGNORECASE,
)
# PU is how the World Bank's Data360 writes public.
_FREE = re.compile(rf"(?:f|pu)(?:: .*)?|free\b.*|public|{_NEGATED_SECRECY.pattern}")
_STATISTICAL_CONFIDENCE = re.compile(
    r"(?<!\bin[- ])(?<!strict )\bconfiden(?:ce|za)\b", re.IGNORECASE
)
_WITHHELD_IN_WORDS = re.compile(rf"{_SECRECY}|disclos|not for publication", re.IGNORECASE)
_MISSING_IN_WORDS = re.compile(
    r"missing|not (applicable|available|collected)|included in another", re.IGNORECASE
)


@lru_cache(maxsize=1024)
def effect_of(status: str, scheme: StatusScheme = StatusScheme.USUAL) -> StatusEffect:
    """Reads a status that is written as codes, as words, or as both."""
    if scheme is StatusScheme.GRADES and status in _GRADES:
        return StatusEffect.NONE
    words = _STATISTICAL_CONFIDENCE.sub("_", _NEGATED_SECRECY.sub("_", status))
    pieces = list(map(_codes_in, filter(None, _BETWEEN_CODES.split(status))))
    coded = max(
        (_STATUS_CODES[code] for codes in pieces for code in codes), default=StatusEffect.NONE
    )
    if (
        coded is StatusEffect.WITHHELD
        or status in _WITHHOLDING_ALONE
        or _EUROSTAT_CONFIDENTIALITY.search(status)
        or _WITHHELD_IN_WORDS.search(words)
    ):
        return StatusEffect.WITHHELD
    if _MISSING_IN_WORDS.search(status):
        return StatusEffect.MISSING
    # Among words, an M or an "im" is more likely to be a word too, and a true 0 must stay.
    return coded if all(pieces) else StatusEffect.NONE


def _codes_in(piece: str) -> str:
    """Returns the codes that a piece of a status consists of, and none if it is a word."""
    # Eurostat's longer flags are in alphabetical order, which tells them from "price".
    may_be_joined = piece.islower() and (len(piece) < 4 or list(piece) == sorted(piece))
    is_coded = (len(piece) == 1 or may_be_joined) and set(piece) <= _STATUS_CODES.keys()
    return piece if is_coded else ""


def is_free_to_publish(confidentiality: str) -> bool:
    """Tells whether a confidentiality mark lets a figure be served.

    Only SDMX's F or Data360's PU, as a code or in words, or no mark lets a figure out.
    """
    return not confidentiality or bool(_FREE.fullmatch(confidentiality.lower()))


def is_suppressed(status: str) -> bool:
    """Tells whether the status has SDMX's Q, which can mean nothing else."""
    return "Q" in re.split(r"[ ,;:()\[\]]", status)
