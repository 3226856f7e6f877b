"""Collects everything that a manifest gives a name to."""

import json
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from manifest_server.check.rule import ManifestNames
from manifest_server.common.values import walk
from manifest_server.manifest import Manifest, Tool

_HOLD_VALUES = {"enum", "const", "default", "example", "examples", "codelist"}


class _ToolNames(NamedTuple):
    inputs: frozenset[str]
    outputs: frozenset[str]
    values: frozenset[str]


def names_in(manifest: Manifest, tool_texts: Iterable[str]) -> ManifestNames:
    others = {
        manifest.server,
        *(name for resource in manifest.resources for name in (resource.name, resource.uri)),
    }
    for prompt in manifest.prompts:
        others |= {prompt.name, *(argument["name"] for argument in prompt.arguments)}
    identities = tuple((tool.id, tool.name) for tool in manifest.tools)
    return _names(
        manifest.server, identities, tuple(map(_names_in_tool, tool_texts)), frozenset(others)
    )


@lru_cache(maxsize=64)
def _names(
    server: str,
    identities: tuple[tuple[str, str], ...],
    of_tools: tuple[_ToolNames, ...],
    others: frozenset[str],
) -> ManifestNames:
    """Merges the names, and remembers them: equal names as one object are quick to compare."""
    inputs = frozenset().union(*(of_tool.inputs for of_tool in of_tools))
    outputs = frozenset().union(*(of_tool.outputs for of_tool in of_tools))
    values = frozenset().union(*(of_tool.values for of_tool in of_tools))
    former = frozenset((first, name) for first, name in identities if first != name)
    tools = frozenset(name for _, name in identities)
    return ManifestNames(server, tools, former, inputs, outputs, values | others)


@lru_cache(maxsize=1024)
def _names_in_tool(text: str) -> _ToolNames:
    tool = Tool((), json.loads(text))
    inputs, outputs, values = set(tool.inputs), set(tool.outputs), set()
    for path, value in walk(tool.raw):
        if path[-2:-1] == ("properties",):
            (outputs if path[0] == "outputSchema" else inputs).add(str(path[-1]))
        elif isinstance(value, str) and _HOLD_VALUES.intersection(path[-2:]):
            values.add(value)
    return _ToolNames(frozenset(inputs), frozenset(outputs), frozenset(values))
