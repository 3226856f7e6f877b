"""What every request passes before Streamlit sees it."""

import secrets
from collections.abc import Collection

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

BROWSER_COOKIE = "manifest_studio_browser"
_COOKIE_SECONDS = 400 * 24 * 3600  # the longest that browsers keep one


class Guard:
    """Refuses other sites and other host names, and gives each browser a lasting mark.

    Streamlit checks Host on its websocket only, and meets a foreign Origin by asking an outside
    service for this machine's address.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self._app = app
        self._hosts = hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = HTTPConnection(scope)
        if not self._is_ours(request):
            page = PlainTextResponse("The studio does not answer under this address.", 403)
            await (page if scope["type"] == "http" else WebSocketClose(1008))(scope, receive, send)
            return

        async def send_marked(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).append(
                    "Set-Cookie",
                    f"{BROWSER_COOKIE}={secrets.token_hex(16)}; Max-Age={_COOKIE_SECONDS}; "
                    "Path=/; HttpOnly; SameSite=Lax",
                )
            await send(message)

        is_page = "text/html" in request.headers.get("accept", "")
        is_new = is_page and BROWSER_COOKIE not in request.cookies
        await self._app(scope, receive, send_marked if is_new else send)

    def _is_ours(self, request: HTTPConnection) -> bool:
        host = request.headers.get("host", "").lower()
        name, _, port = host.rpartition(":")
        origin = request.headers.get("origin", f"//{host}").lower()
        is_known = (name if port.isdigit() else host) in self._hosts
        return is_known and origin.partition("//")[2] == host
