"""Connects to another MCP server, under the rules for hosts and secrets."""

import logging
import os
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager

import anyio
import httpx2
from mcp import Client, MCPError, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from pydantic import ValidationError
from socksio import SOCKSError

from manifest_server.common.errors import ExplainedError
from manifest_server.common.messages import tr
from manifest_server.outbound.hosts import Hosts
from manifest_server.outbound.http_client import certificate_fault, http_client
from manifest_server.outbound.web import (
    DATA_SERVICE,
    MOST_BYTES,
    SECONDS,
    ReplyTooLarge,
    ServiceOutage,
    UntrustedCertificate,
    add_credential,
)

# It logs tracebacks with addresses in them, for failures that are explained here.
logging.getLogger("mcp.client").setLevel(logging.CRITICAL)


@asynccontextmanager
async def connected(
    server: str | list[str], hosts: Hosts, seconds: float = SECONDS, checks_answers: bool = False
) -> AsyncIterator[Client]:
    """Yields a client of a server, and turns its failures into explained errors.

    `server` is an address or, only where a person at a terminal gave it, a command.
    """
    statuses: list[int] = []

    async def before_request(request: httpx2.Request) -> None:
        add_credential(request, hosts)

    async def after_response(response: httpx2.Response) -> None:
        statuses.append(response.status_code)
        if int(response.headers.get("Content-Length", 0)) > MOST_BYTES:
            raise ReplyTooLarge

    try:
        with anyio.fail_after(seconds):
            async with AsyncExitStack() as stack:
                if isinstance(server, str):
                    hosts.credential_for(server)
                    hooks = {"request": [before_request], "response": [after_response]}
                    http = http_client(timeout=None, event_hooks=hooks)
                    transport = streamable_http_client(
                        server, http_client=await stack.enter_async_context(http)
                    )
                    client = Client(transport, validate_tool_results=checks_answers)
                else:
                    command = StdioServerParameters(
                        command=server[0], args=server[1:], env=dict(os.environ)
                    )
                    client = Client(command, validate_tool_results=checks_answers)
                yield await stack.enter_async_context(client)
    except Exception as error:  # the SDK wraps whatever happens in groups of exceptions
        raise _explained(error, statuses, seconds, isinstance(server, list)) from None


def _explained(
    error: Exception, statuses: list[int], seconds: float, is_command: bool
) -> Exception:
    """Returns the outage that an error of the SDK stands for, or else the error itself."""
    while isinstance(error, ExceptionGroup):
        error = error.exceptions[0]
    if isinstance(error, ExplainedError):
        return error
    if isinstance(error, TimeoutError):
        return ServiceOutage(
            tr(
                "{service} did not answer within {seconds:g} seconds.",
                service=DATA_SERVICE,
                seconds=seconds,
            )
        )
    if fault := certificate_fault(error):
        return UntrustedCertificate(fault)
    if statuses and statuses[-1] >= 300:
        return ServiceOutage(
            tr("{service} answered with HTTP {status}.", service=DATA_SERVICE, status=statuses[-1])
        )
    if isinstance(error, OSError | httpx2.HTTPError | SOCKSError):
        return ServiceOutage(
            tr("{service} could not be started.", service=DATA_SERVICE)
            if is_command
            else tr("{service} could not be reached.", service=DATA_SERVICE)
        )
    if isinstance(error, MCPError | ValidationError | RuntimeError):
        return ServiceOutage(
            tr("{service} ended, or did not answer as an MCP server does.", service=DATA_SERVICE)
        )
    return error
