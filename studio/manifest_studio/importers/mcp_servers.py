"""Imports the tools, resources and prompts of a running MCP server."""

import asyncio
import re
from typing import TYPE_CHECKING

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, as_list, texts_in
from manifest_server.common.words import listed
from manifest_server.manifest import PLACEHOLDER
from manifest_server.outbound.hosts import Hosts, service_address
from manifest_studio.clients import remote
from manifest_studio.clients.remote import Server, ServerListing
from manifest_studio.importers.imported_tools import ImportedTools
from manifest_studio.importers.tool_lists import add_resources_and_prompts, manifest_head, read_tool

if TYPE_CHECKING:
    from mcp import Client

_TEXT_MEDIA_TYPE = re.compile("text|json|xml|yaml")


def read_server(server: Server, hosts: Hosts) -> ImportedTools:
    """Reads a server's listing, and binds the tools to it if it has an address.

    A command is never kept, so that no project can run one.
    """
    from manifest_server.sources.upstream.connection import connected

    server = service_address(server, keep_slash=True) if isinstance(server, str) else server

    async def read() -> ServerListing:
        async with connected(server, hosts, remote.SECONDS) as client:
            listing = await remote.listing_of(client)
            for prompt in listing.prompts:
                prompt["text"] = await _prompt_text(client, prompt)
            for resource in listing.resources if isinstance(server, list) else ():
                resource["text"] = await remote.text_of(client, resource["uri"])
            return listing

    with remote.explain_outages(server):
        listing = asyncio.run(read())
    imported = import_listing(listing)
    if isinstance(server, str):
        uris = [resource["uri"] for resource in listing.resources]
        imported.source = {"kind": "mcp", "address": server} | ({"resources": uris} if uris else {})
    else:
        imported.notes.append(
            tr("Nothing answers these tools yet. Only a server at an address is fronted.")
        )
    if binary := [
        resource["uri"]
        for resource in listing.resources
        if not _TEXT_MEDIA_TYPE.search(resource.get("mimeType") or "text")
    ]:
        imported.notes.append(
            tr(
                "Only text can be served, and {resources} may not be text.",
                resources=listed(binary),
            )
        )
    if templates := [template["uriTemplate"] for template in listing.templates]:
        imported.notes.append(
            tr("Resource templates are not carried over: {templates}.", templates=listed(templates))
        )
    if unread := [prompt["name"] for prompt in listing.prompts if not prompt["text"]]:
        imported.notes.append(
            tr(
                "The text of the prompt {names} could not be read. Write it in.",
                names=listed(unread),
            )
        )
    return imported


def import_listing(listing: ServerListing) -> ImportedTools:
    """Returns a server's listing as tools to import, with its instructions as guidance."""
    head = manifest_head(
        listing.name, {"version": listing.version, "description": listing.description}
    )
    imported = ImportedTools(tr("A running MCP server"), head, list(map(read_tool, listing.tools)))
    for candidate in imported.candidates:
        candidate.operation = {
            "inputs": list(candidate.tool["inputs"]),
            "required": texts_in(candidate.tool.get("required")),
        }
    resources = list(listing.resources)
    if listing.instructions and not any("guid" in resource["uri"] for resource in resources):
        about = "How to use the tools together."
        resources.insert(
            0, {"uri": "stats://guidance", "description": about, "text": listing.instructions}
        )
    add_resources_and_prompts(imported, resources, listing.prompts)
    return imported


async def _prompt_text(client: "Client", prompt: JsonObject) -> str:
    """Returns a prompt's template, by asking for it with each blank's own name as its value."""
    from mcp import MCPError

    blanks = {
        argument["name"]: f"{{{argument['name']}}}" for argument in as_list(prompt.get("arguments"))
    }
    try:
        messages = (await client.get_prompt(prompt["name"], blanks)).messages
    except MCPError:
        return ""
    text = "\n\n".join(
        message.content.text for message in messages if message.content.type == "text"
    )
    # If the server changes what is filled in, or has braces of its own, this is no template.
    return text if set(PLACEHOLDER.findall(text)) <= blanks.keys() else ""
