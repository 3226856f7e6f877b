"""The server as hosted assistants, web pages and stalled clients meet it."""

import json
import select
import socket
import sys
import time
from contextlib import ExitStack, suppress

import httpx2
import pytest

from manifest_server.cli import main
from manifest_server.serving.origins import origins_from_environment
from manifest_studio.common.bundled import EXAMPLE
from tests.server.serving.test_service import call, serving
from tests.support import free_port, listening

ADMITTED = ["https://claude.ai", "https://chatgpt.com", "https://chat.example.org"]
TOKEN = {"Authorization": "Bearer s3cret"}


@pytest.fixture(scope="module")
def named():
    settings = {"ALLOWED_HOSTS": "mcp.example.org", "ALLOWED_ORIGINS": "https://Chat.example.org/"}
    with serving(EXAMPLE, TOKEN="s3cret", **settings) as (http, _):
        http.headers["Host"] = "mcp.example.org"
        yield http


@pytest.fixture(scope="module")
def local():
    with serving(EXAMPLE) as (http, _):
        yield http


def preflight(http, origin):
    """As the Fetch standard has a browser send it: with no credentials."""
    asked = {
        "Access-Control-Request-Method": "POST",
        "Access-Control-Request-Headers": "authorization,content-type,mcp-method,mcp-param-idno",
    }
    return http.options("/mcp", headers={"Origin": origin, **asked})


@pytest.mark.parametrize("origin", ADMITTED)
def test_a_named_server_admits_the_connectors_and_the_listed_origins(named, origin):
    allowed = preflight(named, origin)
    assert (
        allowed.is_success and "mcp-param-idno" in allowed.headers["access-control-allow-headers"]
    )
    answer, refusal = call(named, Origin=origin, **TOKEN), call(named, Origin=origin)
    assert "6.1" in answer.text and refusal.status_code == 401
    for reply in (allowed, answer, refusal):
        assert reply.headers["access-control-allow-origin"] == origin


@pytest.mark.parametrize(
    "origin", ["https://example.com", "https://claude.ai.example.com", "http://claude.ai", "null"]
)
def test_other_origins_stay_refused(named, origin):
    assert "access-control-allow-origin" not in preflight(named, origin).headers
    assert call(named, Origin=origin, **TOKEN).status_code == 403


def test_a_server_with_no_name_admits_no_connector(local, monkeypatch):
    assert call(local, Origin="https://claude.ai").status_code == 403
    monkeypatch.setenv("MANIFEST_SERVER_ALLOWED_HOSTS", "localhost, ")
    monkeypatch.setenv("MANIFEST_SERVER_ALLOWED_ORIGINS", "https://a.org:443, http://b.org:443")
    assert origins_from_environment() == ["https://a.org", "http://b.org:443"]


@pytest.mark.parametrize("written", ["*", "https://*.example.org", "a.org", "https://a.org/chat"])
def test_what_is_no_origin_keeps_it_from_starting(written, monkeypatch, capsys):
    monkeypatch.setenv("MANIFEST_SERVER_ALLOWED_ORIGINS", written)
    monkeypatch.setattr("signal.signal", lambda *_: None)
    assert main([str(EXAMPLE), "--http", "--port", str(free_port())]) == 2
    assert "MANIFEST_SERVER_ALLOWED_ORIGINS must list origins" in capsys.readouterr().err


def cache_hint(http, method, params=None, **headers):
    meta = {
        "io.modelcontextprotocol/protocolVersion": "2026-07-28",
        "io.modelcontextprotocol/clientCapabilities": {},
    }
    body = {
        "jsonrpc": "2.0",
        "id": 1,
        "method": method,
        "params": {"_meta": meta, **(params or {})},
    }
    headers |= {"Accept": "*/*", "MCP-Protocol-Version": "2026-07-28", "Mcp-Method": method}
    result = http.post("/mcp", json=body, headers=headers).json()["result"]
    return result["ttlMs"], result["cacheScope"]


@pytest.mark.parametrize("kind", ["tools", "prompts", "resources", "resources/templates"])
def test_the_lists_may_be_cached_and_shared_unless_there_is_a_token(local, named, kind):
    assert cache_hint(local, f"{kind}/list") == (300_000, "public")
    assert cache_hint(named, f"{kind}/list", **TOKEN) == (300_000, "private")


def test_what_a_resource_holds_is_not_cached(local):
    uri = json.loads((EXAMPLE / "tool_manifest.json").read_bytes())["resources"][0]["uri"]
    assert cache_hint(local, "resources/read", {"uri": uri}, **{"Mcp-Name": uri})[0] == 0


def test_no_stream_is_held_open_with_nothing_to_send(local):
    with local.stream("GET", "/mcp", headers={"Accept": "text/event-stream"}) as reply:
        assert (reply.status_code, reply.headers.get("allow")) == (405, "POST")


IMPATIENT_SERVER = """
import sys, anyio
from manifest_server import cli
from manifest_server.serving import app, connections
connections.CLIENT_SECONDS = 0.5
call = app._Handlers._call
async def slow_call(*arguments):
    await anyio.sleep(1.5)
    return await call(*arguments)
app._Handlers._call = slow_call
cli.main(sys.argv[1:])
"""


def is_closed(connection):
    try:
        return bool(select.select([connection], [], [], 0.02)[0]) and not connection.recv(65536)
    except ConnectionError:
        return True


@pytest.mark.thorough
def test_stalled_connections_are_closed_and_a_slow_call_is_not(tmp_path):
    port, head = free_port(), b"POST /mcp HTTP/1.1\r\nHost: localhost\r\n"
    beginnings = {
        "silent": b"",
        "half its headers": head,
        "half its body": head + b"Content-Type: application/json\r\nContent-Length: 99\r\n\r\n{",
        "half a second request": b"GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n" + head,
        "trickling": head + b"X-Slow: ",
    }
    command = [sys.executable, "-c", IMPATIENT_SERVER, EXAMPLE, "--http", "--port", port]
    with ExitStack() as stack:
        log = stack.enter_context((tmp_path / "log").open("w"))
        stack.enter_context(listening(command, port, stderr=log))
        stalled = {}
        for name, beginning in beginnings.items():
            stalled[name] = stack.enter_context(socket.create_connection(("127.0.0.1", port)))
            stalled[name].sendall(beginning)
        deadline = time.monotonic() + 20
        while stalled and time.monotonic() < deadline:
            with suppress(KeyError, ConnectionError):
                stalled["trickling"].sendall(b"x")
            stalled = {
                name: connection
                for name, connection in stalled.items()
                if not is_closed(connection)
            }
        assert list(stalled) == []
        http = stack.enter_context(httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=60))
        assert "6.1" in call(http).text
    assert "Traceback" not in (tmp_path / "log").read_text()
