"""Completes headings in which a year is given once for the months, quarters or labels around it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from manifest_server.common.messages import tr
from manifest_studio.ingest.containers.sheet import Cell, as_cell
from manifest_studio.ingest.detect.cells import cell_at, fill_down
from manifest_studio.ingest.detect.sketch import BlockSketch, changes_only, texts_down
from manifest_studio.ingest.notation.period_parts import PeriodParts
from manifest_studio.ingest.notation.periods import (
    is_part_of_a_year,
    is_period,
    is_the_whole_year,
    parts_in,
    split_period,
)
from manifest_studio.ingest.plan import Level, LevelPosition, Omission
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import derived_key, shown_as


class SplitHeadings(NamedTuple):
    """Holds headings split into a period and the rest. Each list has one entry per heading."""

    periods: list[str]
    years: list[str]
    """Holds the year that each heading takes from a heading before or after it."""
    rests: list[str]
    """Holds what each heading says besides its period."""


def key_of_the_year(level: Level) -> str:
    """Returns the key of the level that holds the years which these headings take from others."""
    return derived_key(f"The year in {level.key}", tr("The year in {level}", level=level.key))


def key_of_the_rest(level: Level) -> str:
    """Returns the key of the level that holds what these headings say besides their period."""
    words = tr("{level}, besides the period", level=level.key)
    return derived_key(f"{level.key}, besides the period", words)


def split_headings(texts: Sequence[str]) -> SplitHeadings:
    splits = [split_period(text) or ("", text) for text in texts]
    periods, rests = [period for period, _ in splits], [rest for _, rest in splits]
    undated = Counter(rest for (period, rest), _ in groupby(splits) if rest and not period)
    dated = [period for period in periods if is_period(period)]
    parts = [parts_in(period) for period in periods]
    if undated and min(undated.values()) > 1 and is_period(periods[0]) and len(dated) > 1:
        # "Total 2019, Men, Women, Total 2020, Men, Women"
        for position in range(1, len(periods)):
            periods[position] = periods[position] or periods[position - 1]
    years = carried_years(parts, [bool(part and part.part) for part in parts])
    return SplitHeadings(periods, years, rests)


def carried_years(pieces: Sequence[PeriodParts | None], wants_one: Sequence[bool]) -> list[str]:
    """Returns the year for each heading that lacks its own.

    A year may open its months, stand among them, or close them.
    """
    stated = [piece.year if piece else "" for piece in pieces]
    runs = _runs(pieces)
    if runs and not any(stated[: runs[0][0] + 1]):
        # The first run has no year before it, so each run's year stands within it or after it.
        for run in runs:
            within = [stated[position] for position in run if stated[position]]
            after = stated[run[-1] + 1 : run[-1] + 2]
            stated[run[0]] = stated[run[0]] or "".join((within or after)[:1])
    years = fill_down(stated)
    return [
        year if is_wanted and not (piece and piece.year) else ""
        for year, piece, is_wanted in zip(years, pieces, wants_one, strict=True)
    ]


def _runs(pieces: Sequence[PeriodParts | None]) -> list[list[int]]:
    """Returns the positions of each run of months or quarters that does not go back."""
    runs: list[list[int]] = []
    last = "~"
    for position, piece in enumerate(pieces):
        if piece and piece.part:
            if piece.part < last:
                runs.append([])
            runs[-1].append(position)
            last = piece.part
    return runs


def complete_period_columns(sketch: BlockSketch) -> None:
    """Gives a year to each month or quarter in a column, where the table states it only once."""
    levels = [
        level for level in sketch.having(LevelRole.PERIOD) if level.place is LevelPosition.COLUMN
    ]
    years = [
        level
        for level in levels
        if any(is_period((split_period(text) or [""])[0]) for text in level.samples)
    ]
    others = [level for level in levels if level not in years]
    if len(years) == 1 and others and "" in texts_down(years[0], sketch.lines()):
        _fill_years(sketch, years[0], others[0])
    elif len(levels) == 1 and years and not all(map(is_period, levels[0].samples)):
        _split_column(sketch, levels[0])
    _leave_out_a_grand_total(
        sketch, [level for level in levels if any(map(is_part_of_a_year, level.samples))]
    )


def _fill_years(sketch: BlockSketch, of_years: Level, of_parts: Level) -> None:
    lines = list(sketch.layout.region.lines())
    written, beside = texts_down(of_years, lines), texts_down(of_parts, lines)
    pieces = []
    for year, part in zip(written, beside, strict=True):
        first, second = parts_in((split_period(year) or [""])[0]), parts_in(part)
        number = f"N{part:0>2}" if part.isdigit() else ""
        pieces.append(PeriodParts(first.year if first else "", second.part if second else number))
    carried = carried_years(pieces, list(map(bool, beside)))
    # A label beside no month, such as "Year to date", stays, so that its row is not the year's.
    cells = (Cell(year or text) for year, text in zip(carried, written, strict=True))
    sketch.change(of_years, down=changes_only(zip((n for n, _ in lines), cells, strict=True)))


def _split_column(sketch: BlockSketch, level: Level) -> None:
    lines = list(sketch.layout.region.lines())
    numbers, texts = [number for number, _ in lines], texts_down(level, lines)
    split = split_headings(texts)

    def down(headings: list[str]) -> dict[int, Cell]:
        return changes_only(zip(numbers, map(Cell, headings), strict=True))

    if any(split.years):
        key = key_of_the_year(level)
        sketch.add(
            Level(
                key, LevelPosition.COLUMN, LevelRole.PERIOD, down=down(split.years), is_derived=True
            )
        )
    rests = Counter(rest for period, rest in zip(split.periods, split.rests, strict=True) if period)
    # A few rows such as "Average 2020" are summaries. Many are categories.
    if sum(count for rest, count in rests.items() if rest and count > 1) * 3 >= len(texts):
        sketch.change(level, down=down([p or t for p, t in zip(split.periods, texts, strict=True)]))
        key = key_of_the_rest(level)
        sketch.add(
            Level(
                key, LevelPosition.COLUMN, LevelRole.BREAKDOWN, "CATEGORY", down=down(split.rests)
            )
        )
    elif any(split.years) and level.column is not None:
        wholes = [as_cell(cell_at(row, level.column)).text for _, row in lines]
        if sum(map(is_the_whole_year, wholes)) > 1:
            pieces = [parts_in(text) for text in texts]
            wanted = [
                bool(piece) or is_the_whole_year(text)
                for piece, text in zip(pieces, texts, strict=True)
            ]
            sketch.change(sketch.levels[-1], down=down(carried_years(pieces, wanted)))


def set_apart_other_rows(sketch: BlockSketch) -> None:
    """Makes a series of its own of a row such as "Year to date" among rows of months."""
    levels = sketch.having(LevelRole.PERIOD)
    columns = [level for level in levels if level.column is not None]
    if len(columns) != 1 or not any(
        is_period(text) for level in levels if level.across for text in level.samples
    ):
        return
    lines = list(sketch.layout.region.lines())
    texts = dict(zip((number for number, _ in lines), texts_down(columns[0], lines), strict=True))
    others = {
        n
        for n, t in texts.items()
        if re.search(r"[^\W\d]", t) and not (parts_in(t) or is_the_whole_year(t))
    }
    if others and len(others) * 2 < len(texts):
        sketch.change(
            columns[0],
            down=changes_only((n, Cell("" if n in others else t)) for n, t in texts.items()),
        )
        down = changes_only((n, Cell(t if n in others else "")) for n, t in texts.items())
        sketch.add(
            Level(
                shown_as("Rows of another kind", tr("Rows of another kind")),
                LevelPosition.COLUMN,
                LevelRole.MEASURE,
                rows=tuple(sorted(others)),
                down=down,
            )
        )


def _leave_out_a_grand_total(sketch: BlockSketch, levels: list[Level]) -> None:
    """Leaves out a single "Total" below the months of several years, which is no year's."""
    for level in levels:
        lines = sketch.lines()
        texts = texts_down(level, lines)
        totals = [n for (n, _), text in zip(lines, texts, strict=True) if is_the_whole_year(text)]
        parts = [text for text in texts if re.search(r"\w", text) and not is_the_whole_year(text)]
        if totals == [lines[-1][0]] and len(set(parts)) < len(parts):
            sketch.left_out_rows[totals[0]] = Omission.SUMMARY
