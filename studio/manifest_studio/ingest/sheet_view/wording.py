"""Puts levels, periods and tables into an officer's words."""

import re

from manifest_server.common.messages import tr, trc
from manifest_studio.ingest.choices import month_name
from manifest_studio.ingest.detect.alike_blocks import SHEET
from manifest_studio.ingest.detect.tables import numbered_table
from manifest_studio.ingest.notation.titles import identifier
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.plan import Level, LevelPosition
from manifest_studio.ingest.read.reading_report import column_letters
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import as_stored

ROLE_TAGS = {
    LevelRole.SERIES: trc("one", "Series"),
    LevelRole.MEASURE: tr("Measure"),
    LevelRole.AREA: tr("Area"),
    LevelRole.PERIOD: tr("Period"),
    LevelRole.VALUE: tr("Figures"),
    LevelRole.STATUS: tr("Flags"),
    LevelRole.BREAKDOWN: tr("Breakdown"),
    LevelRole.UNIT: tr("Unit"),
    LevelRole.MULTIPLIER: tr("Multiplier"),
    LevelRole.FACTOR: tr("Multiplier"),
    LevelRole.CONFIDENTIALITY: tr("Confidentiality"),
    LevelRole.NOTE: tr("Note"),
    LevelRole.FLAGS: tr("Flags"),
    LevelRole.ESTIMATED_AFTER: tr("Estimates"),
    LevelRole.ACTION: tr("Action"),
    LevelRole.TITLE: tr("Name"),
    LevelRole.LABEL: tr("Labels"),
    LevelRole.FIELD: tr("Description"),
    LevelRole.IGNORE: tr("Not used"),
}
"""Holds a word for each role that is short enough for the margin of a sheet."""


def level_name(level: Level) -> str:
    """Returns where the level's headings stand."""
    if level.place is LevelPosition.COLUMN and level.column is not None:
        return tr("Column {column}", column=column_letters(level.column))
    return tr("The sheet's name") if level.key == SHEET else level.key


def breakdown_name(level: Level) -> str:
    """Returns its column's title if it is named after that, and otherwise its
    identifier as words."""
    if identifier(level.key) == level.name:
        return as_stored(level.key)
    return level.name.replace("_", " ").capitalize()


def role_name(level: Level) -> str:
    """Returns the level's role as the legend gives it."""
    if level.role is LevelRole.BREAKDOWN:
        return tr("Breakdown by {name}", name=breakdown_name(level))
    return ROLE_TAGS[level.role]


def period_in_words(period: str) -> str:
    """Writes 2017-03 as March 2017. A period that has no such name stays as it is served."""
    if "/" in period:
        return span_in_words(*period.split("/", 1))
    if match := re.fullmatch(r"(\d{4})-(0[1-9]|1[0-2])(?:-(\d\d))?", period):
        year, month = match[1], month_name(int(match[2]))
        if match[3]:
            return tr("{day} {month} {year}", day=int(match[3]), month=month, year=year)
        return tr("{month} {year}", month=month, year=year)
    if match := re.fullmatch(r"(\d{4})-W(\d\d)", period):
        return tr("week {number} of {year}", number=int(match[2]), year=match[1])
    year, _, part = period.partition("-")
    return _part_of_a_year(year, part) or period


def span_in_words(first: str, last: str) -> str:
    """Writes the time from one period to another."""
    return trc(
        "periods", "{first} to {last}", first=period_in_words(first), last=period_in_words(last)
    )


def _part_of_a_year(year: str, part: str) -> str:
    match part:
        case "Q1":
            return tr("first quarter of {year}", year=year)
        case "Q2":
            return tr("second quarter of {year}", year=year)
        case "Q3":
            return tr("third quarter of {year}", year=year)
        case "Q4":
            return tr("fourth quarter of {year}", year=year)
        case "S1":
            return tr("first half of {year}", year=year)
        case "S2":
            return tr("second half of {year}", year=year)
        case "T1":
            return tr("first third of {year}", year=year)
        case "T2":
            return tr("second third of {year}", year=year)
        case "T3":
            return tr("third third of {year}", year=year)
    return ""


def table_name(table: PlannedTable) -> str:
    """Returns its sheet's name, or its file's where that says more."""
    first, last = table.found.sheets[0], table.found.sheets[-1]
    name = first.tab or first.name
    if last is not first:
        name = trc("sheets or columns", "{first} to {last}", first=name, last=last.tab or last.name)
    return numbered_table(name, table.found.number) if table.found.number > 1 else name
