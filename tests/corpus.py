"""Real tool lists from ../shared as manifests, so that rules and previews can be tried on them."""

import json
from functools import cache

from tests.support import shared


def _as_tool(listed):
    listed = listed.get("function", listed)
    keys = ("inputSchema", "input_schema", "parameters")
    schema = dict(next((listed[key] for key in keys if isinstance(listed.get(key), dict)), {}))
    schema.pop("type", None)
    kept = {
        key: listed[key]
        for key in ("name", "title", "description", "outputSchema")
        if listed.get(key)
    }
    read_only = (listed.get("annotations") or {}).get("readOnlyHint")
    return kept | {
        **({} if read_only is None else {"readOnlyHint": read_only}),
        "inputs": schema.pop("properties", {}),
        "required": schema.pop("required", None) or [],
        "inputSchemaExtras": schema,
    }


@cache
def corpus_manifests():
    manifests = {}
    for file in sorted(shared("corpus/toollists").glob("*.json")):
        document = json.loads(file.read_bytes())
        listed = (
            document if isinstance(document, list) else document.get("result", document)["tools"]
        )
        tools = [tool for tool in map(_as_tool, listed) if "name" in tool]
        if tools:
            manifests[file.stem] = {"server": file.stem, "version": "1", "tools": tools}
    return manifests
