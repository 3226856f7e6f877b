"""Holds helpers for errors, text, JSON, files and processes, which know nothing of manifests."""

__all__ = [
    "console",
    "decoding",
    "disk",
    "errors",
    "folder_update",
    "git_lfs",
    "messages",
    "network",
    "slow_work",
    "terms",
    "values",
    "words",
]
