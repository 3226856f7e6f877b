"""A web service on loopback whose replies a test scripts."""

import json
import ssl
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Asked:
    method: str
    target: str
    headers: dict
    body: bytes

    @property
    def path(self):
        return urlsplit(self.target).path

    @property
    def pairs(self):
        return parse_qsl(urlsplit(self.target).query, keep_blank_values=True)

    @property
    def query(self):
        return dict(self.pairs)


@dataclass
class Service:
    answer: object
    """Takes an Asked, and gives a body, or a status and a body, or those and headers."""
    url: str = ""
    asked: list = field(default_factory=list)


@contextmanager
def serving(answer, certificate=None):
    """With `certificate`, a PEM file that also holds its key, it speaks HTTPS."""
    service = Service(answer)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            headers = {name.lower(): value for name, value in self.headers.items()}
            service.asked.append(asked := Asked(self.command, self.path, headers, body))
            reply = service.answer(asked)
            status, body, headers = (
                (*reply, {})[:3] if isinstance(reply, tuple) else (200, reply, {})
            )
            if not isinstance(body, bytes | str):
                body, headers = json.dumps(body), {"Content-Type": "application/json", **headers}
            body = body.encode() if isinstance(body, str) else body
            with suppress(OSError):  # the client may have given up
                self.send_response(status)
                for name, value in {"Content-Length": len(body), **headers}.items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        service.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield service
        finally:
            server.shutdown()
