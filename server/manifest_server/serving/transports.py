"""Serves a runtime over stdio or stateless streamable HTTP."""

import gc
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import anyio
from mcp import stdio_server
from mcp.server.lowlevel import Server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from manifest_server.common.errors import InputError
from manifest_server.common.network import allowed_hosts, require_free_port
from manifest_server.manifest import read_project
from manifest_server.outbound.hosts import hosts_of_this_machine
from manifest_server.runtime import Runtime, open_for_serving
from manifest_server.serving.app import create_server
from manifest_server.serving.call_log import stream_call_log
from manifest_server.serving.gate import (
    HEALTH_PATH,
    Gate,
    rate_from_environment,
    token_from_environment,
)
from manifest_server.serving.origins import origins_from_environment
from manifest_server.serving.usage_log import usage_log_from_environment

MOST_REQUEST_BYTES = 1_000_000

_STOP_SECONDS = 8  # Docker kills a container after 10

# Worker processes are started afresh, and can be told what to serve only through the environment.
_PROJECT = "_MANIFEST_SERVER_PROJECT"
_HOST = "_MANIFEST_SERVER_HOST"
_open_in_worker = ExitStack()


@contextmanager
def _open_project(path: str) -> Iterator[Runtime]:
    with open_for_serving(read_project(path), hosts_of_this_machine()) as runtime:
        gc.freeze()  # what has been loaded stays, and need not be searched for garbage again
        yield runtime


def _server(runtime: Runtime, token: str = "") -> Server[Any]:
    usage = usage_log_from_environment(token)
    return create_server(runtime, stream_call_log(sys.stderr), usage, is_public=not token)


def serve_stdio(path: str) -> None:
    async def run(runtime: Runtime) -> None:
        server = _server(runtime)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    with _open_project(path) as runtime:
        anyio.run(run, runtime)


def serve_http(path: str, host: str, port: int, workers: int) -> None:
    import uvicorn

    from manifest_server.serving.connections import TimedProtocol

    # uvicorn finishes the calls in progress and then raises the signal again.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    options: dict[str, Any] = {
        "host": host,
        "port": port,
        "http": TimedProtocol,
        "ws": "none",
        "access_log": False,
        "timeout_graceful_shutdown": _STOP_SECONDS,
    }
    with _open_project(path) as runtime:
        require_free_port(host, port)
        app = http_app(runtime, host)  # also with workers, so that a wrong setting is said once
        if workers == 1:
            uvicorn.run(app, **options)
            return
    os.environ.update({_PROJECT: path, _HOST: host})
    uvicorn.run(f"{__name__}:{worker_app.__name__}", factory=True, workers=workers, **options)


def worker_app() -> Starlette:
    runtime = _open_in_worker.enter_context(_open_project(os.environ[_PROJECT]))
    return http_app(runtime, os.environ[_HOST])


def http_app(runtime: Runtime, host: str) -> Starlette:
    names = allowed_hosts(host, os.environ.get("MANIFEST_SERVER_ALLOWED_HOSTS", ""))
    hosts = [name + port for name in names for port in ("", ":*")]
    own_origins = [f"{scheme}://{name}" for name in hosts for scheme in ("http", "https")]
    other_origins = origins_from_environment()
    # Given always: left to itself, the SDK drops these checks on any address but loopback.
    security = TransportSecuritySettings(
        allowed_hosts=hosts, allowed_origins=own_origins + other_origins
    )

    async def health(_: Request) -> Response:
        try:
            runtime.capabilities()
        except InputError:  # its cause may quote a cell, and is logged with the next call
            return JSONResponse({"status": "the data cannot be read"}, 503)
        return JSONResponse({"status": "ok"})

    token = token_from_environment()
    app = _server(runtime, token).streamable_http_app(
        stateless_http=True,
        json_response=True,
        transport_security=security,
        max_request_body_size=MOST_REQUEST_BYTES,
        custom_starlette_routes=[Route(HEALTH_PATH, health)],
    )
    app.add_middleware(Gate, rate=rate_from_environment(), token=token)
    # Outside the gate: a preflight has no token, and a page must be able to read a 401 or a 429.
    app.add_middleware(
        CORSMiddleware,
        allow_origins=other_origins,
        allow_methods=["GET", "POST", "DELETE"],
        allow_headers=["*"],  # a tool's inputs may travel as Mcp-Param- headers of any name
        expose_headers=["Retry-After", "WWW-Authenticate"],
    )
    return app
