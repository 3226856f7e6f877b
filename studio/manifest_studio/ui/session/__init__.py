"""A session holds what one browser tab has open, and carries out its commands."""

__all__ = [
    "actions",
    "commands",
    "data_place",
    "findings",
    "navigation",
    "pages",
    "state",
    "uploads",
    "view",
]
