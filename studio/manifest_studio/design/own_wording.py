"""Recognises what the studio wrote into a design, by the templates of the messages it wrote from.

A design holds plain text, which an officer may have reworded. What still has the wording of a
message, in any language that a project can have, is the studio's to bring up to date.
"""

import re
from collections.abc import Callable, Iterator
from functools import cached_property
from string import Formatter
from typing import Any

from manifest_server.common.messages import Message
from manifest_studio.i18n import BUNDLED, Translator, bundled_translator

_NAME = r"[\w-]+(?:\.[\w-]+)*"
_NAMES = re.compile(rf"{_NAME}(?:, {_NAME})*")
_NUMBER = r"[0-9]+(?:[,.\s][0-9]{3})*"


class OwnWording:
    """Finds the texts that are worded like some example messages, whatever their parameters.

    A number in an example stands for any number, and a name for any names with commas between them.
    A message with a plural needs an example of each form.
    """

    def __init__(self, *examples: str) -> None:
        self._examples = [example for example in examples if isinstance(example, Message)]

    def message_of(self, text: str) -> Message | None:
        """Returns the message that a whole text was written from, if there is one."""
        for pattern, example in self._patterns.items():
            if match := pattern.fullmatch(text):
                return _filled_in(example, match)
        return None

    def replace(self, text: str, rewrite: Callable[[Message], str]) -> str:
        """Replaces the longest wording that occurs in a text, wherever it occurs."""
        matches = filter(None, (pattern.search(text) for pattern in self._patterns))
        longest = max(matches, key=lambda match: len(match[0]), default=None)
        if longest is None:
            return text
        example = self._patterns[longest.re]
        return longest.re.sub(lambda match: rewrite(_filled_in(example, match)), text)

    @cached_property
    def _patterns(self) -> dict[re.Pattern[str], Message]:
        return {
            re.compile("".join(_pattern_pieces(example, bundled_translator(code)))): example
            for code in BUNDLED
            for example in self._examples
        }


def _pattern_pieces(message: Message, translator: Translator, prefix: str = "") -> Iterator[str]:
    """Gives each parameter a group, which is named by the path to it through nested messages."""
    captured = set()
    for words, name, _, _ in Formatter().parse(translator.wording_of(message)):
        yield re.escape(words)
        if name is None:
            continue
        value, group = message.parameters[name], prefix + name
        if isinstance(value, Message):
            yield from _pattern_pieces(value, translator, f"{group}__")
        elif name in captured:
            yield f"(?P={group})"
        elif isinstance(value, int) or _NAMES.fullmatch(value):
            captured.add(name)
            yield f"(?P<{group}>{_NUMBER if isinstance(value, int) else _NAMES.pattern})"
        else:
            yield re.escape(value)


def _filled_in(example: Message, match: re.Match[str], prefix: str = "") -> Message:
    """Returns the example with the parameters that the matched text has."""
    parameters: dict[str, Any] = dict(example.parameters)
    for name, value in example.parameters.items():
        if isinstance(value, Message):
            parameters[name] = _filled_in(value, match, f"{prefix}{name}__")
        elif written := match.groupdict().get(prefix + name):
            parameters[name] = (
                int(re.sub(r"\D", "", written)) if isinstance(value, int) else written
            )
    return Message(match[0], example.template, parameters)
