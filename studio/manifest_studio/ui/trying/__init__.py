"""The tabs of the Try page."""

__all__ = ["page"]
