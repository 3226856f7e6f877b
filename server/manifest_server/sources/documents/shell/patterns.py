"""The regular expressions of grep, sed and rg."""

import re
from typing import Literal

import regex

from manifest_server.common.errors import CallError
from manifest_server.common.words import quoted

Syntax = Literal["basic", "extended", "perl", "fixed"]
Pattern = regex.Pattern[str]

_POSIX_PIECE = re.compile(r"\[\^?\]?(?:\[:\w+:\]|[^\]])*\]|\\?.", re.DOTALL)
_OPERATORS = set("(){}|+?")
_ESCAPES = {r"\<": r"\m", r"\>": r"\M", r"\`": r"\A", r"\'": r"\Z"}


def translated(pattern: str, syntax: Syntax) -> str:
    if syntax in ("perl", "fixed"):
        return pattern if syntax == "perl" else regex.escape(pattern)
    pieces = _POSIX_PIECE.findall(pattern)
    if syntax == "basic":
        pieces = _as_extended(pieces)
    return "".join(
        # In POSIX a backslash between brackets is itself.
        one.replace("\\", "\\\\") if one.startswith("[") else _ESCAPES.get(one, one)
        for one in pieces
    )


def _as_extended(pieces: list[str]) -> list[str]:
    flipped = [
        one[-1] if one[-1] in _OPERATORS and len(one) == 2 else "\\" * (one in _OPERATORS) + one
        for one in pieces
    ]
    extended: list[str] = []
    for one, after in zip(flipped, [*flipped[1:], "|"], strict=False):
        before = extended[-1] if extended else "|"
        is_itself = (
            (one == "^" and before not in ("(", "|"))
            or (one == "$" and after not in (")", "|"))
            or (one in ("*", "+", "?") and before in ("(", "|", "^"))
        )
        extended.append("\\" * is_itself + one)
    return extended


def compiled(expression: str, written: str, syntax: Syntax, ignore_case: bool) -> Pattern:
    longest = regex.POSIX if syntax != "perl" and "|" in expression else 0
    try:
        return regex.compile(expression, longest | (regex.IGNORECASE if ignore_case else 0))
    except (regex.error, RecursionError, OverflowError) as error:
        cause = getattr(error, "msg", "it is too complex")
        raise CallError(
            f"The pattern {quoted(written)} is not valid: {cause}. To find the text as it is, "
            "use grep -F."
        ) from None
