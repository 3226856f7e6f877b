"""Holds the MCP wiring: the server, its transports, the token, the rate limit and the logs."""

__all__ = ["app", "transports", "usage_log"]
