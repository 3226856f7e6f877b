"""The second reader is an assistant that reads the whole design for what rules cannot see."""

__all__ = ["asking", "remarks"]
