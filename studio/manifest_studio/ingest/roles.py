"""A role is what a column, a header row or another level of headings means."""

from enum import StrEnum
from typing import NamedTuple


class LevelRole(StrEnum):
    """Lists the roles. The values are what `--column` takes, and what a project stores."""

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
    """Holds the role of one column or level, with the name that some roles need."""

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


IDENTIFYING = (
    LevelRole.SERIES,
    LevelRole.MEASURE,
    LevelRole.AREA,
    LevelRole.PERIOD,
    LevelRole.UNIT,
    LevelRole.BREAKDOWN,
)
"""Lists the roles that tell one figure from another."""
