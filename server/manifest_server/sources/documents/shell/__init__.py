"""Commands that look like a shell's. They run on texts in memory, and no shell is started."""

__all__ = ["workers"]
