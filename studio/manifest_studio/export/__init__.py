"""Writes what leaves the studio: the manifest alone, or a server that runs."""

__all__ = [
    "comments",
    "files",
    "folder",
    "ledger",
    "manifest",
    "naming",
    "obstacles",
    "reference",
    "server",
    "updating",
]
