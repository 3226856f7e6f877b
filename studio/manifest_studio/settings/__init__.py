"""The operator's settings: settings.toml in the workspace. docs/running.md describes each."""

import os
import re
import tomllib
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from ipaddress import ip_network
from pathlib import Path

from manifest_server.common.errors import InputError
from manifest_server.common.values import JsonObject, as_object, as_text, walk
from manifest_server.common.words import listed, nearest
from manifest_server.outbound.hosts import NO_HOSTS, Hosts, hosts_from, service_address
from manifest_studio.people import Role

__all__ = ["AZURE_VERSION", "FILE_NAME", "KEYS", "Assistant", "Settings", "read_settings"]

FILE_NAME = "settings.toml"

KEYS: dict[str, type] = {
    "address": str,
    "review.independent_approval": bool,
    "repository.address": str,
    "repository.folder": str,
    "repository.branch": str,
    "oidc.server_metadata_url": str,
    "oidc.client_id": str,
    "oidc.client_secret_variable": str,
    "oidc.account_claim": str,
    "proxy.account_header": str,
    "proxy.name_header": str,
    "proxy.addresses": list,
    "roles.publishers": list,
    "roles.editors": list,
    "roles.viewers": list,
}
_NEEDED_WITH = {
    "oidc": (
        "address",
        "oidc.server_metadata_url",
        "oidc.client_id",
        "oidc.client_secret_variable",
    ),
    "proxy": ("address", "proxy.account_header"),
    "repository": ("repository.address",),
}
_TYPE_WORDS = {str: "text in quotes", bool: "true or false", list: "a list of texts"}


ASSISTANT_KEYS = ("api", "endpoint", "model", "key_variable")
ASSISTANT_APIS = ("openai", "openai-responses", "anthropic")
AZURE_VERSION = "?api-version="

_AZURE_RESOURCE = r"https://[\w-]+\.(openai|cognitiveservices|services\.ai)\.azure\.(com|us|cn)"


@dataclass(frozen=True)
class Assistant:
    name: str
    api: str
    endpoint: str
    model: str
    key: str = field(default="", repr=False)

    @classmethod
    def checked(cls, name: str, api: str, endpoint: str, model: str, key: str) -> "Assistant":
        if api not in ASSISTANT_APIS or not model.strip():
            raise InputError(
                "An assistant needs a model, and an api of openai, openai-responses or anthropic."
            )
        if not (key.strip().isascii() and key.strip().isprintable()):
            raise InputError("The key holds a character that no key has. Copy it again.")
        return cls(name.strip(), *_api_and_address(api, endpoint), model.strip(), key.strip())


def _api_and_address(api: str, typed: str) -> tuple[str, str]:
    """Also takes the address of one operation, which is what Azure's portal gives to copy."""
    address, version = typed.strip(), ""
    if dated := re.search(re.escape(AZURE_VERSION) + r"[\w-]+$", address):
        address, version = address[: dated.start()], dated[0]
    address = service_address(address)
    if api == "openai" and address.endswith("/responses"):
        api = "openai-responses"
    address = re.sub(r"/(chat/completions|responses|messages)$", "", address)
    if api == "openai-responses":  # there the model names the deployment
        address = re.sub(r"(?<=/openai)/deployments/[^/]+$", "", address)
    if api != "anthropic" and re.fullmatch(_AZURE_RESOURCE, address.removesuffix("/openai")):
        address = address.removesuffix("/openai") + ("/openai" if version else "/openai/v1")
    return api, address + version


@dataclass(frozen=True)
class Settings:
    values: JsonObject = field(default_factory=dict)
    """By dotted key."""
    on_loopback: bool = True
    listed_hosts: Hosts = NO_HOSTS
    assistants: dict[str, Assistant] = field(default_factory=dict)

    @property
    def hosts(self) -> Hosts:
        """Staff who share a studio may make it contact only what the operator has listed."""
        return replace(self.listed_hosts, allows_others=self.is_alone)

    def text(self, key: str) -> str:
        return str(self.values.get(key, ""))

    def has(self, section: str) -> bool:
        return any(key.startswith(f"{section}.") for key in self.values)

    @property
    def has_sign_in(self) -> bool:
        return self.has("oidc") or self.has("proxy")

    @property
    def is_alone(self) -> bool:
        """One person on their own machine, who may use its folders and git credentials."""
        return self.on_loopback and not self.has_sign_in and not self.text("address")

    @property
    def independent_approval(self) -> bool:
        return bool(self.values.get("review.independent_approval", self.has_sign_in))

    @property
    def account_claim(self) -> str:
        return self.text("oidc.account_claim") or "email"

    @property
    def proxy_addresses(self) -> list[str]:
        return list(self.values.get("proxy.addresses", ["127.0.0.1", "::1"]))

    def role_of(self, account: str) -> Role | None:
        for role in reversed(Role):
            patterns = self.values.get(f"roles.{role.name.lower()}s", [])
            if any(fnmatchcase(account.lower(), pattern.lower()) for pattern in patterns):
                return role
        return None


def read_settings(workspace: Path, on_loopback: bool) -> Settings:
    file = workspace / FILE_NAME
    try:
        sections = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file} cannot be read: {error}.") from None
    try:
        hosts = hosts_from(sections.pop("hosts", {}), allows_others=False)
        entries = as_object(sections.pop("assistants", {})).items()
        assistants = {name: _assistant(name, as_object(entry)) for name, entry in entries}
    except InputError as error:
        raise InputError(f"{file}: {str(error).removesuffix('.')}.") from None
    values = {
        ".".join(map(str, path)): value
        for path, value in walk(sections)
        if not isinstance(value, dict) and all(isinstance(step, str) for step in path)
    }
    settings = Settings(values, on_loopback, hosts, assistants)
    # An empty [oidc] must not start a studio that is open to all.
    if fault := _key_fault(values) or _section_fault(settings, set(sections)):
        raise InputError(f"{file}: {fault}.")
    return settings


def _assistant(name: str, entry: JsonObject) -> Assistant:
    if entry.keys() - set(ASSISTANT_KEYS) or not {"endpoint", "model"} <= entry.keys():
        raise InputError(
            f"[assistants.{name}] needs endpoint and model, and may have api and key_variable"
        )
    api, endpoint, model, variable = (as_text(entry.get(key)) for key in ASSISTANT_KEYS)
    if variable and not os.environ.get(variable):
        raise InputError(f"the environment variable {variable} is not set")
    return Assistant.checked(name, api or "openai", endpoint, model, os.environ.get(variable, ""))


def _key_fault(values: JsonObject) -> str | None:
    for key, value in values.items():
        if key not in KEYS:
            close = nearest(key, KEYS, 1)
            return f"{key} is not a setting" + (f" (did you mean {close[0]}?)" if close else "")
        items = value if isinstance(value, list) else []
        if not isinstance(value, KEYS[key]) or not all(isinstance(item, str) for item in items):
            return f"{key} must be {_TYPE_WORDS[KEYS[key]]}"
    return None


def _section_fault(settings: Settings, sections: set[str]) -> str | None:
    for section in sections & _NEEDED_WITH.keys():
        if missing := [key for key in _NEEDED_WITH[section] if not settings.text(key)]:
            return f"[{section}] needs {listed(missing)}"
    if {"oidc", "proxy"} <= sections:
        return "choose either [oidc] or [proxy]"
    if settings.has_sign_in != settings.has("roles"):
        return "[roles] and a way to sign in, [oidc] or [proxy], need each other"
    if settings.text("address") and not re.fullmatch(
        r"https?://[^/\s]+/?", settings.text("address")
    ):
        return "address must be like https://studio.example.org, with no path"
    variable = settings.text("oidc.client_secret_variable")
    if variable and not os.environ.get(variable):
        return f"the environment variable {variable} is not set"
    try:
        list(map(ip_network, settings.proxy_addresses))
    except ValueError as error:
        return f"proxy.addresses: {error}"
    return None
