"""Pure functions from a draft to the next one."""

from manifest_server.errors import ExplainedError


class EditRefused(ExplainedError):
    """An edit that cannot be made. The draft is as it was."""
