"""These are the fixed answers to an officer's choices. A project stores their values."""

from enum import StrEnum


class DecimalMark(StrEnum):
    """A table writes its decimals with one of these marks."""

    POINT = "point"
    COMMA = "comma"


class DateOrder(StrEnum):
    """These are the ways to read a date that has no certain order."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    MONTH_YEAR = "month-year"


class BlankLabel(StrEnum):
    """A blank label stands for the total, or for the label above it."""

    TOTAL = "total"
    ABOVE = "above"


class BracketedFigure(StrEnum):
    """Brackets make a figure negative, or flag it."""

    NEGATIVE = "negative"
    FLAGGED = "flagged"


class RepeatedLabel(StrEnum):
    """A label that comes again is qualified by the one before it, or is the same thing."""

    QUALIFY = "qualify"
    SAME = "same"


class EarlierFigures(StrEnum):
    """A load keeps or removes the earlier figures that its files lack."""

    KEEP = "keep"
    REMOVE = "remove"
