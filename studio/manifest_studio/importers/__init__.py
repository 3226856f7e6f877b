"""Tools that an office already has in another format, as a design."""

__all__ = ["found", "joining", "openapi", "recognising", "running", "wording"]
