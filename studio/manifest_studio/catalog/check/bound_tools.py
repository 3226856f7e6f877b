"""Caches each tool's binding and findings, so that a key press checks only one tool again."""

from dataclasses import dataclass, field
from functools import lru_cache

from manifest_server.check import Finding
from manifest_server.common.values import ABSENT, as_object
from manifest_server.manifest import Binding, Tool, ToolBinding
from manifest_server.sources.base import SourceCapabilities
from manifest_studio.catalog.check.binding_rules import tool_findings


@dataclass
class BoundTool:
    """Holds a tool, what answers it, and its findings for the source as last seen."""

    tool: Tool
    bound: ToolBinding | None
    _cached: tuple[SourceCapabilities | None, list[Finding]] | None = None

    def findings(self, capabilities: dict[str, SourceCapabilities]) -> list[Finding]:
        of_source = capabilities.get(self.bound.source) if self.bound else None
        cached = self._cached
        if cached is None or cached[0] is not of_source:
            findings = list(tool_findings(self.tool, self.bound, capabilities))
            cached = self._cached = of_source, findings
        return cached[1]


@dataclass(frozen=True)
class _Key:
    """Compares by identity, which an edit keeps for all that it leaves unchanged.

    It holds the tool and the binding, so that no other value can take their identities.
    """

    identities: tuple[object, ...]
    tool: Tool = field(compare=False)
    binding: Binding = field(compare=False)


def bound_tool(tool: Tool, binding: Binding) -> BoundTool:
    entries = as_object(binding.raw.get("tools"))
    tool_entries = (entries.get(name, ABSENT) for name in (tool.name, tool.id))
    parts = (tool.raw, binding.raw.get("sources"), *tool_entries)
    return _bound_tool(_Key((tool.path, *map(id, parts)), tool, binding))


@lru_cache(maxsize=1024)
def _bound_tool(key: _Key) -> BoundTool:
    return BoundTool(key.tool, key.binding.of_tool(key.tool))
