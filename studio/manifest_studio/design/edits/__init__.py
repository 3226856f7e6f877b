"""Each edit of a design is a pure function from a draft to the next one."""

from manifest_server.common.errors import ExplainedError

__all__ = [
    "EditRefused",
    "fields",
    "fixes",
    "items",
    "languages",
    "notation",
    "renames",
    "typed",
    "upgrades",
]


class EditRefused(ExplainedError):
    """An edit cannot be made, and the draft is as it was."""
