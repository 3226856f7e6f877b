"""Finds what a date stands for: that day, or its month, quarter or year."""

import re
from calendar import monthrange
from collections import defaultdict
from collections.abc import Iterable
from datetime import date
from itertools import pairwise
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_studio.ingest.choice_values import Frequency
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.containers.sheet import Cell
from manifest_studio.ingest.detect.cells import distinct
from manifest_studio.ingest.detect.period_styles import stated_frequency
from manifest_studio.ingest.detect.sketch import BlockSketch, keys_of, texts_down
from manifest_studio.ingest.notation.marks import split_period_marks
from manifest_studio.ingest.notation.period_parts import parts_of
from manifest_studio.ingest.notation.periods import day_of
from manifest_studio.ingest.plan import Level
from manifest_studio.ingest.roles import LevelRole

_DOTTED = re.compile(r"\d{4}\.(\d\d?)")


class Frequencies(NamedTuple):
    """Holds what a block's dates stand for, by column of figures and by series."""

    by_column: dict[int, str]
    by_series: dict[str, str]


class _TimeSeries(NamedTuple):
    """Holds the dates of the figures that differ in nothing but their period."""

    series: str
    """Holds the series that their rows name. It is empty if the rows name none."""
    column: int | None
    """Holds their column of figures. It is None where the dates run across the header."""
    days: list[date]


def detect_frequencies(sketch: BlockSketch) -> Frequencies:
    """Judges what a date stands for by how the dates of each time series are spaced."""
    levels = sketch.having(LevelRole.PERIOD)
    days = {level.key: _days_by_text(sketch, level) for level in levels}
    level = max(levels, key=lambda level: len(days[level.key]), default=None)
    if level is None or sketch.choices.frequency:
        return Frequencies({}, {})
    known = days[level.key]
    if not known:
        return Frequencies(
            dict.fromkeys(sketch.figure_columns, _frequency_of_dotted_months(sketch, level)), {}
        )
    cells = (*level.across.values(), *level.down.values(), *_cells(sketch, level))
    shown = {cell.frequency for cell in cells if isinstance(cell, Cell) and cell.text in known}
    time_series = _time_series_in(sketch, level, known)
    overall = _frequency_by_spacing(time_series)
    if shown in ({Frequency.MONTH}, {Frequency.YEAR}) and overall in ("", Frequency.DAY):
        overall = shown.pop()
    by_column = {
        column: overall
        or _frequency_by_spacing(member for member in time_series if member.column == column)
        for column in sketch.figure_columns
    }
    by_series = {} if overall else _frequency_by_series(time_series)
    is_stated = stated_frequency(sketch) or any(
        level.name.startswith("FREQ") or level.name == "periodicity" for level in sketch.levels
    )
    is_open = not all(by_column.values()) and not (by_series and all(by_series.values()))
    if is_open and not is_stated:
        answer = sketch.ask(_question_about_dates(sorted(known.values())))
        by_column = {column: frequency or answer for column, frequency in by_column.items()}
    return Frequencies(by_column, by_series)


def _cells(sketch: BlockSketch, level: Level) -> Iterable[str | Cell]:
    return () if level.column is None else set(sketch.layout.sample.cells[level.column])


def _days_by_text(sketch: BlockSketch, level: Level) -> dict[str, date]:
    """Returns the date that each of a level's headings stands for, if it is a whole date."""
    if level.across or level.down:
        texts = distinct(cell.text for cell in (*level.across.values(), *level.down.values()))
    else:
        texts = sketch.layout.sample.distinct[level.column or 0]
    pieces = ((text, parts_of(split_period_marks(text)[0], level.style)) for text in texts)
    return {text: day for text, parts in pieces if parts and parts.year and (day := day_of(parts))}


def _frequency_of_dotted_months(sketch: BlockSketch, level: Level) -> str:
    """Asks whether 2022.06 is June or the second quarter, where every month ends a quarter."""
    matches = list(map(_DOTTED.fullmatch, level.samples))
    months = {int(match[1]) for match in matches if match}
    if not level.style.has_dotted_months or not all(matches) or not months <= {3, 6, 9, 12}:
        return ""
    text = tr(
        "{text} may be a month, or the quarter or the year that ends in it.",
        text=quoted(level.samples[0]),
    )
    options: dict[str, str] = {Frequency.QUARTER: tr("A quarter"), Frequency.MONTH: tr("A month")}
    proposal = Frequency.QUARTER if len(months) > 1 else Frequency.MONTH
    return sketch.ask(TableQuestion("frequency", text, proposal, own_options=options))


def _time_series_in(sketch: BlockSketch, level: Level, days: dict[str, date]) -> list[_TimeSeries]:
    """Splits a block's dates into time series. `days` holds the date that each text stands for."""
    if level.across:
        # Every row has the header's dates, so one time series stands for them all.
        across = [days[cell.text] for cell in level.across.values() if cell.text in days]
        return [_TimeSeries(series="", column=None, days=across)]
    sample, rows = sketch.layout.sample, sketch.layout.sample.lines
    naming = [other for other in sketch.having(LevelRole.SERIES) if not other.across]
    series_by_row = texts_down(naming[0], rows) if naming else [""] * len(rows)
    undated_levels = [other for other in sketch.row_levels() if other.role is not LevelRole.PERIOD]
    row_keys = list(zip(series_by_row, keys_of(undated_levels, rows), strict=True))
    row_days = [days.get(text) for text in texts_down(level, rows)]
    time_series = []
    for column in sketch.figure_columns:
        days_by_key: dict[tuple[str, tuple[str, ...]], list[date]] = defaultdict(list)
        for key, day, value in zip(row_keys, row_days, sample.texts[column], strict=True):
            if day and (value or len(sketch.figure_columns) == 1):
                days_by_key[key].append(day)
        time_series += [
            _TimeSeries(series, column, its_days) for (series, _), its_days in days_by_key.items()
        ]
    return time_series


def _frequency_by_series(time_series: list[_TimeSeries]) -> dict[str, str]:
    """Returns the frequency of each series that the rows name, if they name several."""
    grouped: dict[str, list[_TimeSeries]] = defaultdict(list)
    for member in time_series:
        grouped[member.series].append(member)
    if len(grouped) < 2:
        return {}
    # Two dates show little alone, and enough beside another series that is spaced differently.
    return {
        series: _frequency_by_spacing(members, fewest_dates=2)
        for series, members in grouped.items()
    }


def _frequency_by_spacing(time_series: Iterable[_TimeSeries], fewest_dates: int = 3) -> str:
    """Returns the `Frequency` that the gaps between dates show, or "" if they leave it open.

    Dates are days unless all are the first or the last of a month. Otherwise the shortest gap in
    each time series decides, and they must all point to one frequency. A time series with fewer
    than `fewest_dates` is passed over, unless it is a yearly pair beside a longer one.
    """
    timelines = [sorted(set(member.days)) for member in time_series]
    days = {day for timeline in timelines for day in timeline}
    if not all(day.day in (1, monthrange(day.year, day.month)[1]) for day in days):
        return Frequency.DAY
    has_a_longer_one = any(len(timeline) > 2 for timeline in timelines)
    gaps = {
        _shortest_gap_in_months(timeline)
        for timeline in timelines
        if len(timeline) >= fewest_dates or (has_a_longer_one and _is_a_yearly_pair(timeline))
    }
    months = {day.month for day in days}
    if gaps == {1}:
        return Frequency.MONTH
    if gaps == {3} and (months <= {1, 4, 7, 10} or months <= {3, 6, 9, 12}):
        return Frequency.QUARTER
    if gaps and min(gaps) >= 12 and len(months) == 1:
        return Frequency.YEAR if months <= {1, 12} else Frequency.DAY
    return ""


def _shortest_gap_in_months(days: list[date]) -> int:
    return min(
        (later.year - earlier.year) * 12 + later.month - earlier.month
        for earlier, later in pairwise(days)
    )


def _is_a_yearly_pair(days: list[date]) -> bool:
    """Tells whether there are just two dates, in the same month of different years."""
    return len(days) == 2 and days[0].month == days[1].month and days[0].year != days[1].year


def _question_about_dates(days: list[date]) -> TableQuestion:
    are_firsts = all(day.day == 1 for day in days)
    proposal = Frequency.DAY
    if len(days) > 1 and are_firsts:
        proposal = Frequency.YEAR if {day.month for day in days} == {1} else Frequency.MONTH
    text = tr("The date {day} may stand for a day, a month, a quarter or a year.", day=str(days[0]))
    return TableQuestion("frequency", text, proposal)
