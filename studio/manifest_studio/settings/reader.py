"""Reads settings.toml, and words each refusal as a sentence that names the key."""

import tomllib
from collections.abc import Set
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from manifest_server.common.errors import InputError
from manifest_server.common.values import JsonObject, as_object, walk
from manifest_server.common.words import listed, nearest_spellings
from manifest_server.outbound.hosts import hosts_from
from manifest_studio.settings.assistants import Assistant
from manifest_studio.settings.models import KEYS, TABLES, AssistantSettings, FixedKeys, Settings

FILE_NAME = "settings.toml"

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
_TYPE_WORDS: dict[Any, str] = {
    str: "text in quotes",
    bool | None: "true or false",
    list[str]: "a list of texts",
}


def read_settings(workspace: Path, on_loopback: bool) -> Settings:
    """Returns the workspace's settings, or the defaults if it has no such file."""
    file = workspace / FILE_NAME
    try:
        document = tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.exists() else {}
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise InputError(f"{file} cannot be read: {error}.") from None
    try:
        hosts = hosts_from(document.pop("hosts", {}), allows_others=False)
        entries = as_object(document.pop("assistants", {})).items()
        assistants = {name: _read_assistant(name, entry) for name, entry in entries}
        fixed = _read_fixed_keys(document)
    except InputError as error:
        raise InputError(f"{file}: {str(error).removesuffix('.')}.") from None
    return Settings(
        **dict(fixed), on_loopback=on_loopback, listed_hosts=hosts, assistants=assistants
    )


def _read_assistant(name: str, entry: object) -> Assistant:
    try:
        return AssistantSettings.model_validate(entry).assistant(name)
    except ValidationError as error:
        usage = f"[assistants.{name}] needs endpoint and model, and may have api and key_variable"
        raise InputError(_validators_sentence(error) or usage) from None


def _read_fixed_keys(document: JsonObject) -> FixedKeys:
    # Going by dotted key drops empty tables, and takes "oidc.client_id" in quotes as that key.
    values = {
        ".".join(map(str, path)): value
        for path, value in walk(document)
        if not isinstance(value, dict) and all(isinstance(step, str) for step in path)
    }
    try:
        fixed = FixedKeys.model_validate(_group_by_table(values))
    except ValidationError as error:
        raise InputError(_validators_sentence(error) or _key_fault(error)) from None
    _require_whole_tables(document.keys(), values)
    if bool(fixed.oidc or fixed.proxy) != bool(fixed.roles):
        raise InputError("[roles] and a way to sign in, [oidc] or [proxy], need each other")
    return fixed


def _group_by_table(values: JsonObject) -> JsonObject:
    tables: JsonObject = {}
    others: JsonObject = {}
    for key, value in values.items():
        table, _, name = key.partition(".")
        if name and table in TABLES:
            tables.setdefault(table, {})[name] = value
        else:
            others[key] = value
    return tables | others


def _require_whole_tables(written: Set[str], values: JsonObject) -> None:
    """Goes by the tables as written, so that an empty [oidc] cannot leave the studio open."""
    for table, needed in _NEEDED_WITH.items():
        if table in written and (missing := [key for key in needed if not values.get(key)]):
            raise InputError(f"[{table}] needs {listed(missing)}")
    if {"oidc", "proxy"} <= written:
        raise InputError("choose either [oidc] or [proxy]")


def _validators_sentence(error: ValidationError) -> str | None:
    """Returns the words of our own validators, unless a key or a type is also wrong."""
    faults = error.errors()
    if all(fault["type"] == "value_error" for fault in faults):
        return str(faults[0]["ctx"]["error"])
    return None


def _key_fault(error: ValidationError) -> str:
    location = next(fault["loc"] for fault in error.errors() if fault["type"] != "value_error")
    key = ".".join(step for step in location if isinstance(step, str))
    if key in KEYS:
        return f"{key} must be {_TYPE_WORDS[KEYS[key].annotation]}"
    close = nearest_spellings(key, KEYS, 1)
    return f"{key} is not a setting" + (f" (did you mean {close[0]}?)" if close else "")
