"""Applies the rate limit and the token to a request over HTTP, before the SDK sees it."""

import hmac
import math
import os
import time
from collections import Counter

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

from manifest_server.common.errors import InputError
from manifest_server.common.words import quoted

HEALTH_PATH = "/health"
USUAL_RATE = 6_000
"""Requests a minute from one address. High, because a hosted assistant's users share a few."""

_MINUTE = 60


def rate_from_environment() -> int:
    written = os.environ.get("MANIFEST_SERVER_RATE_LIMIT", "").strip() or str(USUAL_RATE)
    if not written.isdecimal():
        raise InputError(
            "MANIFEST_SERVER_RATE_LIMIT must be a number of requests a minute, or 0 for no limit, "
            f"and is {quoted(written)}."
        )
    return int(written)


def token_from_environment() -> str:
    token = os.environ.get("MANIFEST_SERVER_TOKEN")
    # An empty one is most likely a secret that failed to arrive, and must not open the server.
    if token is not None and not token.strip():
        raise InputError("MANIFEST_SERVER_TOKEN is empty. Give it a value, or leave it unset.")
    return (token or "").strip()


class Gate:
    def __init__(self, app: ASGIApp, rate: int, token: str) -> None:
        self._app = app
        self._rate = rate
        self._token = token.encode()
        self._minute_ends = 0.0
        self._requests = Counter[str]()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_guarded = scope["type"] == "http" and scope["path"] != HEALTH_PATH
        refusal = (self._rate_refusal(scope) or self._token_refusal(scope)) if is_guarded else None
        await (refusal or self._app)(scope, receive, send)

    def _rate_refusal(self, scope: Scope) -> Response | None:
        if (now := time.monotonic()) >= self._minute_ends:
            self._minute_ends, self._requests = now + _MINUTE, Counter()
        address = (scope.get("client") or [""])[0]
        self._requests[address] += 1
        if not self._rate or self._requests[address] <= self._rate:
            return None
        wait = math.ceil(self._minute_ends - now)
        text = f"Over {self._rate:,} requests in a minute. Try again in {wait} seconds."
        return PlainTextResponse(text, 429, {"Retry-After": str(wait)})

    def _token_refusal(self, scope: Scope) -> Response | None:
        if not self._token:
            return None
        scheme, _, given = Headers(scope=scope).get("authorization", "").partition(" ")
        if scheme.lower() == "bearer" and hmac.compare_digest(given.encode("latin-1"), self._token):
            return None
        text = "This server needs its token, as Authorization: Bearer TOKEN."
        return PlainTextResponse(text, 401, {"WWW-Authenticate": "Bearer"})
