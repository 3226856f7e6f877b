"""Connects to a running server, calls its examples and compares it with the design."""

import asyncio
from typing import NamedTuple

from manifest_server.check import Finding, check_manifest
from manifest_server.common.values import as_object
from manifest_server.common.words import counted, listed
from manifest_server.manifest import Manifest, Project
from manifest_server.outbound.hosts import Hosts, service_address
from manifest_studio.clients import remote
from manifest_studio.clients.in_memory import outcome_of
from manifest_studio.clients.remote import Server, ServerListing
from manifest_studio.importers.mcp_servers import import_listing
from manifest_studio.publishing.agreement.differences import (
    Difference,
    ServerBehaviour,
    differences,
    fields_in_reply,
)

_SECONDS = 600


class Agreement(NamedTuple):
    differences: list[Difference]
    """With the example calls that failed."""
    examples_called: int
    findings: list[Finding]
    """Of the design check, on the server's own listing."""
    unchecked: list[str]
    """The tools whose outputs neither a schema nor an answer showed."""

    def summary(self) -> str:
        called = f"{counted(self.examples_called, 'example call')} made"
        called += f"; the outputs of {listed(self.unchecked)} could not be checked" * bool(
            self.unchecked
        )
        if self.differences:
            return (
                f"The server differs from the design in {counted(len(self.differences), 'place')} "
                f"({called})."
            )
        return f"The server agrees with the design ({called})."


def compare(project: Project, server: Server, hosts: Hosts) -> Agreement:
    server = service_address(server, keep_slash=True) if isinstance(server, str) else server
    with remote.explain_outages(server):
        observed = asyncio.run(_observe(project, server, hosts))
    findings = _check(observed.listing, Manifest(project.manifest))
    silent = {
        one["name"]
        for one in observed.listing.tools
        if not as_object(one.get("outputSchema")).get("properties")
    }
    unchecked = [
        tool.name
        for tool in Manifest(project.manifest).tools
        if tool.outputs
        and tool.name in silent
        and not fields_in_reply(observed.outcomes.get(tool.name))
    ]
    return Agreement(
        list(differences(project, observed)), len(observed.outcomes), findings, unchecked
    )


async def _observe(project: Project, server: Server, hosts: Hosts) -> ServerBehaviour:
    from manifest_server.sources.upstream.connection import connected

    design = Manifest(project.manifest)
    async with connected(server, hosts, _SECONDS, checks_answers=True) as client:
        listing = await remote.listing_of(client)
        marks = {
            one["name"]: as_object(one.get("annotations")).get("readOnlyHint")
            for one in listing.tools
        }
        # Both must say that it only reads, because a call to any other tool could change something.
        safe = [
            tool
            for tool in design.tools
            if marks.get(tool.name) is tool.raw.get("readOnlyHint") is True
            and (isinstance(tool.raw.get("example"), dict) or not tool.inputs)
        ]
        outcomes = {tool.name: await outcome_of(client, tool.name, tool.example) for tool in safe}
        served = {one["uri"] for one in listing.resources}
        uris = [one.uri for one in design.resources if one.uri in served]
        return ServerBehaviour(
            listing, outcomes, {uri: await remote.text_of(client, uri) for uri in uris}
        )


def _check(listing: ServerListing, design: Manifest) -> list[Finding]:
    """A listing has no place for examples, outputs or code lists, so the design's stand in."""
    found, designed = import_listing(listing), {tool.name: tool for tool in design.tools}
    tools = []
    for tool in (one.tool for one in found.candidates):
        if own := designed.get(tool["name"]):
            tool = {key: own.raw[key] for key in ("example",) if key in own.raw} | tool
            tool |= {"outputs": own.outputs} if own.outputs else {}
            for name, one in own.inputs.items():
                if one.codelist and isinstance(tool["inputs"].get(name), dict):
                    tool["inputs"] = tool["inputs"] | {
                        name: tool["inputs"][name] | {"codelist": one.codelist}
                    }
        tools.append(tool)
    return check_manifest(found.head | {"tools": tools})
