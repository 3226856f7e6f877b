"""A session holds what one browser tab has open, and carries out its commands."""

__all__ = ["commands", "data_place", "view"]
