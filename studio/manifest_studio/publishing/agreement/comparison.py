"""Connects to a running server, calls its examples and compares it with the design."""

import asyncio
from typing import NamedTuple

from manifest_server.check import Finding, check_manifest
from manifest_server.common.messages import tr, trn
from manifest_server.common.values import JsonObject, as_object
from manifest_server.common.words import listed
from manifest_server.manifest import Manifest, Project, Tool
from manifest_server.outbound.hosts import Hosts, service_address
from manifest_studio.clients import remote
from manifest_studio.clients.in_memory import outcome_of
from manifest_studio.clients.remote import Server, ServerListing
from manifest_studio.importers.mcp_servers import import_listing
from manifest_studio.publishing.agreement.differences import (
    Difference,
    ServerBehaviour,
    differences,
)
from manifest_studio.publishing.agreement.outputs import fields_in_reply

_TIMEOUT_SECONDS = 600


class Agreement(NamedTuple):
    differences: list[Difference]
    """These include the example calls that failed."""
    examples_called: int
    findings: list[Finding]
    """These are the design check's findings on the server's own listing."""
    unchecked: list[str]
    """These are the tools whose outputs neither a schema nor an answer showed."""

    def summary(self) -> str:
        if not self.differences:
            return tr("The server agrees with the design ({scope}).", scope=self._scope())
        return trn(
            "The server differs from the design in {count:,} place ({scope}).",
            "The server differs from the design in {count:,} places ({scope}).",
            len(self.differences),
            scope=self._scope(),
        )

    def _scope(self) -> str:
        if not self.unchecked:
            return trn(
                "{count:,} example call made", "{count:,} example calls made", self.examples_called
            )
        return trn(
            "{count:,} example call made; the outputs of {tools} could not be checked",
            "{count:,} example calls made; the outputs of {tools} could not be checked",
            self.examples_called,
            tools=listed(self.unchecked),
        )


def compare(project: Project, server: Server, hosts: Hosts) -> Agreement:
    server = service_address(server, keep_slash=True) if isinstance(server, str) else server
    with remote.explain_outages(server):
        observed = asyncio.run(_observe(project, server, hosts))
    findings = _check_listing(observed.listing, Manifest(project.manifest))
    without_schema = {
        tool["name"]
        for tool in observed.listing.tools
        if not as_object(tool.get("outputSchema")).get("properties")
    }
    unchecked = [
        tool.name
        for tool in Manifest(project.manifest).tools
        if tool.outputs
        and tool.name in without_schema
        and not fields_in_reply(observed.outcomes.get(tool.name))
    ]
    return Agreement(
        list(differences(project, observed)), len(observed.outcomes), findings, unchecked
    )


async def _observe(project: Project, server: Server, hosts: Hosts) -> ServerBehaviour:
    from manifest_server.sources.upstream.connection import connected

    design = Manifest(project.manifest)
    async with connected(server, hosts, _TIMEOUT_SECONDS, checks_answers=True) as client:
        listing = await remote.listing_of(client)
        marks = {
            tool["name"]: as_object(tool.get("annotations")).get("readOnlyHint")
            for tool in listing.tools
        }
        # Both must say that it only reads, because a call to any other tool could change something.
        safe = [
            tool
            for tool in design.tools
            if marks.get(tool.name) is tool.raw.get("readOnlyHint") is True
            and (isinstance(tool.raw.get("example"), dict) or not tool.inputs)
        ]
        outcomes = {tool.name: await outcome_of(client, tool.name, tool.example) for tool in safe}
        served = {resource["uri"] for resource in listing.resources}
        uris = [resource.uri for resource in design.resources if resource.uri in served]
        return ServerBehaviour(
            listing, outcomes, {uri: await remote.text_of(client, uri) for uri in uris}
        )


def _check_listing(listing: ServerListing, design: Manifest) -> list[Finding]:
    imported, designed = import_listing(listing), {tool.name: tool for tool in design.tools}
    tools = [
        _completed_from(designed[tool["name"]], tool) if tool["name"] in designed else tool
        for tool in (candidate.tool for candidate in imported.candidates)
    ]
    return check_manifest(imported.head | {"tools": tools})


def _completed_from(designed: Tool, served: JsonObject) -> JsonObject:
    """Adds the design's example, outputs and code lists, for which a listing has no place."""
    example = {"example": designed.raw["example"]} if "example" in designed.raw else {}
    tool = example | served
    if designed.outputs:
        tool["outputs"] = designed.outputs
    for name, designed_input in designed.inputs.items():
        if designed_input.codelist and isinstance(schema := tool["inputs"].get(name), dict):
            tool["inputs"] = tool["inputs"] | {name: schema | {"codelist": designed_input.codelist}}
    return tool
