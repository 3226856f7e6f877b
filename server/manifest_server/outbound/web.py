"""Sends every request that leaves, within the allowed hosts, with secrets, retries and limits."""

import logging
import re
import time
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager, suppress
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple
from urllib.parse import quote_plus

import anyio
import httpx2
from socksio import SOCKSError
from tenacity import AsyncRetrying, RetryCallState, retry_if_exception, stop_after_attempt

from manifest_server.common.errors import CallError
from manifest_server.common.messages import Message, sentences, tr, with_parameters
from manifest_server.outbound.hosts import Credential, Hosts, origin_of
from manifest_server.outbound.http_client import certificate_fault, http_client

SECONDS = 30.0
"""The time for a request with its redirects and retries. Assistants give up after a minute."""
MOST_BYTES = 30_000_000
MOST_BYTES_READ_IN_PLACE = 50_000
"""A longer reply is read in a worker, so that it holds up no other call."""

DATA_SERVICE = tr("The data service")
"""Names the service at the start of an outage's cause."""

_ASK_FOR_LESS = tr("Ask for less at a time.")
_ATTEMPTS = 3
_FIRST_PAUSE = 0.25
_LONGEST_PAUSE = 10.0
_MOST_REDIRECTS = 5
_WORTH_RETRYING = (429, 502, 503, 504)
_INTERNALS = re.compile(
    r"://|\d+\.\d+\.\d+\.\d+|(/[\w.-]+){3}|[A-Z]:\\|Traceback|Exception|\bSQL|SELECT .* FROM|"
    r"\.(py|php|java|cs|js)\b|<\w+>|(?i:password|secret|\.(internal|local)\b|\w+\.\w+:\d{2,5}\b)"
)

# At INFO it logs each address in full, and a secret may travel in the query.
logging.getLogger("httpx2").setLevel(logging.WARNING)


class ServiceOutage(CallError):
    """The service gave no usable answer, which says nothing about the data.

    `cause` is a whole sentence. One that an officer may see is a message about a `{service}`.
    """

    def __init__(
        self, cause: str, pause: float | None = None, is_passing: bool = False, advice: str = ""
    ) -> None:
        if not advice:
            advice = (
                tr("Try again in {pause:.0f} seconds.", pause=pause)
                if pause
                else tr("Try again later.")
            )
        caveat = tr("This does not mean that there is no such figure.")
        super().__init__(sentences(cause, caveat, advice))
        self._cause = cause
        self.pause = pause
        self.is_passing = is_passing

    def about(self, service: str) -> str:
        """Returns the cause alone, with the service called by another name, such as its address."""
        if isinstance(self._cause, Message):
            return with_parameters(self._cause, service=service)
        return self._cause


class UntrustedCertificate(ServiceOutage):
    def __init__(self, fault: str) -> None:
        super().__init__(
            tr(
                "{service} has a certificate that is not trusted here ({fault}).",
                service=DATA_SERVICE,
                fault=fault,
            ),
            advice=tr("Trying again will not help. The server's operator must look into it."),
        )


class ReplyTooLarge(CallError):
    def __init__(self, advice: str = _ASK_FOR_LESS) -> None:
        super().__init__(sentences(tr("The data service's answer would be too large."), advice))


class Reply(NamedTuple):
    status: int
    body: bytes
    link_to_next: str = ""
    content_type: str = ""
    content_disposition: str = ""


class WebClient:
    def __init__(self, hosts: Hosts, seconds: float = SECONDS, most_bytes: int = MOST_BYTES):
        self._hosts = hosts
        self._seconds = seconds
        self._most_bytes = most_bytes

    async def fetch(
        self,
        address: str,
        accept: str,
        json_body: Any = None,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """Sends a GET, or with a body a POST that only reads and may therefore be repeated.

        `headers` go to the address's own origin, and follow no redirect to another.
        """
        retrying = AsyncRetrying(
            retry=retry_if_exception(_is_worth_retrying),
            wait=_pause,
            stop=stop_after_attempt(_ATTEMPTS),
            reraise=True,
        )
        try:
            with anyio.fail_after(self._seconds):
                return await retrying(self._fetch_once, address, accept, json_body, headers or {})
        except TimeoutError:
            raise ServiceOutage(
                tr(
                    "{service} did not answer within {seconds:g} seconds.",
                    service=DATA_SERVICE,
                    seconds=self._seconds,
                )
            ) from None

    async def _fetch_once(
        self, address: str, accept: str, json_body: Any, headers: Mapping[str, str]
    ) -> Reply:
        origin = origin_of(address)
        try:
            async with http_client(timeout=None, headers={"Accept": accept}) as client:
                for _ in range(_MOST_REDIRECTS + 1):
                    hop_headers = headers if origin_of(address) == origin else {}
                    async with self._send_hop(client, address, json_body, hop_headers) as response:
                        if not response.has_redirect_location:
                            return await self._read(response)
                    location = self._hosts.without_secrets(response.headers["Location"].encode())
                    address = str(httpx2.URL(address).join(location.decode()))
                    json_body = json_body if response.status_code in (307, 308) else None
        except (httpx2.HTTPError, httpx2.InvalidURL, SOCKSError) as error:
            if fault := certificate_fault(error):
                raise UntrustedCertificate(fault) from None
            raise ServiceOutage(
                tr("{service} could not be reached, or broke off.", service=DATA_SERVICE),
                is_passing=True,
            ) from None
        raise ServiceOutage(tr("{service} keeps redirecting.", service=DATA_SERVICE))

    @asynccontextmanager
    async def _send_hop(
        self, client: httpx2.AsyncClient, address: str, json_body: Any, headers: Mapping[str, str]
    ) -> AsyncIterator[httpx2.Response]:
        """Sends one hop, built afresh so that one host's secret cannot follow a redirect."""
        request = client.build_request(
            "GET" if json_body is None else "POST", address, json=json_body, headers=headers
        )
        add_credential(request, self._hosts)
        response = await client.send(request, stream=True)
        try:
            yield response
        finally:
            await response.aclose()

    async def _read(self, response: httpx2.Response) -> Reply:
        status = response.status_code
        if status in _WORTH_RETRYING:
            cause = (
                tr("{service} is getting too many requests.", service=DATA_SERVICE)
                if status == 429
                else tr("{service} is down (HTTP {status}).", service=DATA_SERVICE, status=status)
            )
            raise ServiceOutage(cause, _retry_after(response), is_passing=True)
        body = bytearray()
        async for block in response.aiter_bytes():
            body += block
            if len(body) > self._most_bytes:
                raise ReplyTooLarge
        following = response.links.get("next", {}).get("url", "").encode()
        disposition = response.headers.get("Content-Disposition", "").encode()
        return Reply(
            status,
            self._hosts.without_secrets(bytes(body)),
            self._hosts.without_secrets(following).decode(),
            response.headers.get("Content-Type", ""),
            self._hosts.without_secrets(disposition).decode(),
        )


def fit_for_a_model(message: str, most: int = 300) -> str:
    """Returns a service's own words about an error, unless they show its insides."""
    message = re.sub(r"https?://\S+", "(an address)", message)
    return "" if len(message) > most or _INTERNALS.search(message) else " ".join(message.split())


def add_credential(request: httpx2.Request, hosts: Hosts) -> None:
    """Refuses a host that is not allowed, and adds the secret of one that has it."""
    credential: Credential | None = hosts.credential_for(origin_of(str(request.url)))
    if credential and credential.header:
        request.headers[credential.header] = credential.prefix + credential.secret
    elif credential:
        name = quote_plus(credential.query).encode()
        others = [
            pair for pair in request.url.query.split(b"&") if pair and pair.split(b"=")[0] != name
        ]
        secret_pair = name + b"=" + quote_plus(credential.secret).encode()
        request.url = request.url.copy_with(query=b"&".join([*others, secret_pair]))


def _is_worth_retrying(error: BaseException) -> bool:
    return (
        isinstance(error, ServiceOutage)
        and error.is_passing
        and (error.pause or 0) <= _LONGEST_PAUSE
    )


def _pause(state: RetryCallState) -> float:
    asked = getattr(state.outcome and state.outcome.exception(), "pause", None)
    return float(asked or _FIRST_PAUSE * state.attempt_number)


def _retry_after(response: httpx2.Response) -> float | None:
    """Returns the seconds to wait, which RFC 9110 lets a service give as a number or as a date."""
    text = response.headers.get("Retry-After", "").strip()
    with suppress(ValueError):
        if text.isdigit():
            return float(text)
        return max(parsedate_to_datetime(text).timestamp() - time.time(), 0)
    return None
