"""Tools that an office already has in another format, as a design."""

__all__ = ["design_merge", "formats", "imported_tools", "mcp_servers", "openapi", "wording"]
