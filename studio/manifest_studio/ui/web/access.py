"""Finds who a request comes from, and whether their role allows its route."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.websockets import WebSocketClose
from streamlit.auth_util import get_cookie_with_chunks
from streamlit.web.server.server_util import get_cookie_secret
from streamlit.web.server.starlette.starlette_app_utils import decode_signed_value
from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

from manifest_studio.i18n import tr
from manifest_studio.people import Role
from manifest_studio.settings import ProxySettings, Settings
from manifest_studio.ui.web import language, upload_route

# The page that asks for a sign-in needs these. That page checks the role itself.
_OPEN_PATHS = frozenset(
    {
        "/",
        "/index.html",
        "/favicon.png",
        "/manifest.json",
        "/_stcore/health",
        "/_stcore/host-config",
        "/_stcore/stream",
        "/auth/login",
        "/auth/logout",
        "/oauth2callback",
        language.PATH,
    }
)
_OPEN_FOLDER = "/static/"
_UPLOADS = ("/_stcore/upload_file/", upload_route.PATH)


class RoleCheck:
    """With sign-in, every route needs a role unless it is listed as open, so a new one is shut."""

    def __init__(self, app: ASGIApp, settings: Settings) -> None:
        self._app = app
        self._settings = settings

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or self._is_allowed(HTTPConnection(scope)):
            await self._app(scope, receive, send)
        elif scope["type"] == "http":
            refusal = tr("Sign in to the studio with an account whose role allows this.")
            await PlainTextResponse(refusal, 403)(scope, receive, send)
        else:
            await WebSocketClose(1008)(scope, receive, send)

    def _is_allowed(self, request: HTTPConnection) -> bool:
        path: str = request.scope["path"]
        if not self._settings.has_sign_in or path in _OPEN_PATHS or path.startswith(_OPEN_FOLDER):
            return True
        if self._settings.oidc:
            account, _ = account_from_provider(self._settings, _claims(request.cookies))
        else:
            account, _ = account_from_proxy(self._settings, request.headers.getlist)
        role = self._settings.role_of(account) if account else None
        needed = Role.EDITOR if path.startswith(_UPLOADS) else Role.VIEWER
        return role is not None and role >= needed


def account_from_provider(settings: Settings, claims: Mapping[str, Any]) -> tuple[str, str]:
    """Returns the account and the name that an OIDC provider vouches for, or empty texts."""
    account = claims.get(settings.account_claim)
    # Another claim may only repeat the address that the provider has not confirmed.
    is_unconfirmed = claims.get("email_verified") in (False, "false") and (
        str(account).lower() == str(claims.get("email")).lower()
    )
    if not claims.get("is_logged_in") or not isinstance(account, str) or is_unconfirmed:
        return "", ""
    return account, str(claims.get("name") or "")


def account_from_proxy(
    settings: Settings, header_values: Callable[[str], list[str]]
) -> tuple[str, str]:
    """Returns the account and the name. The guard has refused any request but the proxy's."""

    def header(name: str) -> str:
        values = header_values(name) if name else []
        # Two values mean that the proxy added its own to a visitor's and did not replace it.
        if len(values) != 1:
            return ""
        return values[0].encode("latin-1").decode(errors="replace").strip()

    proxy = settings.proxy or ProxySettings()
    return header(proxy.account_header), header(proxy.name_header)


def _claims(cookies: Mapping[str, str]) -> dict[str, Any]:
    """Reads the cookie that st.login signed. Streamlit offers st.user only inside a page."""

    def verified(name: str) -> bytes | None:
        if name not in cookies:
            return None
        signed = cookies[name].encode("latin-1", errors="replace")
        return decode_signed_value(get_cookie_secret(), name, signed)

    payload = get_cookie_with_chunks(verified, USER_COOKIE_NAME)
    return dict(json.loads(payload)) if payload else {}
