"""Writes a manifest in a stable order, so that one reworded sentence is a one-line diff."""

import json
from typing import Any, Literal

from manifest_server.common.values import JsonObject, value_at, with_value
from manifest_server.manifest.format import described_parts


def in_stable_order(document: JsonObject) -> JsonObject:
    """Puts the known keys first, in the format's order, and the others after them as they came."""
    for path, part, schema in list(described_parts(document)):
        if isinstance(part, dict) and "properties" in schema:
            members = value_at(document, path)
            ordered = {key: members[key] for key in schema["properties"] if key in members}
            document = with_value(document, path, ordered | members)
    return document


def write_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, indent=2) + "\n"


def write_manifest(document: JsonObject, syntax: Literal["json", "yaml"] = "json") -> str:
    if syntax == "json":
        return write_json(in_stable_order(document))
    from manifest_server.manifest.yaml_text import write_yaml

    return write_yaml(in_stable_order(document))
