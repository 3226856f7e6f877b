"""A source whose catalog is in the tables, and whose figures an SDMX service gives live."""

__all__ = ["client", "digest", "flows", "replies", "source"]
