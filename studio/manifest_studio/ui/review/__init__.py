"""The parts of the Review page."""

__all__ = ["comments", "page", "reservations", "spreadsheet"]
