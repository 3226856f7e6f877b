"""The forms of the Tools page."""
