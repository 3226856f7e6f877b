"""Holds what an importer found, and makes a draft of a choice among it."""

from dataclasses import dataclass, field

from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr
from manifest_server.common.values import JsonObject, as_object
from manifest_server.common.words import listed, nearest_spellings, quoted
from manifest_server.manifest import Binding
from manifest_server.outbound.hosts import service_address
from manifest_studio.design.draft import Draft


@dataclass
class ImportedTool:
    """Holds one tool that can be imported, as a manifest would have it."""

    tool: JsonObject
    notes: list[str] = field(default_factory=list)
    """What could not be carried over."""
    aliases: tuple[str, ...] = ()
    """What the original calls it, such as GET /series."""
    operation: JsonObject | None = None
    """Its entry in the source's settings."""
    needs_confirming: bool = False
    """It may write, and is taken only when asked for by name."""

    @property
    def name(self) -> str:
        return str(self.tool["name"])


@dataclass
class ImportedTools:
    """Holds everything that was found in one file or server."""

    format: str
    head: JsonObject
    """The manifest without its tools."""
    candidates: list[ImportedTool]
    notes: list[str] = field(default_factory=list)
    source: JsonObject | None = None
    """The settings of the source that answers the tools, without its operations."""
    base_path: str = ""
    """The path that an API's description gives in place of a whole address."""

    @property
    def is_an_api(self) -> bool:
        return as_object(self.source).get("kind") == "api"

    def named(self, names: list[str]) -> list[ImportedTool]:
        """Returns the tools with these names or, with no names, all that need no confirming."""
        if not names:
            return [tool for tool in self.candidates if not tool.needs_confirming]
        picked = []
        for name in names:
            alike = [tool for tool in self.candidates if name in (tool.name, *tool.aliases)]
            if not alike:
                known = [tool.name for tool in self.candidates]
                offered = listed(dict.fromkeys([*nearest_spellings(name, known), *known]), "or")
                raise InputError(
                    tr(
                        "{name} is not among those that can be imported: {names}.",
                        name=quoted(name),
                        names=offered,
                    )
                )
            picked += [tool for tool in alike if not tool.needs_confirming] or alike
        return [tool for tool in self.candidates if any(tool is other for other in picked)]

    def report(self, picked: list[ImportedTool]) -> list[str]:
        """Returns a sentence for each thing that is not carried over with these tools."""
        tool_notes = (
            tr("{name}: {note}", name=tool.name, note=note)
            for tool in picked
            for note in tool.notes
        )
        return [*self.notes, *tool_notes]

    def draft(self, picked: list[ImportedTool], address: str = "") -> Draft:
        """Returns a design of the picked tools. An address replaces the one that the API gave."""
        if not picked:
            raise InputError(sentences(tr("There is no tool to import."), *self.notes))
        manifest = self.head | {"tools": [candidate.tool for candidate in picked]}
        return Draft.of(manifest, Binding(self._binding(picked, address)), {})

    def _binding(self, picked: list[ImportedTool], address: str) -> JsonObject:
        """Returns the binding that has the source answer each picked tool."""
        if self.source is None:
            # Or it would be bound by its name to a source that it was not written for.
            standard_names = {
                name for offered in Binding({}).operations.values() for name in offered
            }
            unbound = dict.fromkeys(tool.name for tool in picked if tool.name in standard_names)
            return {"tools": unbound} if unbound else {}
        name, section = ("api", "operations") if self.is_an_api else ("server", "tools")
        settings = self.source | {section: {tool.name: tool.operation for tool in picked}}
        if address.strip():
            address = service_address(address)
            settings["address"] = address + (self.base_path if address.count("/") == 2 else "")
        tools = {
            candidate.name: {
                "source": name,
                "operation": candidate.name,
                "inputs": {key: key for key in candidate.tool["inputs"]},
            }
            for candidate in picked
        }
        resources = {
            uri: {"source": name, "operation": uri} for uri in settings.get("resources", ())
        }
        return {"sources": {name: settings}, "tools": tools, "resources": resources}
