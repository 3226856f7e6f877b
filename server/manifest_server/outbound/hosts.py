"""Says which hosts may be contacted, and the secret that the operator has tied to each."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import quote, quote_plus, urlsplit

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, as_object, as_text
from manifest_server.common.words import listed, quoted

HOST_KEYS = ("secret_variable", "header", "prefix", "query")
_USUAL_PORTS = {"http": 80, "https": 443}


@dataclass(frozen=True)
class Credential:
    secret: str = field(repr=False)
    header: str = ""
    prefix: str = ""
    query: str = ""


@dataclass(frozen=True)
class Hosts:
    listed: Mapping[str, Credential | None] = field(default_factory=dict)
    """The allowed origins, each with its secret if it has one."""
    allows_others: bool = False

    def credential_for(self, address: str) -> Credential | None:
        """Returns the secret of an address's host, and raises if it may not be contacted."""
        origin = origin_of(address)
        if origin not in self.listed and not self.allows_others:
            raise InputError(
                tr(
                    "{origin} is not among the hosts that the operator has allowed. Ask them to "
                    "add it under [hosts] in the settings.",
                    origin=origin,
                )
            )
        return self.listed.get(origin)

    def without_secrets(self, body: bytes) -> bytes:
        """Hides the secrets in a reply.

        Services repeat a request in their errors and their links to the next page.
        """
        for secret in (credential.secret for credential in self.listed.values() if credential):
            for spelling in (secret, quote_plus(secret), quote(secret, safe=""), quote(secret)):
                body = body.replace(spelling.encode(), b"hidden")
        return body


NO_HOSTS = Hosts()
ANY_HOST = Hosts(allows_others=True)


def origin_of(address: str) -> str:
    """Returns an address's scheme and host, and its port if that is unusual."""
    try:
        parts = urlsplit(address)
        host, port = parts.hostname, parts.port
    except ValueError:
        host = None
    if not host or parts.scheme not in _USUAL_PORTS or re.search(r"[\s\\]", parts.netloc):
        raise InputError(tr("The address must be like https://data.example.org/rest."))
    if "@" in parts.netloc:
        raise InputError(
            tr("An address cannot hold a name or a password. The operator ties those to the host.")
        )
    host = f"[{host}]" if ":" in host else host
    is_usual = port in (None, _USUAL_PORTS[parts.scheme])
    return f"{parts.scheme}://{host}" + ("" if is_usual else f":{port}")


def service_address(typed: str, keep_slash: bool = False) -> str:
    """Returns an address that is fit to be kept in a project."""
    address = typed.strip() if keep_slash else typed.strip().rstrip("/")
    origin_of(address)
    if re.search(r"[?#\s]", address):
        raise InputError(
            tr(
                "Give the address without spaces and without the part from ? on. If that part "
                "holds a key, the operator ties it to the host."
            )
        )
    return address


def address_in(settings: JsonObject) -> str:
    """Returns the address in the settings of an API or an MCP server."""
    is_mcp_server = settings.get("kind") == "mcp"
    if not (address := as_text(settings.get("address")).strip()):
        raise InputError(
            tr("The MCP server has no address yet. Give it on the Data page.")
            if is_mcp_server
            else tr("The API has no address yet. Give it on the Data page.")
        )
    return service_address(address, keep_slash=is_mcp_server)


def hosts_from(section: object, allows_others: bool) -> Hosts:
    """Reads the [hosts] table of a settings file."""
    if not isinstance(section, dict):
        raise InputError('hosts must be tables such as [hosts."https://data.example.org"]')
    credentials = {}
    for origin, entry in section.items():
        if not re.fullmatch(r"https?://[^/@?#\s]+/?", origin) or not isinstance(entry, dict):
            raise InputError(f'write the host {quoted(origin)} as [hosts."https://NAME"]')
        credentials[origin_of(origin)] = _credential(origin, entry) if entry else None
    return Hosts(credentials, allows_others)


def _credential(origin: str, entry: dict[str, object]) -> Credential:
    texts = {key: text for key, text in entry.items() if key in HOST_KEYS and isinstance(text, str)}
    if texts != entry:
        raise InputError(f"{origin} takes only {listed(HOST_KEYS)}, each as text in quotes")
    variable = texts.pop("secret_variable", "")
    if not variable or ("header" in texts) == ("query" in texts):
        raise InputError(f"{origin} needs secret_variable, and either header or query")
    secret = os.environ.get(variable, "").strip()
    if not secret or not (secret.isascii() and secret.isprintable()):
        raise InputError(f"the environment variable {variable} is not set to one line of ASCII")
    return Credential(secret, **texts)


def hosts_of_this_machine() -> Hosts:
    """Returns the hosts of a server or a command: any, unless MANIFEST_SERVER_HOSTS lists them."""
    if not (name := os.environ.get("MANIFEST_SERVER_HOSTS")):
        return ANY_HOST
    import tomllib

    try:
        settings = tomllib.loads(Path(name).read_text(encoding="utf-8-sig"))
        return hosts_from(as_object(settings).get("hosts", {}), allows_others=False)
    except (ValueError, InputError) as error:
        raise InputError(f"{name}: {error}.") from None
