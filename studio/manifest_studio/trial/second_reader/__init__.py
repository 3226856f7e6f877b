"""An assistant that reads the whole design for what rules cannot see, and its remarks."""

__all__ = ["asking", "remarks"]
