"""Loads the manifest's published JSON Schema, which also gives its keys' order and spelling."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from manifest_server.common.values import JsonObject, JsonPath

SCHEMA: JsonObject = json.loads(Path(__file__).with_name("tool_manifest.schema.json").read_bytes())
TOOL_SCHEMA: JsonObject = SCHEMA["properties"]["tools"]["items"]


def described_parts(
    value: Any, schema: JsonObject = SCHEMA, path: JsonPath = ()
) -> Iterator[tuple[JsonPath, Any, JsonObject]]:
    """Yields each part of a manifest that the format describes, with that description.

    Parents first.
    """
    yield path, value, schema
    if isinstance(value, list) and "items" in schema:
        for index, item in enumerate(value):
            yield from described_parts(item, schema["items"], (*path, index))
    elif isinstance(value, dict):
        for key, member in value.items():
            if inner := schema.get("properties", {}).get(key, schema.get("additionalProperties")):
                yield from described_parts(member, inner, (*path, key))
