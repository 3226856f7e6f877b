"""Reads the period of each figure, wherever in the table its pieces are written."""

from datetime import date
from functools import partial
from typing import NamedTuple

from manifest_server.statistics import parse_period
from manifest_studio.ingest.choice_values import Frequency
from manifest_studio.ingest.containers.sheet import Cell
from manifest_studio.ingest.notation import periods
from manifest_studio.ingest.notation.marks import split_period_marks
from manifest_studio.ingest.notation.period_parts import (
    PeriodParts,
    PeriodStyle,
    parts_of,
    spelling,
)
from manifest_studio.ingest.plan import Plan
from manifest_studio.ingest.read.batches import FigureBatch
from manifest_studio.ingest.read.vectors import Vector
from manifest_studio.ingest.roles import LevelRole


class FigurePeriod(NamedTuple):
    """Holds a figure's period, or the label that stands where its period should."""

    period: str
    """Is empty if the figure has no period."""
    marks: tuple[str, ...] = ()
    """Holds marks such as the p of 2024p."""
    label: str = ""
    """Holds the text that could not be read as a period."""


class _PeriodPiece(NamedTuple):
    parts: PeriodParts | None
    marks: tuple[str, ...]
    text: str
    is_named_by_its_start: bool


def periods_of(plan: Plan, batch: FigureBatch) -> Vector[FigurePeriod]:
    block = batch.block
    pieces = [
        batch.headings(level).map(partial(_piece, level.style))
        for level in block.having(LevelRole.PERIOD)
    ]
    stating = [
        level
        for level in block.having(LevelRole.BREAKDOWN, LevelRole.FIELD)
        if level.name.startswith(("FREQ", "periodicity"))
    ]
    in_the_title = periods.frequency_named(block.caption.fields.get("periodicity", ""))
    stated = batch.combine(
        lambda *texts: next(filter(None, map(periods.frequency_named, texts)), in_the_title),
        *map(batch.texts, stating),
    )
    naming = [
        level
        for level in block.having(LevelRole.SERIES)
        if not level.across and block.series_frequencies
    ]
    planned = batch.combine(
        lambda by_column, *series: (
            plan.choices.frequency or block.series_frequencies.get("".join(series)) or by_column
        ),
        batch.columns.map(lambda column: block.column_frequencies.get(column, "")),
        *map(batch.texts, naming[:1]),
    )
    return batch.combine(partial(_join_pieces, plan), stated, planned, *pieces)


def _piece(style: PeriodStyle, cell: Cell) -> _PeriodPiece:
    text, marks = split_period_marks(cell.text)
    parts = parts_of(text, style)
    is_named_by_its_start = bool(parts and parts.part in style.named_by_their_start)
    return _PeriodPiece(
        parts, (*marks, *filter(None, [cell.mark])), cell.text, is_named_by_its_start
    )


def _join_pieces(plan: Plan, stated: str, planned: str, *pieces: _PeriodPiece) -> FigurePeriod:
    unread = [
        p.text for p in pieces if p.text and not p.parts and not periods.is_the_whole_year(p.text)
    ]
    parsed = [piece.parts for piece in pieces if piece.parts]
    if plan.choices.period and not any(parts.year for parts in parsed):
        parsed += filter(None, [parts_of(plan.choices.period, PeriodStyle(has_trimesters=True))])
    parts = None if unread else periods.join_parts(parsed)
    label = " ".join(unread or dict.fromkeys(piece.text for piece in pieces if piece.text))
    if parts is None:
        return FigurePeriod("", label=label)
    if any(piece.is_named_by_its_start for piece in pieces) and parts.year.isdigit():
        parts = parts._replace(year=str(int(parts.year) + 1))
    parts = periods.in_split_year(parts, int(plan.choices.year_start or 0))
    period = _at_frequency(plan, parts, stated, planned)
    marks = tuple(dict.fromkeys(mark for piece in pieces for mark in piece.marks))
    return FigurePeriod(period, marks) if parse_period(period) else FigurePeriod("", label=label)


def _at_frequency(plan: Plan, parts: PeriodParts, stated: str, planned: str) -> str:
    """Spells a period, widened to the month, quarter or year that it stands for.

    `stated` is the frequency that the file gives, and `planned` the one that the plan does.
    """
    period = spelling(parts)
    if day := periods.day_of(parts):
        return periods.period_containing(day, _frequency_of_date(day, stated) or planned)
    if periods.frequency_of(period) != Frequency.MONTH or not parse_period(period):
        return period
    first_day = date.fromisoformat(f"{period}-01")
    # Offices name a quarter or a year by one of its months. A standard format spells them out.
    is_longer = stated in (Frequency.QUARTER, Frequency.YEAR) and not plan.declaration.format
    if is_longer and plan.choices.frequency != Frequency.MONTH:
        return periods.period_containing(first_day, _frequency_of_date(first_day, stated))
    if planned == Frequency.QUARTER and not stated:
        return periods.period_containing(first_day, planned)
    return period


def _frequency_of_date(day: date, stated: str) -> str:
    """Returns the frequency at which to read a date, given the one that the file states.

    A year that ends in June is not the calendar year, and a week may start on any day.
    """
    if stated == Frequency.YEAR and day.month not in (1, 12):
        return Frequency.MONTH
    return Frequency.DAY if stated == Frequency.WEEK else stated
