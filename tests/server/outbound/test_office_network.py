"""Requests from behind an office's own certificate authority and proxy, all on loopback."""

import asyncio
import select
import socket
import socketserver
import ssl
import threading
from contextlib import contextmanager

import pytest

from manifest_server.outbound import http_client
from manifest_server.outbound.hosts import ANY_HOST
from manifest_server.outbound.http_client import BadNetworkSetting
from manifest_server.outbound.web import ServiceOutage, WebClient
from manifest_server.sources.upstream.connection import connected
from tests.support.certificates import self_signed
from tests.support.loopback import serving


@pytest.fixture(autouse=True)
def _no_settings_of_this_machine(monkeypatch):
    for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.lower(), raising=False)
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    yield
    http_client._tls_context.cache_clear()


def fetch(address, **options):
    return asyncio.run(WebClient(ANY_HOST).fetch(address, "*/*", **options))


async def list_tools(address):
    async with connected(address, ANY_HOST) as client:
        await client.list_tools()


@pytest.mark.parametrize("ask", [fetch, lambda address: asyncio.run(list_tools(address))])
def test_an_untrusted_certificate_says_so(ask, tmp_path):
    with (
        serving(lambda _: "figures", self_signed(tmp_path)) as service,
        pytest.raises(
            ServiceOutage, match=r"certificate that is not trusted here \(self.signed"
        ) as raised,
    ):
        ask(service.url)
    assert "later" not in str(raised.value) and not raised.value.is_passing


def test_a_certificate_that_the_operator_names_is_trusted(tmp_path, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate := self_signed(tmp_path)))
    with serving(lambda _: "figures", certificate) as service:
        assert fetch(service.url).body == b"figures"


@pytest.mark.skipif("sys.platform != 'linux'", reason="other systems keep their store in no file")
def test_a_certificate_in_the_systems_store_is_trusted(tmp_path, monkeypatch):
    certificate = self_signed(tmp_path)
    paths = ssl.get_default_verify_paths()._replace(openssl_cafile=str(certificate))
    monkeypatch.setattr(ssl, "get_default_verify_paths", lambda: paths)
    http_client._tls_context.cache_clear()
    with serving(lambda _: "figures", certificate) as service:
        assert fetch(service.url).body == b"figures"


@contextmanager
def listening_with(handle):
    handler = type("Handler", (socketserver.BaseRequestHandler,), {"handle": handle})
    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()


def test_a_request_goes_through_a_socks_proxy(monkeypatch):
    ports = []

    def relay(handler):
        """RFC 1928's CONNECT to an IPv4 address, with no authentication."""
        client = handler.request
        assert client.recv(3, socket.MSG_WAITALL) == b"\5\1\0"
        client.sendall(b"\5\0")
        request = client.recv(10, socket.MSG_WAITALL)
        assert request[:8] == b"\5\1\0\1\x7f\0\0\1"
        ports.append(int.from_bytes(request[8:]))
        with socket.create_connection(("127.0.0.1", ports[-1])) as target:
            client.sendall(b"\5\0\0\1" + bytes(6))
            while data := (ready := select.select([client, target], [], [])[0][0]).recv(65536):
                (target if ready is client else client).sendall(data)

    with serving(lambda _: "figures") as service, listening_with(relay) as proxy:
        monkeypatch.setenv("ALL_PROXY", f"socks5://{proxy}")
        assert fetch(service.url).body == b"figures"
    assert ports == [int(service.url.rpartition(":")[2])]


@pytest.mark.parametrize(
    ("name", "value"),
    [("ALL_PROXY", "socks4://me:s3cret@127.0.0.1:9"), ("SSL_CERT_FILE", "absent")],
)
def test_a_setting_that_cannot_work_is_named(name, value, monkeypatch):
    monkeypatch.setenv(name, value)
    with serving(lambda _: "") as service, pytest.raises(BadNetworkSetting, match=name) as raised:
        fetch(service.url)
    assert "s3cret" not in str(raised.value)


def test_an_apis_own_headers_follow_no_redirect_to_another_origin():
    with (
        serving(lambda _: "figures") as other,
        serving(lambda _: (302, "", {"Location": other.url})) as first,
    ):
        fetch(first.url, headers={"X-Edition": "2"})
    assert [service.asked[0].headers.get("x-edition") for service in (first, other)] == ["2", None]
