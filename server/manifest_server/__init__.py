"""Serves a project folder over MCP. Only the names in `__all__` are public."""

from manifest_server.check.public import check_manifest
from manifest_server.common.errors import InputError
from manifest_server.manifest import list_tools, read_project

__all__ = ["InputError", "check_manifest", "list_tools", "read_project"]
