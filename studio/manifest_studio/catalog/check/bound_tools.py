"""Each tool with what answers it, remembered so that a key press looks again at one tool only."""

from dataclasses import dataclass, field
from functools import lru_cache

from manifest_server.check import Finding
from manifest_server.common.values import ABSENT, as_object
from manifest_server.manifest import Binding, Tool, ToolBinding
from manifest_server.sources.base import SourceCapabilities
from manifest_studio.catalog.check.binding_rules import tool_findings


@dataclass
class BoundTool:
    tool: Tool
    bound: ToolBinding | None
    _last: tuple[SourceCapabilities | None, list[Finding]] | None = None

    def findings(self, offers: dict[str, SourceCapabilities]) -> list[Finding]:
        offer = offers.get(self.bound.source) if self.bound else None
        last = self._last
        if last is None or last[0] is not offer:
            last = self._last = offer, list(tool_findings(self.tool, self.bound, offers))
        return last[1]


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
    own = (entries.get(name, ABSENT) for name in (tool.name, tool.id))
    parts = (tool.raw, binding.raw.get("sources"), *own)
    return _bound_tool(_Key((tool.path, *map(id, parts)), tool, binding))


@lru_cache(maxsize=1024)
def _bound_tool(key: _Key) -> BoundTool:
    return BoundTool(key.tool, key.binding.of_tool(key.tool))
