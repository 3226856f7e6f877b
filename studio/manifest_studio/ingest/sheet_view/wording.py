"""Levels, periods and tables in an officer's words."""

import calendar
import re

from manifest_server.common.words import quoted
from manifest_studio.ingest.detect.alike_blocks import SHEET
from manifest_studio.ingest.notation.titles import identifier
from manifest_studio.ingest.plan import Level, Place
from manifest_studio.ingest.planning import PlannedTable
from manifest_studio.ingest.read.account import column_letters
from manifest_studio.ingest.roles import Role

ROLE_TAGS = {
    Role.SERIES: "Series",
    Role.MEASURE: "Measure",
    Role.AREA: "Area",
    Role.PERIOD: "Period",
    Role.VALUE: "Figures",
    Role.STATUS: "Flags",
    Role.BREAKDOWN: "Breakdown",
    Role.UNIT: "Unit",
    Role.MULTIPLIER: "Multiplier",
    Role.FACTOR: "Multiplier",
    Role.CONFIDENTIALITY: "Confidentiality",
    Role.NOTE: "Note",
    Role.FLAGS: "Flags",
    Role.ESTIMATED_AFTER: "Estimates",
    Role.ACTION: "Action",
    Role.TITLE: "Name",
    Role.LABEL: "Labels",
    Role.FIELD: "Description",
    Role.IGNORE: "Not used",
}
"""Short enough for the margin of a sheet."""

_PARTS_OF_A_YEAR = {"Q": "quarter", "S": "half", "T": "third"}
_ORDINALS = ("first", "second", "third", "fourth")


def level_name(level: Level) -> str:
    """Where the level's headings stand."""
    if level.place is Place.COLUMN and level.column is not None:
        return f"Column {column_letters(level.column)}"
    return "The sheet's name" if level.key == SHEET else level.key


def breakdown_name(level: Level) -> str:
    """Its column's title if it is named after that, and otherwise its identifier as words."""
    if identifier(level.key) == level.name:
        return level.key
    return level.name.replace("_", " ").capitalize()


def role_in_words(level: Level) -> str:
    """Completes "These headings give ..."."""
    words = {
        Role.BREAKDOWN: f"the breakdown {quoted(breakdown_name(level))}",
        Role.LABEL: f"names for the codes of {quoted(level.name)}",
        Role.FIELD: f"the series' {level.name}",
        Role.NOTE: "a note on each figure",
        Role.STATUS: "each figure's flags",
        Role.TITLE: "part of the series' name",
        Role.ESTIMATED_AFTER: "the last year that is no estimate",
        Role.IGNORE: "nothing, because they are not used",
    }
    return words.get(level.role, f"the {ROLE_TAGS[level.role].lower()}")


def period_in_words(period: str) -> str:
    """March 2017 for 2017-03. A period that has no such name stays as it is served."""
    if match := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?", period):
        day = f"{int(match[3])} " if match[3] else ""
        return f"{day}{calendar.month_name[int(match[2])]} {match[1]}"
    if match := re.fullmatch(r"(\d{4})-([QST])([1-4])", period):
        return f"{_ORDINALS[int(match[3]) - 1]} {_PARTS_OF_A_YEAR[match[2]]} of {match[1]}"
    if match := re.fullmatch(r"(\d{4})-W(\d\d)", period):
        return f"week {int(match[2])} of {match[1]}"
    return " to ".join(map(period_in_words, period.split("/"))) if "/" in period else period


def table_name(table: PlannedTable) -> str:
    """Its sheet's name, or its file's where that says more."""
    sheets = table.found.sheets
    first = sheets[0]
    name = first.tab or first.name
    if len(sheets) > 1:
        name = f"{name} to {sheets[-1].tab or sheets[-1].name}"
    return name + table.key.removeprefix(first.name)
