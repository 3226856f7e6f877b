"""The range and the default that an input's description states."""

import re
from typing import NamedTuple

from manifest_server.check.prose import is_readable
from manifest_server.manifest.model import Input, Tool

# Not part of a date, a code, a decimal comma or a number with a unit of another size.
_END = r"(-?\d{1,3}(?:[,\s]\d{3})+|-?\d{1,15}(?:\.\d{1,9})?)(?![\w%/:]|[.,]\d| ?[KMG]i?B)"
_NUMBER = rf"(?<![\w.,/:-]){_END}"
_RANGE = (
    rf"(?:between|entre) {_NUMBER} (?:and|et|y) {_END}|"
    rf"{_NUMBER}(?: (?:to|a|à) | ?[-–] ?|\.\.){_END}"
)
_LOWEST = rf"(?:\bmin(?:imum|imo)?\.?(?: of| is| de)?:?|at least|au moins|al menos) {_NUMBER}"
_HIGHEST = (
    r"(?:\bm[aá]x(?:imum|imo)?\.?(?: of| is| de)?:?|at most|up to|no more than|capped at|au plus|"
    rf"jusqu'à|hasta) {_NUMBER}"
)
_VALUE = (
    r"""(?:["'`]([^"'`]{1,40})["'`]|(-?\d{1,3}(?:,\d{3})+|[\w-]+(?:\.\d+)?)(?=\s*(?:$|[.,;)])))"""
)
_DEFAULT = (
    r"(?:\bdefaults?(?: value)?(?: is| to| of)?|par défaut|por defecto|predeterminado|"
    r"(?:if|when) (?:left out|omitted),|si se omite,|si omis,)"
    rf"(?: ?[:=] ?| ){_VALUE}"
)
_DEFAULT_AFTER = (
    r"(?<![\w.,])()(\d+) (?:by default|par défaut|por defecto|(?:if|when) (?:left out|omitted|not "
    r"given))"
)
_DEFAULT_IN_BRACKETS = r"\bdefaults?(?: is| to)? \w+ \((\w{2,3})\)"  # as in "French (fr)"
_ADVICE = r"[^;.(]*\b(?:usually|often|enough|typical|suffi\w+|souvent|suele)\b[^;.)]*"
_YEARS = r"\b(?:19|20)\d\d(?:[-–]| to )(?:19|20)\d\d\b"
_AN_EXAMPLE = (
    r"(?:e\.g\.|for example|such as|\blike\b|par exemple|por ejemplo|typically|recommended)[^;)]*"
)


class Stated(NamedTuple):
    minimum: float | None = None
    maximum: float | None = None
    default: str | None = None

    def allows(self, number: float) -> bool:
        too_low = self.minimum is not None and number < self.minimum
        return not too_low and (self.maximum is None or number <= self.maximum)

    @property
    def range(self) -> str:
        if self.minimum is None or self.maximum is None:
            return f"at most {self.maximum}" if self.minimum is None else f"at least {self.minimum}"
        return f"{self.minimum} to {self.maximum}"


def number_in(text: str) -> float | None:
    text = "".join(text.split())
    if not re.fullmatch(r"-?[0-9,]{1,20}(\.[0-9]{1,9})?", text) or not text.strip("-,"):
        return None
    digits = text.replace(",", "")
    return float(digits) if "." in digits else int(digits)


def stated_for(one: Input, tool: Tool) -> Stated:
    text = one.description
    if not is_readable(text, tool.description):
        return Stated()
    defaults = _all(_DEFAULT, text) + _all(_DEFAULT_AFTER, text)
    defaults = defaults or _all(_DEFAULT_IN_BRACKETS, text)
    default = "".join(defaults[0]) if len(defaults) == 1 else None
    if one.type not in ("integer", "number"):
        return Stated(default=default)
    text = re.sub(f"{_AN_EXAMPLE}|{_ADVICE}", "", text, flags=re.IGNORECASE)
    if not re.search("year|annee|ano|period", one.name):
        text = re.sub(_YEARS, "", text)
    return _with_range(text, default)


def stated_limit(tool: Tool) -> float | None:
    """The most matches that the tool's own description promises."""
    found = _all(_HIGHEST + r" (?:matches|results|series|résultats|resultados)", tool.description)
    return number_in(found[0][0]) if len(found) == 1 else None


def stated_choices(one: Input) -> list[str]:
    """The short codes that end its description, as in "Language: en, fr or es"."""
    match = re.search(
        r"(?::|one of) ((?:\w{1,8}, )+\w{1,8},? (?:or|ou|o) \w{1,8})\.?$", one.description
    )
    return re.split(r",? (?:or|ou|o) |, ", match[1]) if match else []


def _with_range(text: str, default: str | None) -> Stated:
    ranges = [[number_in(end) for end in found if end] for found in _all(_RANGE, text)]
    if len(ranges) == 1:
        return Stated(ranges[0][0], ranges[0][1], default)
    lowest, highest = _all(_LOWEST, text), _all(_HIGHEST, text)
    return Stated(
        number_in(lowest[0][0]) if len(lowest) == 1 else None,
        number_in(highest[0][0]) if len(highest) == 1 else None,
        default,
    )


def _all(pattern: str, text: str) -> list[tuple[str, ...]]:
    return [match.groups("") for match in re.finditer(pattern, text, re.IGNORECASE)]
