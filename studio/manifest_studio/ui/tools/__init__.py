"""The forms of the Tools page."""

__all__ = ["page"]
