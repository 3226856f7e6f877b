"""Describes the server to the MCP registry and to a desktop assistant."""

import re
from urllib.parse import urlsplit

from manifest_server.common.values import JsonObject
from manifest_server.common.words import shortened
from manifest_server.manifest import Manifest
from manifest_studio.export.naming import MAKER, package_name, public_address, semantic_version

BUNDLE_ENTRY = "start.py"

_REGISTRY_SCHEMA = "https://static.modelcontextprotocol.io/schemas/2025-12-11/server.schema.json"
_LONGEST_IN_REGISTRY = 100


def registry_entry(manifest: Manifest) -> JsonObject:
    """The registry has its publisher prove the domain in the name, so none is made up."""
    address = public_address(manifest)
    host = urlsplit(address).hostname or "example.org"
    namespace = ".".join(reversed(re.findall(r"[a-z0-9-]+", host)))
    return {
        "$schema": _REGISTRY_SCHEMA,
        "name": f"{namespace}/{package_name(manifest)}",
        "title": shortened(manifest.server, _LONGEST_IN_REGISTRY),
        "description": shortened(_first_sentence(manifest), _LONGEST_IN_REGISTRY),
        "version": semantic_version(manifest),
        **({"remotes": [{"type": "streamable-http", "url": address}]} if address else {}),
        "_meta": {"io.modelcontextprotocol.registry/publisher-provided": {"tool": MAKER}},
    }


def bundle_manifest(manifest: Manifest) -> JsonObject:
    """Describes a `uv` bundle, for which the assistant installs Python and the pinned libraries."""
    return {
        "manifest_version": "0.4",
        "name": package_name(manifest),
        "display_name": manifest.server,
        "version": semantic_version(manifest),
        "description": _first_sentence(manifest),
        "author": {"name": manifest.server},
        "server": {
            "type": "uv",
            "entry_point": BUNDLE_ENTRY,
            "mcp_config": {
                "command": "uv",
                "args": ["run", "--directory", "${__dirname}", BUNDLE_ENTRY],
            },
        },
        "tools": [{"name": tool.name, "description": tool.description} for tool in manifest.tools],
        "prompts_generated": bool(manifest.prompts),
        "compatibility": {"runtimes": {"python": ">=3.11"}},
    }


def _first_sentence(manifest: Manifest) -> str:
    return re.split(r"(?<=[.!?]) ", " ".join(manifest.description.split()))[0] or manifest.server
