"""The Try page calls a tool as a model would, and finds out what real models and people do."""

__all__ = ["page"]
