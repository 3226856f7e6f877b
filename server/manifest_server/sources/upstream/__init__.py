"""Passes calls on to another MCP server."""

__all__ = ["connection", "operations", "source"]
