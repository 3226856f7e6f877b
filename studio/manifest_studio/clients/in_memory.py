"""Calls a project's tools through a real MCP client, on the server that an export runs."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import TYPE_CHECKING, NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import sentences, tr
from manifest_server.common.values import JsonObject
from manifest_server.manifest import Project
from manifest_server.outbound.hosts import Hosts
from manifest_server.runtime import Runtime, open_runtime, refuse_fatal_findings

if TYPE_CHECKING:
    from mcp import Client


class ToolReply(NamedTuple):
    """Holds what a model would get from a call."""

    is_error: bool
    text: str
    structured: JsonObject | None = None


@asynccontextmanager
async def client_of(runtime: Runtime) -> AsyncIterator["Client"]:
    """Yields a client that is connected to the runtime's server in memory."""
    from mcp import Client

    from manifest_server.serving.app import create_server

    async with Client(create_server(runtime)) as client:
        yield client


async def outcome_of(client: "Client", name: str, arguments: JsonObject) -> ToolReply:
    """Calls a tool, and returns a failure of the protocol as a reply that is an error."""
    from mcp import MCPError

    try:
        result = await client.call_tool(name, arguments)
    except (MCPError, RuntimeError) as error:  # the second is for an answer that breaks its schema
        return ToolReply(True, str(error))
    text = "\n".join(
        part.text if part.type == "text" else f"[{part.type}]" for part in result.content
    )
    return ToolReply(bool(result.is_error), text, result.structured_content)


def call_tool(project: Project, hosts: Hosts, name: str, arguments: JsonObject) -> ToolReply:
    """Calls one tool of a project, whose other tools may still be unanswered."""

    async def call(runtime: Runtime) -> ToolReply:
        async with client_of(runtime) as client:
            return await outcome_of(client, name, arguments)

    refuse_fatal_findings(project)
    with open_runtime(project, hosts) as runtime:
        if gaps := [gap.message for gap in runtime.gaps() if gap.tool == name]:
            raise InputError(sentences(tr("{name} cannot be served yet.", name=name), *gaps))
        return asyncio.run(call(runtime))
