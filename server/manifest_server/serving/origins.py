"""Lists the web pages and hosted assistants that may call the server from another origin."""

import os
import re

from manifest_server.common.errors import InputError
from manifest_server.common.network import LOOPBACK_NAMES
from manifest_server.common.words import quoted

CONNECTORS = ("https://claude.ai", "https://chatgpt.com")

_ORIGIN = re.compile(r"[a-z][a-z0-9+.-]*://([a-z0-9_.-]+|\[[0-9a-f:]+\])(:\d+)?")
_USUAL_PORT = re.compile(r"^(https://.+):443$|^(http://.+):80$")


def origins_from_environment() -> list[str]:
    """Returns the operator's list, and the hosted assistants once the server has its own name."""
    is_named = any(name not in LOOPBACK_NAMES for name in _entries("MANIFEST_SERVER_ALLOWED_HOSTS"))
    listed = map(_as_browsers_send_it, _entries("MANIFEST_SERVER_ALLOWED_ORIGINS"))
    return [*(CONNECTORS if is_named else ()), *listed]


def _entries(variable: str) -> list[str]:
    return os.environ.get(variable, "").lower().replace(",", " ").split()


def _as_browsers_send_it(written: str) -> str:
    origin = written.removesuffix("/")
    if not _ORIGIN.fullmatch(origin):
        raise InputError(
            "MANIFEST_SERVER_ALLOWED_ORIGINS must list origins such as https://chat.example.org, "
            f"with no path and no *, and has {quoted(written)}."
        )
    return _USUAL_PORT.sub(r"\1\2", origin)
