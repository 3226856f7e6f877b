"""Knows how offices write numbers, periods, units, places, flags and column titles.

Its modules read one text at a time. Both `detect` and `read` use them.
"""

__all__ = [
    "calendar_names",
    "flags",
    "marks",
    "numbers",
    "period_parts",
    "periods",
    "places",
    "titles",
    "totals",
    "units",
]
