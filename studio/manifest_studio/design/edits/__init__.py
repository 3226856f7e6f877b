"""Pure functions from a draft to the next one."""

from manifest_server.common.errors import ExplainedError

__all__ = ["EditRefused", "fields", "fixes", "items", "notation", "renames", "typed", "upgrades"]


class EditRefused(ExplainedError):
    """An edit that cannot be made. The draft is as it was."""
