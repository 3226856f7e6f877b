"""The parts of the Data page: the list, an open table, and the ways to bring data."""

__all__ = ["page", "search"]
