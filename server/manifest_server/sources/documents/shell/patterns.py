"""Converts the regular expressions of grep, sed and rg to Python's."""

import re
from enum import Enum, auto

import regex

from manifest_server.common.errors import CallError
from manifest_server.common.words import quoted

Pattern = regex.Pattern[str]

_POSIX_PIECE = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\?.", re.DOTALL)
_OPERATORS = set("(){}|+?")
_ESCAPES = {r"\<": r"\m", r"\>": r"\M", r"\`": r"\A", r"\'": r"\Z"}


class Syntax(Enum):
    """Names a dialect of regular expressions."""

    BASIC = auto()
    EXTENDED = auto()
    PERL = auto()
    FIXED = auto()


def to_regex(pattern: str, syntax: Syntax) -> str:
    """Returns a pattern as the `regex` module reads it."""
    if syntax is Syntax.PERL:
        return pattern
    if syntax is Syntax.FIXED:
        return regex.escape(pattern)
    pieces = _POSIX_PIECE.findall(pattern)
    if syntax is Syntax.BASIC:
        pieces = _as_extended(pieces)
    return "".join(
        # In POSIX a backslash between brackets is itself.
        piece.replace("\\", "\\\\") if piece.startswith("[") else _ESCAPES.get(piece, piece)
        for piece in pieces
    )


def _flip_escape(piece: str) -> str:
    """Swaps an operator and its escaped form, which mean the opposite in the basic syntax."""
    if piece in _OPERATORS:
        return "\\" + piece
    return piece[-1] if len(piece) == 2 and piece[-1] in _OPERATORS else piece


def _as_extended(pieces: list[str]) -> list[str]:
    flipped = list(map(_flip_escape, pieces))
    extended: list[str] = []
    for piece, after in zip(flipped, [*flipped[1:], "|"], strict=False):
        before = extended[-1] if extended else "|"
        is_literal = (
            (piece == "^" and before not in ("(", "|"))
            or (piece == "$" and after not in (")", "|"))
            or (piece in ("*", "+", "?") and before in ("(", "|", "^"))
        )
        extended.append("\\" + piece if is_literal else piece)
    return extended


def compile_pattern(expression: str, written: str, syntax: Syntax, ignore_case: bool) -> Pattern:
    longest = regex.POSIX if syntax is not Syntax.PERL and "|" in expression else 0
    try:
        return regex.compile(expression, longest | (regex.IGNORECASE if ignore_case else 0))
    except (regex.error, RecursionError, OverflowError) as error:
        cause = getattr(error, "msg", "it is too complex")
        raise CallError(
            f"The pattern {quoted(written)} is not valid: {cause}. To find the text as it is, "
            "use grep -F."
        ) from None
