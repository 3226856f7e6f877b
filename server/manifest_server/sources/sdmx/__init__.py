"""Answers from a catalog in the tables, with the figures that an SDMX service gives live."""

__all__ = ["client", "digest", "flows", "replies", "source"]
