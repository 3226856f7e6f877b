"""Every request passes the guard before Streamlit sees it."""

import re
import secrets
from collections.abc import Collection, Iterator
from ipaddress import ip_address, ip_network
from urllib.parse import quote

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

from manifest_studio.i18n import tr
from manifest_studio.settings import Settings

BROWSER_COOKIE = "manifest_studio_browser"
RETURN_COOKIE = "manifest_studio_return"

LONGEST_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers keep a cookie
_RETURN_SECONDS = 15 * 60


class Guard:
    """Refuses other sites and other host names, and sets the studio's two cookies.

    Streamlit checks Host on its websocket only, and meets a foreign Origin by asking an outside
    service for this machine's address.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str], settings: Settings) -> None:
        self._app = app
        self._hosts = hosts
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        if not (self._has_own_address(request) and self._has_allowed_sender(request)):
            page = PlainTextResponse(tr("The studio does not answer under this address."), 403)
            await (page if scope["type"] == "http" else WebSocketClose(1008))(scope, receive, send)
            return

        async def send_with_cookies(message: Message) -> None:
            if message["type"] == "http.response.start":
                for name, value, seconds in self._cookies(request):
                    cookie = f"{name}={value}; Max-Age={seconds}; Path=/; HttpOnly; SameSite=Lax"
                    MutableHeaders(scope=message).append("Set-Cookie", cookie)
            await send(message)

        await self._app(scope, receive, send_with_cookies)

    def _has_own_address(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        origin = request.headers.get("origin", f"//{host}").lower()
        is_public_address = origin == self._settings.address.lower().rstrip("/") != ""
        name = name if port.isdigit() else host
        # Only a name can be made to point here by another site, so any bare address is safe.
        is_known = name in self._hosts or bool(re.fullmatch(r"[0-9.]+|\[[0-9a-f:]+\]", name))
        return is_known and (origin.partition("//")[2] == host or is_public_address)

    def _has_allowed_sender(self, request: HTTPConnection) -> bool:
        """Where a proxy names people in a header, nobody else may send requests."""
        if not self._settings.proxy:
            return True
        networks = map(ip_network, self._settings.proxy.addresses)
        client = request.client
        return client is not None and any(
            ip_address(client.host) in network for network in networks
        )

    def _cookies(self, request: HTTPConnection) -> Iterator[tuple[str, str, int]]:
        if request.url.path != "/":
            return
        if BROWSER_COOKIE not in request.cookies:
            yield BROWSER_COOKIE, secrets.token_hex(16), LONGEST_COOKIE_SECONDS
        if self._settings.oidc and "project" in request.query_params:
            yield RETURN_COOKIE, quote(request.url.query[:500], safe=""), _RETURN_SECONDS
