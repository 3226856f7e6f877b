"""Parses a spreadsheet's number format, such as `#,##0.0;[Red](#,##0.0);"-"`."""

import operator
import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple


class TokenKind(Enum):
    LITERAL = auto()
    CURRENCY = auto()
    DIGIT = auto()
    POINT = auto()
    COMMA = auto()
    PERCENT = auto()
    EXPONENT = auto()
    FRACTION = auto()
    GENERAL = auto()
    TEXT = auto()
    DATE = auto()
    """Marks a part of a date or of a time."""


class FormatToken(NamedTuple):
    kind: TokenKind
    text: str


class Condition(NamedTuple):
    """A condition, such as [>100], says which numbers a section is for."""

    compare: Callable[[float, float], bool]
    limit: float


class FormatSection(NamedTuple):
    """A section is one of the parts between a format's semicolons."""

    tokens: list[FormatToken]
    condition: Condition | None

    def has(self, *kinds: TokenKind) -> bool:
        return any(token.kind in kinds for token in self.tokens)


_LONGEST_CODE = 1000
_COMPARISONS = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "=": operator.eq,
    "<>": operator.ne,
}
_SECTION = re.compile(r'((?:"[^"]*"?|\[[^\]]*\]|[\\_*].|[^;])*);', re.DOTALL)
_CONDITION = re.compile(r"\[(<=|>=|<>|<|>|=) *(-?[0-9]*\.?[0-9]+(?:E[-+]?[0-9]+)?)\]", re.I)
_TOKEN = re.compile(
    r"""
      "(?P<LITERAL_quoted>[^"]*)"? | [\\!](?P<LITERAL_escaped>.)
    | \[\$(?P<CURRENCY>[^\]-]+)[^\]]*\]
    | (?P<GENERAL>General|G/標準|G/通用格式|G/표준)
    | (?P<EXPONENT>E[-+][0#]+)
    | (?P<DATE>\[(?:h+|m+|s+)\]|AM/PM|A/P|y+|m+|d+|h+|s+(?:\.0+)?|g+e+|bbbb)
    | \[[^\]]*\] | [_*].
    | (?P<FRACTION>[?#0]+/[?#0-9]+)
    | (?P<DIGIT>[0#?]) | (?P<POINT>\.) | (?P<COMMA>,) | (?P<PERCENT>%) | (?P<TEXT>@)
    | (?P<LITERAL>.)
    """,
    re.VERBOSE | re.IGNORECASE | re.DOTALL,
)
"""Colours, locales, padding and fills match no group, since they change nothing that is read."""


def sections_of(code: str) -> list[FormatSection]:
    return [_parse_section(part) for part in _SECTION.findall(code[:_LONGEST_CODE] + " ;")]


def _parse_section(code: str) -> FormatSection:
    tokens = [
        FormatToken(TokenKind[match.lastgroup.partition("_")[0]], match[match.lastgroup])
        for match in _TOKEN.finditer(code)
        if match.lastgroup
    ]
    match = _CONDITION.search(code)
    return FormatSection(
        tokens, Condition(_COMPARISONS[match[1]], float(match[2])) if match else None
    )
