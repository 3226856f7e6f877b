"""Reads and writes YAML with JSON's types only.

PyYAML's own would turn NO into false and 010 into 8.
"""

import json
import math
import re
from collections.abc import Callable, Iterable
from typing import Any

import yaml

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonPath, value_at
from manifest_server.manifest.json_text import repeated_key_cause
from manifest_server.manifest.limits import (
    MAX_DEPTH,
    MAX_VALUES,
    TOO_DEEP,
    TOO_MANY_VALUES,
    MalformedTextError,
)

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,300})(\.[0-9]+)?([eE][-+]?[0-9]+)?$")
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


def parse_yaml(
    text: str, text_places: Callable[[Any], Iterable[JsonPath]]
) -> tuple[Any, dict[JsonPath, int]]:
    """Returns the value, and the offset at which each of its parts starts.

    At the `text_places` of the value, an unquoted 1.10 or true stays the text that was typed.
    """
    try:
        root = yaml.compose(text, Loader=yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        offset = error.problem_mark.index if error.problem_mark else None
        raise MalformedTextError(_cause(error), offset) from None
    except yaml.reader.ReaderError as error:
        raise MalformedTextError(tr("it holds a control character"), error.position) from None
    except RecursionError:
        raise MalformedTextError(TOO_DEEP) from None
    if root is None:
        raise MalformedTextError(tr("it is empty apart from comments"))
    builder = _Builder()
    value = builder.build(root, (), root)
    for path in list(text_places(value)):
        if path in builder.typed:
            value_at(value, path[:-1])[path[-1]] = builder.typed[path]
    return value, builder.offsets


def _cause(error: yaml.MarkedYAMLError) -> str:
    problem = error.problem or tr("it is not YAML")
    if problem.startswith("mapping values are not allowed"):
        return tr("a text that holds a colon needs quotes, or the line is indented wrongly")
    if "'\\t'" in problem:
        return tr("YAML is indented with spaces, and this line has a tab")
    return f"{error.context}, {problem}" if error.context else problem


class _Builder:
    def __init__(self) -> None:
        self.offsets: dict[JsonPath, int] = {}
        self.typed: dict[JsonPath, str] = {}
        self._count = 0

    def build(self, node: yaml.Node, path: JsonPath, start: yaml.Node) -> Any:
        self.offsets[path] = start.start_mark.index
        self._count += 1
        if len(path) > MAX_DEPTH:
            raise MalformedTextError(TOO_DEEP, node.start_mark.index)
        if self._count > MAX_VALUES:
            raise MalformedTextError(TOO_MANY_VALUES)
        if isinstance(node, yaml.SequenceNode):
            return [self.build(item, (*path, index), item) for index, item in enumerate(node.value)]
        if isinstance(node, yaml.MappingNode):
            members = self._members(node, len(path)).items()
            return {name: self.build(value, (*path, name), key) for name, (key, value) in members}
        return node.value if getattr(node, "style", None) else self._unquoted(node.value, path)

    def _members(self, node: yaml.Node, depth: int) -> dict[str, tuple[yaml.Node, yaml.Node]]:
        self._count += len(node.value)
        if depth > MAX_DEPTH or self._count > MAX_VALUES:
            raise MalformedTextError(TOO_DEEP if depth > MAX_DEPTH else TOO_MANY_VALUES)
        merged: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        explicit: dict[str, tuple[yaml.Node, yaml.Node]] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise MalformedTextError(
                    tr("a text that starts with a bracket needs quotes"), key.start_mark.index
                )
            if key.value in explicit:
                raise MalformedTextError(repeated_key_cause(key.value), key.start_mark.index)
            sources = value.value if isinstance(value, yaml.SequenceNode) else [value]
            is_merge = key.value == "<<" and not key.style
            if is_merge and all(isinstance(source, yaml.MappingNode) for source in sources):
                for source in reversed(sources):
                    merged |= self._members(source, depth + 1)
            else:
                explicit[key.value] = key, value
        return merged | explicit

    def _unquoted(self, text: str, path: JsonPath) -> Any:
        if text.lower() in _WORDS:
            value = _WORDS[text.lower()]
        elif _NUMBER.match(text) and math.isfinite(float(text)):
            value = json.loads(text)
        else:
            return text
        if value is not None:
            self.typed[path] = text
        return value


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True

    def represent_text(self, text: str) -> yaml.ScalarNode:
        style = "|" if "\n" in text else None
        if _NUMBER.match(text) or text.lower() in _WORDS or re.search("[\x85\u2028\u2029]", text):
            style = '"'
        return self.represent_scalar("tag:yaml.org,2002:str", text, style)


_Dumper.add_representer(str, _Dumper.represent_text)


def write_yaml(value: Any) -> str:
    # Folding long lines would turn one reworded sentence into a diff of several lines.
    return yaml.dump(value, Dumper=_Dumper, sort_keys=False, allow_unicode=True, width=10**9)
