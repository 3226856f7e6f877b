"""A source that passes calls on to another MCP server."""
