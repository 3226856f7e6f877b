"""Says which source and operation answers each tool and resource."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, JsonPath, as_object, as_text, pointer, walk
from manifest_server.common.words import listed, quoted
from manifest_server.manifest.model import Resource, Tool
from manifest_server.manifest.reading import parse_document, refuse_newer_format
from manifest_server.sources import KINDS
from manifest_server.sources.base import Operation, SourceKind

FORMAT_VERSION = 1
_DEFAULT_SOURCES = {"tables": {"kind": "tables"}}


@dataclass(frozen=True)
class ToolBinding:
    source: str
    operation: Operation
    inputs: dict[str, str]
    """The operation's parameter for each of the tool's inputs that has one."""

    def entry(self) -> JsonObject:
        return {"source": self.source, "operation": self.operation.name, "inputs": self.inputs}


@dataclass(frozen=True)
class ResourceBinding:
    source: str
    operation: str

    def entry(self) -> JsonObject:
        return {"source": self.source, "operation": self.operation}


@dataclass(frozen=True)
class Binding:
    raw: JsonObject

    @property
    def sources(self) -> dict[str, JsonObject]:
        return as_object(self.raw.get("sources")) or _DEFAULT_SOURCES

    @cached_property
    def available(self) -> dict[str, JsonObject]:
        """Returns the sources, and the documents, which have no settings and so need no entry."""
        has_documents = any(source["kind"] == "documents" for source in self.sources.values())
        if has_documents or "documents" in self.sources:
            return dict(self.sources)
        return self.sources | {"documents": {"kind": "documents"}}

    @property
    def kinds(self) -> dict[str, SourceKind]:
        return {name: KINDS[settings["kind"]] for name, settings in self.available.items()}

    @cached_property
    def operations(self) -> dict[str, Mapping[str, Operation]]:
        """Returns each source's operations."""
        return {name: kind.operations(self.available[name]) for name, kind in self.kinds.items()}

    @cached_property
    def resources(self) -> dict[str, Mapping[str, str]]:
        """Returns the titles of what each source can serve as a resource."""
        return {name: kind.resources(self.available[name]) for name, kind in self.kinds.items()}

    def of_tool(self, tool: Tool) -> ToolBinding | None:
        """Returns what answers a tool: what its entry says, or else the operation of its name or
        id.

        An entry of null says that nothing does.
        """
        entries = as_object(self.raw.get("tools"))
        for name in (tool.name, tool.id):
            if name in entries:
                return self._bound(tool, entries[name]) if entries[name] else None
        for name in (tool.id, tool.name):
            if bound := self._bound(tool, {"operation": name}):
                return bound
        return None

    def of_resource(self, resource: Resource) -> ResourceBinding | None:
        entries = as_object(self.raw.get("resources"))
        if resource.uri in entries:
            entry = as_object(entries[resource.uri])
        elif resource.text("text").strip():
            return None
        else:
            entry = {"operation": resource.uri.partition("://")[2]}
        for source in self.candidates(entry):
            if entry.get("operation") in self.resources[source]:
                return ResourceBinding(source, entry["operation"])
        return None

    def candidates(self, entry: JsonObject) -> Iterator[str]:
        return (source for source in self.available if entry.get("source", source) == source)

    def _bound(self, tool: Tool, entry: JsonObject) -> ToolBinding | None:
        for source in self.candidates(entry):
            if operation := self.operations[source].get(entry["operation"]):
                explicit = as_object(entry.get("inputs"))
                return ToolBinding(source, operation, _matched_inputs(tool, operation, explicit))
        return None


def _matched_inputs(tool: Tool, operation: Operation, explicit: JsonObject) -> dict[str, str]:
    taken = {explicit[name] for name in tool.inputs if name in explicit}
    matched = {}
    for name, tool_input in tool.inputs.items():
        if name in explicit:
            parameter = explicit[name]
        else:
            parameter = operation.parameter_for(name, tool_input.codelist)
            parameter = None if parameter in taken else parameter
            taken.add(parameter)
        if parameter:
            matched[name] = parameter
    return matched


def parse_binding(data: bytes, name: str) -> Binding:
    document = parse_document(data, name, _text_places)
    refuse_newer_format(document.value, name, FORMAT_VERSION)
    for path, fault in _faults(document.value):
        line = document.line_of(path)
        raise InputError(tr("{file}, line {line}: {fault}.", file=name, line=line, fault=fault))
    return Binding(document.value)


def write_binding(binding: Binding) -> str:
    from manifest_server.manifest.yaml_text import write_yaml

    return write_yaml({"formatVersion": FORMAT_VERSION, "sources": binding.sources, **binding.raw})


def _text_places(document: Any) -> Iterator[JsonPath]:
    return (path for path, _ in walk(document) if len(path) > 1)


def _faults(raw: Any) -> Iterator[tuple[JsonPath, str]]:
    if not isinstance(raw, dict):
        yield (), tr("the file must hold the sections sources, tools and resources")
        return
    for section in ("sources", "tools", "resources"):
        if not isinstance(raw.get(section) or {}, dict):
            yield (section,), tr("{place} must hold entries by name", place=pointer((section,)))
    for name, settings in as_object(raw.get("sources")).items():
        if (kind := as_text(as_object(settings).get("kind"))) not in KINDS:
            path = ("sources", name, "kind")
            fault = tr(
                "{place} must be {choices}, and is {given}",
                place=pointer(path),
                choices=listed(KINDS, "or"),
                given=quoted(kind),
            )
            yield path, fault
    binding = Binding(raw)
    for section in ("tools", "resources"):
        for name, entry in as_object(raw.get(section)).items():
            if entry is not None:
                yield from _entry_faults((section, name), as_object(entry), binding)


def _entry_faults(
    path: JsonPath, entry: JsonObject, binding: Binding
) -> Iterator[tuple[JsonPath, str]]:
    if "source" in entry and as_text(entry["source"]) not in binding.available:
        yield _not_among((*path, "source"), binding.available)
    by_source = binding.operations if path[0] == "tools" else binding.resources
    offered = [name for source in binding.candidates(entry) for name in by_source[source]]
    if entry.get("operation") not in offered:
        yield _not_among((*path, "operation"), offered)
    inputs = entry.get("inputs") or {}
    if not isinstance(inputs, dict) or not all(
        isinstance(to, str | None) for to in inputs.values()
    ):
        path = (*path, "inputs")
        yield path, tr("{place} must give a parameter's name for each input", place=pointer(path))


def _not_among(path: JsonPath, choices: Iterable[str]) -> tuple[JsonPath, str]:
    return path, tr("{place} must be {choices}", place=pointer(path), choices=listed(choices, "or"))
