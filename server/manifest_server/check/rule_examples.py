"""Picks from a rule's bad and good example what an officer can read without knowing JSON."""

from collections.abc import Iterator
from functools import cache
from typing import Any, NamedTuple

from manifest_server.check.rules import RULES
from manifest_server.common.messages import Message, tr
from manifest_server.common.values import JsonPath, value_at, walk


class WordingExamples(NamedTuple):
    """Holds the lines of a faulty wording, and those of the same wording put right."""

    bad: list[str]
    good: list[str]


@cache
def wording_examples(rule_id: str) -> WordingExamples | None:
    """Returns a rule's examples, or None if they differ in settings and not in words."""
    for rule in RULES:
        if rule.id == rule_id:
            bad, good = list(_lines_of(rule.bad)), list(_lines_of(rule.good))
            return WordingExamples(bad, good) if bad and good and bad != good else None
    return None


def _lines_of(example: Any) -> Iterator[str]:
    for path, value in walk(example):
        is_an_argument = len(path) == 2 and path[0] == "example"
        if isinstance(value, Message) or is_an_argument or path in (("name",), ("version",)):
            owner = _owner_of(example, path)
            if is_an_argument:
                yield tr("Example call: {name} = {value}", name=path[1], value=value)
            elif isinstance(owner, str):
                yield tr("{name}: {text}", name=owner, text=value)
            elif isinstance(value, str):
                yield value


def _owner_of(example: Any, path: JsonPath) -> object:
    """Returns the name of the input, tool or resource that holds a text, if the example has one."""
    if path[0] == "inputs":
        return path[1]
    return value_at(example, (*path[:2], "uri" if path[0] == "resources" else "name"))
