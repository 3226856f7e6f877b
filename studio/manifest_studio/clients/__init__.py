"""Holds two MCP clients: one on a project's own server in memory, and one on any running server."""

__all__ = ["in_memory", "remote"]
