"""The Preview page shows the whole tool list as each model gets it."""

__all__ = ["page"]
