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
from manifest_studio.ingest.detect.sketch import BlockSketch, constant_level, keys_of, texts_down
from manifest_studio.ingest.notation.marks import split_period_marks
from manifest_studio.ingest.notation.period_parts import (
    parts_of,
)
from manifest_studio.ingest.notation.periods import (
    day_of,
)
from manifest_studio.ingest.plan import Level
from manifest_studio.ingest.roles import LevelRole

_DOTTED = re.compile(r"\d{4}\.(\d\d?)")


class Frequencies(NamedTuple):
    """Holds what a block's dates stand for, by column of figures and by series."""

    by_column: dict[int, str]
    by_series: dict[str, str]


def detect_frequencies(sketch: BlockSketch) -> Frequencies:
    """Judges what a date stands for by how evenly the dates of each line of figures are spaced."""
    levels = sketch.having(LevelRole.PERIOD)
    days = {level.key: _days(sketch, level) for level in levels}
    level = max(levels, key=lambda level: len(days[level.key]), default=None)
    if level is None or sketch.choices.frequency:
        return Frequencies({}, {})
    known = days[level.key]
    if not known:
        return Frequencies(
            dict.fromkeys(sketch.figure_columns, _of_dotted_months(sketch, level)), {}
        )
    cells = (*level.across.values(), *level.down.values(), *_cells(sketch, level))
    shown = {cell.frequency for cell in cells if isinstance(cell, Cell) and cell.text in known}
    lines = _lines_of_dates(sketch, level, known)
    overall = _spacing(lines.values())
    if shown in ({Frequency.MONTH}, {Frequency.YEAR}) and overall in ("", Frequency.DAY):
        overall = shown.pop()
    by_column = {
        column: overall or _spacing(v for (_, c), v in lines.items() if c == column)
        for column in sketch.figure_columns
    }
    by_series = {} if overall else _by_series(lines)
    is_stated = stated_frequency(sketch) or any(
        level.name.startswith("FREQ") or level.name == "periodicity" for level in sketch.levels
    )
    is_open = not all(by_column.values()) and not (by_series and all(by_series.values()))
    if is_open and not is_stated:
        answer = sketch.answer(_question_about_dates(sorted(known.values())))
        by_column = {column: frequency or answer for column, frequency in by_column.items()}
    return Frequencies(by_column, by_series)


def _cells(sketch: BlockSketch, level: Level) -> Iterable[str | Cell]:
    return () if level.column is None else set(sketch.layout.sample.cells[level.column])


def _days(sketch: BlockSketch, level: Level) -> dict[str, date]:
    if level.across or level.down:
        texts = distinct(cell.text for cell in (*level.across.values(), *level.down.values()))
    else:
        texts = sketch.layout.sample.distinct[level.column or 0]
    pieces = ((text, parts_of(split_period_marks(text)[0], level.style)) for text in texts)
    return {text: day for text, parts in pieces if parts and parts.year and (day := day_of(parts))}


def _of_dotted_months(sketch: BlockSketch, level: Level) -> str:
    """Some offices write a quarter as its last month, so that 2022.06 is the second."""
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
    return sketch.answer(TableQuestion("frequency", text, proposal, own_options=options))


def _lines_of_dates(
    sketch: BlockSketch, level: Level, days: dict[str, date]
) -> dict[tuple[tuple[str, ...], int], list[date]]:
    """Groups the dates by their row's headings, the series' first, and by the column of figures."""
    if level.across:
        return {
            (("",), -1): [days[cell.text] for cell in level.across.values() if cell.text in days]
        }
    lines, sample = sketch.layout.sample.lines, sketch.layout.sample
    series = [level for level in sketch.having(LevelRole.SERIES) if not level.across][:1] or [
        constant_level("", LevelRole.SERIES, "")
    ]
    others = keys_of(
        [level for level in sketch.row_levels() if level.role is not LevelRole.PERIOD], lines
    )
    keys = [(name, *key) for name, key in zip(texts_down(series[0], lines), others, strict=True)]
    dates = [days.get(text) for text in texts_down(level, lines)]
    dates_by_line: dict[tuple[tuple[str, ...], int], list[date]] = defaultdict(list)
    for column in sketch.figure_columns:
        for key, day, value in zip(keys, dates, sample.texts[column], strict=True):
            if day and (value or len(sketch.figure_columns) == 1):
                dates_by_line[key, column].append(day)
    return dates_by_line


def _by_series(lines: dict[tuple[tuple[str, ...], int], list[date]]) -> dict[str, str]:
    grouped: dict[str, list[list[date]]] = defaultdict(list)
    for (key, _), days in lines.items():
        grouped[key[0]].append(days)
    # Two dates show little alone, and enough beside another series that is spaced differently.
    return {
        series: _spacing(dates, fewest=2) for series, dates in grouped.items() if len(grouped) > 1
    }


def _spacing(lines: Iterable[list[date]], fewest: int = 3) -> str:
    """Returns what the dates' spacing shows, if every line that shows anything agrees."""
    ordered = [sorted(set(line)) for line in lines]
    days = {day for line in ordered for day in line}
    if not all(day.day in (1, monthrange(day.year, day.month)[1]) for day in days):
        return Frequency.DAY
    steps = {
        min((b.year - a.year) * 12 + b.month - a.month for a, b in pairwise(line))
        for line in ordered
        if len(line) >= fewest
        or (
            len(line) == 2
            and line[1].year > line[0].year
            and line[0].month == line[1].month
            and len(ordered) > 1
            and any(len(other) > 2 for other in ordered)
        )
    }
    months = {day.month for day in days}
    if steps == {1}:
        return Frequency.MONTH
    if steps == {3} and (months <= {1, 4, 7, 10} or months <= {3, 6, 9, 12}):
        return Frequency.QUARTER
    if steps and min(steps) >= 12 and len(months) == 1:
        return Frequency.YEAR if months <= {1, 12} else Frequency.DAY
    return ""


def _question_about_dates(days: list[date]) -> TableQuestion:
    are_firsts = all(day.day == 1 for day in days)
    proposal = Frequency.DAY
    if len(days) > 1 and are_firsts:
        proposal = Frequency.YEAR if {day.month for day in days} == {1} else Frequency.MONTH
    text = tr("The date {day} may stand for a day, a month, a quarter or a year.", day=str(days[0]))
    return TableQuestion("frequency", text, proposal)
