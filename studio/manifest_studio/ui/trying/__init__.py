"""The tabs of the Try page."""
