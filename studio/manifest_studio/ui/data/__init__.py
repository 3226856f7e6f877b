"""The Data page lists what the office publishes, opens a table, and takes in new data."""

__all__ = ["page", "search"]
