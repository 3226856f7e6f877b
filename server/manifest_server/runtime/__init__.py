"""Joins a project to its sources.

That is all that the server does, short of speaking the protocol.
"""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import compact
from manifest_server.manifest import Manifest, Project, Resource
from manifest_server.outbound.hosts import NO_HOSTS, Hosts
from manifest_server.runtime.arguments import InputTypes
from manifest_server.runtime.gaps import (
    ANSWERED_BY,
    BindingGap,
    BindingGapKind,
    binding_gaps,
    missing_outputs,
    refuse_fatal_findings,
    refuse_to_serve,
    tool_gaps,
)
from manifest_server.runtime.tools import BoundTool
from manifest_server.sources.base import Preparable, Source, SourceCapabilities
from manifest_server.sources.tables import operations

__all__ = [
    "ANSWERED_BY",
    "BindingGap",
    "BindingGapKind",
    "InputTypes",
    "Runtime",
    "binding_gaps",
    "missing_outputs",
    "open_for_serving",
    "open_runtime",
    "refuse_fatal_findings",
    "tool_gaps",
]


class ResourceContent(NamedTuple):
    text: str
    mime_type: str


class Runtime:
    def __init__(self, project: Project, sources: dict[str, Source]) -> None:
        self.project = project
        self.manifest = Manifest(project.manifest)
        self._sources = sources
        bound = [
            (tool, binding)
            for tool in self.manifest.tools
            if (binding := project.binding.of_tool(tool))
        ]
        names_by_operation: dict[str, dict[str, str]] = {source: {} for source in sources}
        for tool, binding in bound:
            names_by_operation[binding.source].setdefault(binding.operation.name, tool.name)
        self.tools = {
            tool.name: BoundTool(
                tool, binding, sources[binding.source], names_by_operation[binding.source]
            )
            for tool, binding in bound
        }

    def capabilities(self) -> dict[str, SourceCapabilities]:
        return {name: source.capabilities() for name, source in self._sources.items()}

    def prepare(self) -> None:
        for source in self._sources.values():
            if isinstance(source, Preparable):
                source.prepare()

    def gaps(self) -> list[BindingGap]:
        return list(binding_gaps(self.project, self.capabilities()))

    def mime_type(self, resource: Resource) -> str:
        bound = self.project.binding.of_resource(resource)
        if bound and bound.operation in operations.RESOURCES:
            return "application/json"
        return resource.text("mimeType") or "text/plain"

    async def read(self, resource: Resource) -> ResourceContent:
        text = resource.content
        if bound := self.project.binding.of_resource(resource):
            read = await self._sources[bound.source].read(bound.operation)
            text = read if isinstance(read, str) else compact(read)
        return ResourceContent(text, self.mime_type(resource))


@contextmanager
def open_runtime(project: Project, hosts: Hosts = NO_HOSTS) -> Iterator[Runtime]:
    """Opens the sources that the design uses, and no others."""
    manifest, binding = Manifest(project.manifest), project.binding
    bound = [*map(binding.of_tool, manifest.tools), *map(binding.of_resource, manifest.resources)]
    with ExitStack() as stack:
        sources = {}
        for name in dict.fromkeys(entry.source for entry in bound if entry):
            sources[name] = binding.kinds[name].open(
                _folder(project), binding.available[name], hosts
            )
            stack.callback(sources[name].close)
        yield Runtime(project, sources)


@contextmanager
def open_for_serving(project: Project, hosts: Hosts) -> Iterator[Runtime]:
    """Opens the project's runtime, unless it is too broken to answer rightly."""
    refuse_fatal_findings(project)
    with open_runtime(project, hosts) as runtime:
        refuse_to_serve((gap.tool, gap.message) for gap in runtime.gaps())
        runtime.prepare()
        yield runtime


def _folder(project: Project) -> Path:
    if project.folder is None:
        raise InputError(tr("The project has no data to answer from."))
    return project.folder
