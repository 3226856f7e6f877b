"""Settles the columns among those of periods that hold totals, changes or undated figures."""

from collections.abc import Iterable
from dataclasses import replace

from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_studio.ingest.choices import LEAVE_OUT, TableQuestion
from manifest_studio.ingest.containers.sheet import Cell
from manifest_studio.ingest.detect.cells import distinct
from manifest_studio.ingest.detect.sketch import BlockSketch
from manifest_studio.ingest.notation.periods import (
    is_period,
    is_the_whole_year,
    parts_in,
)
from manifest_studio.ingest.notation.totals import is_summary
from manifest_studio.ingest.notation.units import says_change
from manifest_studio.ingest.plan import Level, LevelPosition, Omission
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import shown_as

_MEASURE = shown_as("Columns of another kind", tr("Columns of another kind"))


def leave_out_column(sketch: BlockSketch, column: int, reason: Omission) -> None:
    sketch.figure_columns.remove(column)
    if sketch.layout.sample.distinct[column]:
        sketch.left_out_columns[column] = reason


def have_years(levels: Iterable[Level]) -> bool:
    return any(is_period(text) for level in levels for text in level.samples[:20])


def settle_undated(sketch: BlockSketch, others: list[Level]) -> list[Level]:
    """Sorts out the totals, changes and undated figures that stand among columns of periods.

    Returns `others`, the remaining header levels, without the headings that it has used.
    """
    dated = [level for level in sketch.having(LevelRole.PERIOD) if level.across]
    if not dated:
        return others
    answered: dict[int, Cell] = {}
    measures: dict[int, Cell] = {}
    years_down = have_years(level for level in sketch.having(LevelRole.PERIOD) if not level.across)
    are_changes = {
        column for column in sketch.figure_columns if says_change(heading_of(others, column))
    }
    spans = _spans(sketch, dated)
    for column in list(sketch.figure_columns):
        heading, has_period = heading_of(others, column), bool(heading_of(dated, column))
        is_change = column in are_changes and len(are_changes) < len(sketch.figure_columns)
        if (
            not has_period
            and not years_down
            and not have_years(dated)
            and is_the_whole_year(heading)
        ):
            others = [_without(level, {column: Cell("")}, is_total=False) for level in others]
        elif (has_period and is_change) or (not has_period and not have_years(dated)):
            measures[column] = Cell(heading)
        elif column in spans and not heading:
            leave_out_column(sketch, column, Omission.SEVERAL_PERIODS)
        elif not has_period and (period := _period_for(sketch, column, dated)):
            answered[column] = Cell(period)
    is_split = {level.rows for level in dated}
    others = [
        _without(level, measures, is_total=level.rows in is_split and len(dated) > 1)
        for level in others
    ]
    if answered:
        sketch.change(dated[-1], across={**dated[-1].across, **answered})
    if measures:
        sketch.add(Level(_MEASURE, LevelPosition.HEADER, LevelRole.MEASURE, across=measures))
    return others


def heading_of(levels: Iterable[Level], column: int) -> str:
    """Returns a column's headings in these levels, joined by spaces."""
    return " ".join(distinct(level.across.get(column, Cell("")).text for level in levels))


def _without(level: Level, measures: dict[int, Cell], is_total: bool) -> Level:
    """Blanks the measures' headings, and with `is_total` a "Total" that stands for its year."""
    blank = (
        n
        for n, cell in level.across.items()
        if n in measures or (is_total and is_the_whole_year(cell.text))
    )
    return replace(level, across={**level.across, **dict.fromkeys(blank, Cell(""))})


def _spans(sketch: BlockSketch, dated: list[Level]) -> set[int]:
    """Returns the columns such as 2022-2023 that stand after columns for both of those years."""
    pieces = {column: parts_in(heading_of(dated, column)) for column in sketch.figure_columns}
    years = {n: piece.year for n, piece in pieces.items() if piece}
    single = {year for year in years.values() if "/" not in year}
    return {n for n, year in years.items() if "/" in year and set(year.split("/")) <= single}


def _period_for(sketch: BlockSketch, column: int, dated: list[Level]) -> str:
    """Asks for the period of a column that has none, or leaves it out and returns ""."""
    title = sketch.layout.sample.titles[column]
    answer = sketch.choices.periods.get(title, "")
    if not answer and (is_summary(title) or not sketch.layout.sample.distinct[column]):
        leave_out_column(sketch, column, Omission.SUMMARY)
        return ""
    following = (heading_of(dated, n) for n in sketch.figure_columns if n == column + 1)
    question = TableQuestion(
        "periods",
        tr(
            "The column {title} has figures and no period. Give its period, or leave it out.",
            title=quoted(title),
        ),
        next(filter(is_period, following), LEAVE_OUT),
        (title,),
    )
    if (answer := sketch.ask(question)) == LEAVE_OUT:
        leave_out_column(sketch, column, Omission.BY_CHOICE)
    return "" if answer == LEAVE_OUT else answer
