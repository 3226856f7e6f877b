"""Gives this computer's certificates and proxy to every HTTP client that the product makes."""

import os
import ssl
from collections.abc import Callable
from functools import cache
from typing import Any

import httpx2

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr


class BadNetworkSetting(InputError):
    """A variable for the certificates or the proxy keeps this computer from making any request."""


def http_client(
    make: Callable[..., httpx2.AsyncClient] = httpx2.AsyncClient, **options: Any
) -> httpx2.AsyncClient:
    """Returns a client with this computer's settings.

    `make` is httpx2's client, or an SDK's subclass of it.
    """
    try:
        context = _tls_context(os.environ.get("SSL_CERT_FILE"), os.environ.get("SSL_CERT_DIR"))
    except OSError:
        raise BadNetworkSetting(
            tr("SSL_CERT_FILE on this computer does not name a readable file of certificates.")
        ) from None
    try:
        return make(verify=context, **options)
    except (ValueError, httpx2.InvalidURL):  # its text may hold the proxy's password
        raise BadNetworkSetting(
            tr(
                "The proxy of this computer cannot be used. In HTTPS_PROXY, HTTP_PROXY and "
                "ALL_PROXY, an address must begin with http://, https://, socks5:// or socks5h://."
            )
        ) from None


@cache
def _tls_context(*_variables: str | None) -> ssl.SSLContext:
    """Returns the system's store, unless the variables name another.

    Reading it takes 0.1 s or more.
    """
    return httpx2.create_ssl_context()


def certificate_fault(error: BaseException | None) -> str:
    """Returns why the other side's certificate was refused, or "" if something else failed."""
    while error and not isinstance(error, ssl.SSLCertVerificationError):
        error = error.__cause__ or error.__context__
    if not error:
        return ""
    # What follows a comma is the host's name, which a public server keeps to itself.
    return str(getattr(error, "verify_message", "")).partition(",")[0] or tr("not trusted")
