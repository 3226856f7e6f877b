"""Turns the tools that an office already has in another format into a design."""

__all__ = ["design_merge", "formats", "imported_tools", "mcp_servers", "openapi", "wording"]
