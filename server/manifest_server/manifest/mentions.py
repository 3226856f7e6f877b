"""Finds where a text names something. Only identifiers count: in backticks, or in snake_case."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_WORD = "A-Za-z0-9_"
_ADDRESS = r"[A-Za-z][A-Za-z+]{0,20}://\S+"
_SNAKE_CASE = r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)+"
_MENTION = re.compile(
    rf"{_ADDRESS}|`(?P<quoted>[^`\s]+)`|(?<![{_WORD}])(?P<bare>{_SNAKE_CASE})(?![{_WORD}])"
)


class Mention(NamedTuple):
    name: str
    start: int
    end: int
    quoted: bool


def mentions_in(text: str) -> Iterator[Mention]:
    for match in _MENTION.finditer(text):
        if name := match["quoted"] or match["bare"]:
            yield Mention(name, *match.span(), quoted=bool(match["quoted"]))


def with_mentions_renamed(text: str, old: str, new: str) -> str:
    """Returns a text in which the mentions of a name follow its renaming.

    A plain word such as "limit" may be prose, and follows only inside backticks.
    """
    if not old or old not in text:
        return text
    is_word = old.isalnum()

    def renamed(match: re.Match[str]) -> str:
        if match["name"] is None:
            return match[0]
        if text.count("`", 0, match.start()) % 2:
            return new
        if is_word:
            return old
        return f"`{new}`" if new.isalnum() else new

    pattern = rf"{_ADDRESS}|(?<![{_WORD}])(?P<name>{re.escape(old)})(?![{_WORD}])"
    return re.sub(pattern, renamed, text)
