"""Serving a runtime over stdio or stateless streamable HTTP."""

import gc
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import anyio
from mcp import stdio_server
from mcp.server.transport_security import TransportSecuritySettings
from starlette.applications import Starlette

from manifest_server.app import create_server
from manifest_server.manifest.project import read_project
from manifest_server.network import allowed_hosts, require_free_port
from manifest_server.runtime import Runtime, servable
from manifest_server.sources.hosts import hosts_of_this_machine

# Worker processes are started afresh, and can be told what to serve only through the environment.
_PROJECT = "_MANIFEST_SERVER_PROJECT"
_HOST = "_MANIFEST_SERVER_HOST"
_open_in_worker = ExitStack()


@contextmanager
def _opened(path: str) -> Iterator[Runtime]:
    with servable(read_project(path), hosts_of_this_machine()) as runtime:
        gc.freeze()  # what has been loaded stays, and need not be searched for garbage again
        yield runtime


def serve_stdio(path: str) -> None:
    async def run(runtime: Runtime) -> None:
        server = create_server(runtime)
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    with _opened(path) as runtime:
        anyio.run(run, runtime)


def serve_http(path: str, host: str, port: int, workers: int) -> None:
    import uvicorn

    with _opened(path) as runtime:
        require_free_port(host, port)
        if workers == 1:
            uvicorn.run(http_app(runtime, host), host=host, port=port, access_log=False)
            return
    os.environ.update({_PROJECT: path, _HOST: host})
    target = f"{__name__}:{worker_app.__name__}"
    uvicorn.run(target, factory=True, host=host, port=port, workers=workers, access_log=False)


def worker_app() -> Starlette:
    runtime = _open_in_worker.enter_context(_opened(os.environ[_PROJECT]))
    return http_app(runtime, os.environ[_HOST])


def http_app(runtime: Runtime, host: str) -> Starlette:
    names = allowed_hosts(host, os.environ.get("MANIFEST_SERVER_ALLOWED_HOSTS", ""))
    hosts = [name + port for name in names for port in ("", ":*")]
    # Given always: left to itself, the SDK drops these checks on any address but loopback.
    security = TransportSecuritySettings(
        allowed_hosts=hosts,
        allowed_origins=[f"{scheme}://{one}" for one in hosts for scheme in ("http", "https")],
    )
    return create_server(runtime).streamable_http_app(
        stateless_http=True, json_response=True, transport_security=security
    )
