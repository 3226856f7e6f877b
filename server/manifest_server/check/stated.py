"""The range and the default that an input's description states."""

import re
from typing import NamedTuple

from manifest_server.check.prose import is_readable
from manifest_server.manifest.model import Input, Tool

# Not part of a date, a code, a decimal comma or a number with a unit of another size.
_END = r"(-?\d{1,3}(?:,\d{3})+|-?\d{1,15}(?:\.\d{1,9})?)(?![\w%/:]|[.,]\d| ?[KMG]i?B)"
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
    r"(?:\bdefaults?(?: value)?(?: is| to| of)?|par défaut|por defecto|predeterminado)"
    rf"(?: ?[:=] ?| ){_VALUE}"
)
_DEFAULT_AFTER = r"(?<![\w.,])()(\d+) (?:by default|par défaut|por defecto)"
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
    if not re.fullmatch(r"-?[0-9,]{1,20}(\.[0-9]{1,9})?", text) or not text.strip("-,"):
        return None
    digits = text.replace(",", "")
    return float(digits) if "." in digits else int(digits)


def stated_for(one: Input, tool: Tool) -> Stated:
    text = one.description
    if not is_readable(text, tool.description):
        return Stated()
    defaults = _all(_DEFAULT, text) + _all(_DEFAULT_AFTER, text)
    default = "".join(defaults[0]) if len(defaults) == 1 else None
    if one.type not in ("integer", "number"):
        return Stated(default=default)
    text = re.sub(_AN_EXAMPLE, "", text, flags=re.IGNORECASE)
    if not re.search("year|annee|ano|period", one.name):
        text = re.sub(_YEARS, "", text)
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
