"""Helpers that know nothing of manifests or statistics: errors, text, JSON, files and processes."""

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
