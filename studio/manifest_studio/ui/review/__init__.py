"""The Review page is where colleagues read, discuss and approve the changes."""

__all__ = ["comments", "page", "reservations", "spreadsheet"]
