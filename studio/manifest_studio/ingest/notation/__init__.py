"""How offices write numbers, periods, units, places, flags and column titles.

These modules read one text at a time. Both `detect` and `read` use them.
"""
