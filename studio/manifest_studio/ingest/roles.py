"""What a column, a header row or another level of headings can mean."""

from enum import StrEnum


class Role(StrEnum):
    """The values are what `--column` takes, and what a project stores."""

    SERIES = "series"
    MEASURE = "measure"
    AREA = "area"
    PERIOD = "period"
    VALUE = "value"
    STATUS = "status"
    BREAKDOWN = "breakdown"
    UNIT = "unit"
    MULTIPLIER = "multiplier"
    FACTOR = "factor"
    CONFIDENTIALITY = "confidentiality"
    NOTE = "note"
    FLAGS = "flags"
    ESTIMATED_AFTER = "estimated-after"
    ACTION = "action"
    TITLE = "title"
    LABEL = "label"
    FIELD = "field"
    IGNORE = "ignore"


ROLE_WORDS = {
    Role.SERIES: "The series",
    Role.MEASURE: "A measure with a series of its own",
    Role.AREA: "The area",
    Role.PERIOD: "The period, or a part of it",
    Role.VALUE: "Figures",
    Role.STATUS: "The status or flag",
    Role.BREAKDOWN: "A breakdown",
    Role.UNIT: "The unit",
    Role.MULTIPLIER: "The multiplier, as a power of ten or in words",
    Role.FACTOR: "The multiplier, as a number such as 1000",
    Role.CONFIDENTIALITY: "Confidentiality",
    Role.NOTE: "A note on the figure",
    Role.FLAGS: "Flags of the column before",
    Role.ESTIMATED_AFTER: "The last year that is no estimate",
    Role.ACTION: "An SDMX action",
    Role.TITLE: "Part of the title",
    Role.LABEL: "Names for the codes of",
    Role.FIELD: "A field of the series",
    Role.IGNORE: "Left out",
}

IDENTIFYING = (Role.SERIES, Role.MEASURE, Role.AREA, Role.PERIOD, Role.UNIT, Role.BREAKDOWN)
"""The roles that tell one figure from another."""
