"""Runs commands that look like a shell's on texts in memory. No shell is started."""

__all__ = ["workers"]
