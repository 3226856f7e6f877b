"""The Publish page says whether the draft is ready, and publishes it."""

__all__ = ["page", "repository"]
