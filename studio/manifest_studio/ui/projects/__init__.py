"""The Projects page switches between projects, and starts one."""

__all__ = ["page", "starting"]
