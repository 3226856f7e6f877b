"""Holds what the studio and the server both need before they listen."""

import socket

from manifest_server.common.errors import InputError

LOOPBACK_NAMES = ("localhost", "127.0.0.1", "[::1]")


def allowed_hosts(bound_to: str, others: str = "") -> list[str]:
    """Returns the names that a request's Host header may carry. `others` is separated by commas."""
    if bound_to in ("0.0.0.0", "::"):
        own_name = socket.gethostname()
    else:
        own_name = f"[{bound_to}]" if ":" in bound_to else bound_to
    names = (*LOOPBACK_NAMES, own_name, *others.split(","))
    return list(dict.fromkeys(name.strip().lower() for name in names if name.strip()))


def require_free_port(host: str, port: int) -> None:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        socket.create_server((host, port), family=family).close()
    except (OSError, OverflowError) as error:
        cause = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --host or --port."
        ) from None
