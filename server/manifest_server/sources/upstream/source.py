"""Answers calls by passing them on to another MCP server."""

import json
from typing import Any

import mcp_types as types
from mcp import MCPError

from manifest_server.common.errors import CallError
from manifest_server.common.values import JsonObject
from manifest_server.outbound.hosts import Hosts, address_in
from manifest_server.outbound.web import ReplyTooLarge, ServiceOutage, fit_for_a_model
from manifest_server.sources.base import NO_CAPABILITIES, Answer, Call, SourceCapabilities
from manifest_server.sources.upstream.connection import connected

MOST_CHARACTERS = 1_000_000


class UpstreamSource:
    """Passes each call on under the other server's names, and gives back its answer."""

    def __init__(self, settings: JsonObject, hosts: Hosts) -> None:
        self._address = address_in(settings)
        self._hosts = hosts

    def capabilities(self) -> SourceCapabilities:
        return NO_CAPABILITIES

    async def answer(self, call: Call) -> Answer:
        async with connected(self._address, self._hosts) as client:
            try:
                result = self._as_json(await client.call_tool(call.operation, call.arguments))
            except MCPError as error:
                if error.code != types.INVALID_PARAMS:
                    raise
                result = {"isError": True, "content": []}
        parts = result["content"]
        text = "\n".join(part["text"] for part in parts if part["type"] == "text")
        if result.get("isError"):
            reason = fit_for_a_model(
                text.removeprefix(f"Error executing tool {call.operation}").lstrip(": "), most=1000
            )
            raise CallError(reason or "The data service refused the request. Check each input.")
        others = tuple(part for part in parts if part["type"] != "text")
        return Answer(result.get("structuredContent"), text, others)

    async def read(self, operation: str) -> str:
        async with connected(self._address, self._hosts) as client:
            contents = self._as_json(await client.read_resource(operation))["contents"]
        if not all("text" in part for part in contents):
            raise ServiceOutage("The data service sent a resource that is not text.")
        return "\n".join(part["text"] for part in contents)

    def _as_json(self, result: types.Result) -> Any:
        """Returns a result as plain JSON, without any of the operator's secrets."""
        written = result.model_dump_json(by_alias=True, exclude_unset=True).encode()
        if len(written) > MOST_CHARACTERS:
            raise ReplyTooLarge
        return json.loads(self._hosts.without_secrets(written))

    def close(self) -> None:
        """Does nothing, because each call has its own connection."""
