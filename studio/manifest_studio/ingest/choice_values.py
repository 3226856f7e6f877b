"""Lists the fixed answers to an officer's choices. A project stores their values."""

from enum import StrEnum


class DecimalMark(StrEnum):
    """A table writes its decimals with one of these marks."""

    POINT = "point"
    COMMA = "comma"


class DateOrder(StrEnum):
    """Lists the ways to read a date whose order is uncertain."""

    DAY_FIRST = "day-first"
    MONTH_FIRST = "month-first"
    MONTH_YEAR = "month-year"


class Frequency(StrEnum):
    """Lists the lengths of time that a date or a bare number can stand for."""

    DAY = "day"
    WEEK = "week"
    MONTH = "month"
    QUARTER = "quarter"
    HALF = "half"
    YEAR = "year"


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


class RowUse(StrEnum):
    """A row heads the rows below it, holds figures, or is left out."""

    HEADING = "heading"
    FIGURES = "figures"
    """It is chosen outright, since an empty choice would give way to the last release's."""
    LEFT_OUT = "ignore"


class NumberMeaning(StrEnum):
    """A doubtful text such as -9999 marks a missing figure, or is a figure."""

    MISSING = "missing"
    FIGURE = "figure"


class Rounding(StrEnum):
    """A workbook's figures keep their stored decimals, or only those that are shown."""

    STORED = "stored"
    SHOWN = "shown"
