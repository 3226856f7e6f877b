"""The Tools page edits the tools, resources, prompts and the server's own details."""

__all__ = ["page"]
