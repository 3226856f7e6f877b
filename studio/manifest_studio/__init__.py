"""Manifest Studio. Only the names in `__all__` are public; use the commands for the rest."""

__all__: list[str] = []
