"""Puts levels, periods and tables into an officer's words."""

import calendar
import re

from manifest_server.common.words import quoted
from manifest_studio.ingest.detect.alike_blocks import SHEET
from manifest_studio.ingest.notation.titles import identifier
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.plan import Level, LevelPosition
from manifest_studio.ingest.read.reading_report import column_letters
from manifest_studio.ingest.roles import LevelRole

ROLE_TAGS = {
    LevelRole.SERIES: "Series",
    LevelRole.MEASURE: "Measure",
    LevelRole.AREA: "Area",
    LevelRole.PERIOD: "Period",
    LevelRole.VALUE: "Figures",
    LevelRole.STATUS: "Flags",
    LevelRole.BREAKDOWN: "Breakdown",
    LevelRole.UNIT: "Unit",
    LevelRole.MULTIPLIER: "Multiplier",
    LevelRole.FACTOR: "Multiplier",
    LevelRole.CONFIDENTIALITY: "Confidentiality",
    LevelRole.NOTE: "Note",
    LevelRole.FLAGS: "Flags",
    LevelRole.ESTIMATED_AFTER: "Estimates",
    LevelRole.ACTION: "Action",
    LevelRole.TITLE: "Name",
    LevelRole.LABEL: "Labels",
    LevelRole.FIELD: "Description",
    LevelRole.IGNORE: "Not used",
}
"""These are short enough for the margin of a sheet."""

_PARTS_OF_A_YEAR = {"Q": "quarter", "S": "half", "T": "third"}
_ORDINALS = ("first", "second", "third", "fourth")


def level_name(level: Level) -> str:
    """Returns where the level's headings stand."""
    if level.place is LevelPosition.COLUMN and level.column is not None:
        return f"Column {column_letters(level.column)}"
    return "The sheet's name" if level.key == SHEET else level.key


def breakdown_name(level: Level) -> str:
    """Returns its column's title if it is named after that, and otherwise its
    identifier as words."""
    if identifier(level.key) == level.name:
        return level.key
    return level.name.replace("_", " ").capitalize()


def role_in_words(level: Level) -> str:
    """Completes "These headings give ..."."""
    words = {
        LevelRole.BREAKDOWN: f"the breakdown {quoted(breakdown_name(level))}",
        LevelRole.LABEL: f"names for the codes of {quoted(level.name)}",
        LevelRole.FIELD: f"the series' {level.name}",
        LevelRole.NOTE: "a note on each figure",
        LevelRole.STATUS: "each figure's flags",
        LevelRole.TITLE: "part of the series' name",
        LevelRole.ESTIMATED_AFTER: "the last year that is no estimate",
        LevelRole.IGNORE: "nothing, because they are not used",
    }
    return words.get(level.role, f"the {ROLE_TAGS[level.role].lower()}")


def period_in_words(period: str) -> str:
    """Writes 2017-03 as March 2017. A period that has no such name stays as it is served."""
    if match := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?", period):
        day = f"{int(match[3])} " if match[3] else ""
        return f"{day}{calendar.month_name[int(match[2])]} {match[1]}"
    if match := re.fullmatch(r"(\d{4})-([QST])([1-4])", period):
        return f"{_ORDINALS[int(match[3]) - 1]} {_PARTS_OF_A_YEAR[match[2]]} of {match[1]}"
    if match := re.fullmatch(r"(\d{4})-W(\d\d)", period):
        return f"week {int(match[2])} of {match[1]}"
    return " to ".join(map(period_in_words, period.split("/"))) if "/" in period else period


def table_name(table: PlannedTable) -> str:
    """Returns its sheet's name, or its file's where that says more."""
    sheets = table.found.sheets
    first = sheets[0]
    name = first.tab or first.name
    if len(sheets) > 1:
        name = f"{name} to {sheets[-1].tab or sheets[-1].name}"
    return name + table.key.removeprefix(first.name)
