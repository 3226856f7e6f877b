"""Reads what a running MCP server says of itself."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr
from manifest_server.common.values import JsonObject

if TYPE_CHECKING:
    from mcp import Client

Server = str | list[str]
"""Is an address, or a command with its arguments."""

SECONDS = 120
_MOST_PAGES = 1_000


class ServerListing(NamedTuple):
    """Holds everything that a server lists, as it sent it."""

    name: str
    version: str
    description: str
    instructions: str
    tools: list[JsonObject]
    resources: list[JsonObject]
    templates: list[JsonObject]
    prompts: list[JsonObject]


async def listing_of(client: "Client") -> ServerListing:
    info, capabilities = client.server_info, client.server_capabilities
    return ServerListing(
        info.name if info else "",
        info.version if info else "",
        (info and info.description) or "",
        client.instructions or "",
        await _read_all_pages(client.list_tools, "tools") if capabilities.tools else [],
        await _read_all_pages(client.list_resources, "resources") if capabilities.resources else [],
        await _read_all_pages(client.list_resource_templates, "resourceTemplates")
        if capabilities.resources
        else [],
        await _read_all_pages(client.list_prompts, "prompts") if capabilities.prompts else [],
    )


async def _read_all_pages(page_of: Callable[..., Awaitable[Any]], name: str) -> list[JsonObject]:
    """Returns every item of a list that comes in pages, or none if the server lacks the list."""
    from mcp import MCPError
    from mcp_types import METHOD_NOT_FOUND

    items, cursors = [], [None]
    while True:
        try:
            result = await page_of(cursor=cursors[-1])
        except MCPError as error:
            if error.code == METHOD_NOT_FOUND:
                return []
            raise
        items += result.model_dump(mode="json", by_alias=True, exclude_unset=True)[name]
        if not result.next_cursor:
            return items
        if result.next_cursor in cursors or len(cursors) > _MOST_PAGES:
            # Translators: the name is the protocol's own, such as tools or prompts.
            raise InputError(tr("The server's list of {name} never ends.", name=name))
        cursors.append(result.next_cursor)


async def text_of(client: "Client", uri: str) -> str | None:
    """Returns a resource's text, or None if it cannot be read as text."""
    from mcp import MCPError

    try:
        contents = (await client.read_resource(uri)).contents
    except MCPError:
        return None
    texts = [getattr(part, "text", None) for part in contents]
    return None if None in texts else "\n".join(map(str, texts))


@contextmanager
def explain_outages(server: Server) -> Iterator[None]:
    """Words an outage for the person who named the server."""
    from manifest_server.outbound.web import ServiceOutage, UntrustedCertificate

    try:
        yield
    except ServiceOutage as outage:
        if not isinstance(server, str):
            raise InputError(outage.about(f"The command {server[0]}")) from None
        # Translators: this opens a sentence, as {service} in "{service} could not be reached."
        failure = outage.about(tr("The server at {address}", address=server))
        if isinstance(outage, UntrustedCertificate):
            raise InputError(failure) from None
        raise InputError(sentences(failure, tr("Its address usually ends in /mcp."))) from None
