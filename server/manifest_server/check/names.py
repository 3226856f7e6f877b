"""Everything that a manifest gives a name to."""

import json
from collections.abc import Iterable
from functools import lru_cache

from manifest_server.check.rule import ManifestNames
from manifest_server.common.values import walk
from manifest_server.manifest import Manifest, Tool

_HOLD_VALUES = {"enum", "const", "default", "example", "examples", "codelist"}
_ToolNames = tuple[frozenset[str], frozenset[str], frozenset[str]]


def names_in(manifest: Manifest, tool_texts: Iterable[str]) -> ManifestNames:
    others = {
        manifest.server,
        *(name for one in manifest.resources for name in (one.name, one.uri)),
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
    """Remembered, so that equal names are one object, which is quick to compare."""
    inputs, outputs, values = (frozenset().union(*(one[at] for one in of_tools)) for at in range(3))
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
    return frozenset(inputs), frozenset(outputs), frozenset(values)
