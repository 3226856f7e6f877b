"""Reads a published value as a number, and says when it must not be served as one."""

import re
from collections.abc import Collection
from functools import lru_cache

from manifest_server.statistics.statuses import (
    StatusEffect,
    StatusScheme,
    effect_of,
    is_free_to_publish,
    is_suppressed,
)

_NUMBER = r"[-+]?(?:[0-9]{1,40}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]{1,2})?"
PUBLISHED_VALUE = re.compile(rf"(?:(?:[<>]=?|[≤≥]) ?)?{_NUMBER}")
"""A number, or a bound such as <2.5."""

_POWERS = {2: "hundreds", 3: "thousands", 6: "millions", 9: "billions", 12: "trillions"}


class PublishedNumber(float):
    """Holds a number that remembers its published digits, so that the text can say 12.40."""

    __slots__ = ("published",)
    published: str


def parse_figure(published: str) -> int | PublishedNumber | None:
    """Returns a value's number, or None for an empty value or a bound, which are no figures."""
    if not published or published[0] in "<>≤≥":
        return None
    if published.lstrip("+-").isdigit():
        return int(published)
    figure = PublishedNumber(published)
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


@lru_cache(maxsize=1024)
def is_withheld(
    status: str, confidentiality: str = "", scheme: StatusScheme = StatusScheme.USUAL
) -> bool:
    return (
        not is_free_to_publish(confidentiality)
        or effect_of(status, scheme) is StatusEffect.WITHHELD
    )


@lru_cache(maxsize=1024)
def is_withheld_in_table(status: str, confidentiality: str) -> bool:
    """Tells whether a figure of a project's own table is withheld.

    In a project's own table, an F is the officer's decision, and only SDMX's Q overrules it.
    """
    if confidentiality.upper() == "F":
        return is_suppressed(status)
    return is_withheld(status, confidentiality)


def is_placeholder_zero(value: str, status: str) -> bool:
    """Tells whether a 0 only fills the place of a figure that the status says is missing."""
    return effect_of(status) is StatusEffect.MISSING and parse_figure(value) == 0


@lru_cache(maxsize=1024)
def has_ordinary_status(status: str, confidentiality: str = "") -> bool:
    """Tells whether a value with these marks is served as it is, whatever it is."""
    return is_free_to_publish(confidentiality) and effect_of(status) is StatusEffect.NONE
