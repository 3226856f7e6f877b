"""A role is what a column, a header row or another level of headings means."""

from enum import StrEnum
from typing import NamedTuple

from manifest_server.common.messages import tr


class LevelRole(StrEnum):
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


class AssignedRole(NamedTuple):
    """This is the role of one column or level, with the name that some roles need."""

    role: LevelRole
    name: str = ""
    """It names the breakdown or the field, or is the key of the level whose codes are labelled."""

    @property
    def spelling(self) -> str:
        """Returns it as `--column` takes it and a project stores it: "area" or "breakdown:SEX"."""
        return f"{self.role}:{self.name}" if self.name else self.role.value


def split_role(spelling: str) -> tuple[str, str]:
    """Returns the role's word and the name in a spelling, of which neither is checked yet."""
    word, _, name = spelling.partition(":")
    return word.strip().lower(), name


ROLE_WORDS = {
    LevelRole.SERIES: tr("The series"),
    LevelRole.MEASURE: tr("A measure with a series of its own"),
    LevelRole.AREA: tr("The area"),
    LevelRole.PERIOD: tr("The period, or a part of it"),
    LevelRole.VALUE: tr("Figures"),
    LevelRole.STATUS: tr("The status or flag"),
    LevelRole.BREAKDOWN: tr("A breakdown"),
    LevelRole.UNIT: tr("The unit"),
    LevelRole.MULTIPLIER: tr("The multiplier, as a power of ten or in words"),
    LevelRole.FACTOR: tr("The multiplier, as a number such as 1000"),
    LevelRole.CONFIDENTIALITY: tr("Confidentiality"),
    LevelRole.NOTE: tr("A note on the figure"),
    LevelRole.FLAGS: tr("Flags of the column before"),
    LevelRole.ESTIMATED_AFTER: tr("The last year that is no estimate"),
    LevelRole.ACTION: tr("An SDMX action"),
    LevelRole.TITLE: tr("Part of the title"),
    LevelRole.LABEL: tr("Names for codes"),
    LevelRole.FIELD: tr("A field of the series"),
    LevelRole.IGNORE: tr("Left out"),
}

IDENTIFYING = (
    LevelRole.SERIES,
    LevelRole.MEASURE,
    LevelRole.AREA,
    LevelRole.PERIOD,
    LevelRole.UNIT,
    LevelRole.BREAKDOWN,
)
"""These are the roles that tell one figure from another."""
