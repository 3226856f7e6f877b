"""Makes a level of each header row, for what it says about the columns of figures."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from manifest_server.common.messages import tr
from manifest_server.common.words import listed, quoted
from manifest_studio.ingest.choice_values import RepeatedLabel
from manifest_studio.ingest.choices import TableQuestion
from manifest_studio.ingest.containers.sheet import Cell
from manifest_studio.ingest.detect.cells import VALUES, distinct, kind_of, mostly
from manifest_studio.ingest.detect.headers import HeaderRow
from manifest_studio.ingest.detect.period_headings import (
    key_of_the_rest,
    key_of_the_year,
    split_headings,
)
from manifest_studio.ingest.detect.sketch import BlockSketch
from manifest_studio.ingest.detect.undated_columns import (
    have_years,
    heading_of,
    leave_out_column,
    settle_undated,
)
from manifest_studio.ingest.notation.periods import (
    is_period,
    parts_in,
    split_period,
)
from manifest_studio.ingest.notation.titles import field_by_title, role_by_title
from manifest_studio.ingest.notation.units import is_unit
from manifest_studio.ingest.plan import Level, LevelPosition, Omission
from manifest_studio.ingest.roles import LevelRole
from manifest_studio.ingest.stored_names import shown_as

ACROSS = "CATEGORY"
"""Names the breakdown whose codes are the headings of the columns of figures."""


_COUNTING = re.compile(r"0?[1-9]|1[0-2]|I{1,3}|I?V|VI{1,3}|I?X|XII?")
_LONGEST_GROUP = 40
_FIELDS_OF_A_COLUMN = (
    *("name", "measurement_unit", "UNIT_MULT", "periodicity", "seasonal_adjustment", "RELEASE"),
    *("aliases", "definition_long", "sources", "base_period", "license", "database_id"),
)


def add_header_levels(sketch: BlockSketch) -> None:
    header = sketch.layout.header
    _leave_out_untitled(sketch)
    undecided: list[Level] = []
    for position, row in enumerate(header.rows, start=1):
        key = _row_key(position, len(header.rows))
        level = Level(
            key,
            LevelPosition.HEADER,
            LevelRole.IGNORE,
            rows=(row.number,),
            across=_headings_across(sketch, row),
        )
        chosen = sketch.chosen(key)
        if not any(cell.text for cell in level.across.values()):
            continue
        if chosen.role is LevelRole.PERIOD if chosen else _holds_periods(sketch, row, level):
            undecided += _add_periods(sketch, level)
        elif not chosen and (described := _descriptive_level(sketch, row, level)):
            sketch.add(described)
        else:
            undecided.append(level)
    undecided = settle_undated(sketch, undecided)
    _add_categories(
        sketch, [_limit_to_columns(level, sketch.figure_columns) for level in undecided]
    )
    _tell_repeated_headings_apart(sketch)


def _row_key(position: int, count: int) -> str:
    if count == 1:
        return shown_as("Header row", tr("Header row"))
    return shown_as(f"Header row {position}", tr("Header row {number}", number=position))


def _headings_across(sketch: BlockSketch, row: HeaderRow) -> dict[int, Cell]:
    """Returns the heading that a header row gives to each column of figures.

    A column left of where the figures seemed to start has its title as its heading.
    """
    header, titles = sketch.layout.header, sketch.layout.sample.written_titles
    is_last = row is header.main_rows[-1]
    return {
        column: row.headings.get(column)
        or Cell(titles[column] if is_last and column < header.first_figures else "")
        for column in sketch.figure_columns
    }


def _limit_to_columns(level: Level, columns: Iterable[int]) -> Level:
    return replace(level, across={column: level.across[column] for column in columns})


def _leave_out_untitled(sketch: BlockSketch) -> None:
    titles = sketch.layout.sample.written_titles
    for column in [column for column in sketch.figure_columns if not titles[column]]:
        if len(sketch.figure_columns) > 1:
            periods = set(map(parts_in, sketch.layout.sample.judged(column)))
            is_a_copy = any(
                periods <= set(map(parts_in, level.samples)) - {None}
                for level in sketch.having(LevelRole.PERIOD)
            )
            reason = Omission.REPEATS_THE_PERIOD if is_a_copy else Omission.UNTITLED
            leave_out_column(sketch, column, reason)


def _holds_periods(sketch: BlockSketch, row: HeaderRow, level: Level) -> bool:
    texts = distinct(cell.text for cell in level.across.values())
    if len(texts) == 1 and role_by_title(texts[0]):
        return False
    splits = [split for text in texts if (split := split_period(text))]
    periods = sketch.having(LevelRole.PERIOD)
    if row not in sketch.layout.header.main_rows:
        return False
    numbers = [text for text in texts if _COUNTING.fullmatch(text)]
    if len(numbers) > max(1, len(texts) - 2) and have_years(periods):
        is_a_cycle = len(numbers) in (2, 4, 12) or not numbers[0].isdigit()
        return is_a_cycle and any(other.across for other in periods)
    if have_years(other for other in periods if not other.across):
        # Beside a column of years, the 2015 of "GDP in prices of 2015" is part of a name.
        parts = [period for period, _ in splits if not is_period(period)]
        return len(parts) > 1 and len(parts) * 2 >= len(texts)
    is_carried = all(split_headings([cell.text for cell in level.across.values()]).periods)
    is_bare = any(is_period(period) and not rest for period, rest in splits)
    is_the_last_chance = is_bare and not periods and row is sketch.layout.header.main_rows[-1]
    return len(splits) * 2 >= len(texts) or is_carried or is_the_last_chance


def _add_periods(sketch: BlockSketch, level: Level) -> list[Level]:
    """Adds a row's periods, and returns a level for whatever else its headings say."""
    cells = list(level.across.values())
    periods, years, rests = split_headings([cell.text for cell in cells])
    for position, cell in enumerate(cells):
        if _COUNTING.fullmatch(cell.text):
            periods[position], rests[position] = cell.text, ""

    def across(texts: list[str]) -> dict[int, Cell]:
        headings = (c if c.text == t else Cell(t) for c, t in zip(cells, texts, strict=True))
        return dict(zip(level.across, headings, strict=True))

    sketch.add(replace(level, role=LevelRole.PERIOD, across=across(periods)))
    if any(years):
        key = key_of_the_year(level)
        sketch.add(
            replace(level, key=key, role=LevelRole.PERIOD, across=across(years), is_derived=True)
        )
    besides = replace(level, key=key_of_the_rest(level), across=across(rests))
    return [besides] if any(rests) else []


def _descriptive_level(sketch: BlockSketch, row: HeaderRow, level: Level) -> Level | None:
    """Returns the level of a row that describes its columns without naming them."""
    header = sketch.layout.header
    if row.holds_identifiers:
        return replace(level, role=LevelRole.SERIES)
    if row in header.main_rows:
        return None
    name = field_by_title(row.key)
    if row.holds_units and not header.main_rows[0].holds_identifiers:
        return None  # it may be all that tells two columns apart
    if row.holds_units or name == "measurement_unit":
        return replace(level, role=LevelRole.UNIT)
    is_the_name = not row.key and row is header.rows[0]
    if is_the_name or name in _FIELDS_OF_A_COLUMN:
        return replace(level, role=LevelRole.FIELD, name=name or "name")
    return level


def _add_categories(sketch: BlockSketch, levels: list[Level]) -> None:
    """Adds the header rows that hold no periods, as series, breakdowns, titles or notes."""
    is_one_series = any(level.across for level in sketch.having(LevelRole.PERIOD)) or sketch.having(
        LevelRole.SERIES
    )
    role = LevelRole(
        sketch.choices.across or (LevelRole.BREAKDOWN if is_one_series else LevelRole.SERIES)
    )
    needed = _needed_keys(sketch, levels)
    if role is LevelRole.SERIES and needed != {level.key for level in levels[-1:]}:
        needed |= {level.key for level in levels if _groups_others(sketch, level, levels)}
    names = (f"{ACROSS}_{n}" if n > 1 else ACROSS for n in range(1, len(levels) + 1))
    for level in reversed(levels):
        texts = [cell.text for cell in level.across.values()]
        if not any(texts):
            continue
        level_role = (
            LevelRole.NOTE
            if role is not LevelRole.SERIES and len(set(texts)) > 1
            else LevelRole.TITLE
        )
        if level.key in needed:
            level_role = (
                LevelRole.BREAKDOWN
                if role is LevelRole.AREA and sketch.having(LevelRole.AREA)
                else role
            )
        elif _is_numeric(level) or _holds_units(level):
            level_role = LevelRole.UNIT if _holds_units(level) else LevelRole.IGNORE
        is_named = level_role in (LevelRole.BREAKDOWN, LevelRole.NOTE)
        sketch.add(replace(level, role=level_role, name=next(names) if is_named else ""))
    # The outer heading comes first in an identifier.
    sketch.levels.sort(
        key=lambda level: (
            level.place is LevelPosition.HEADER,
            level.rows[:1] if level.across else (),
        )
    )


def _groups_others(sketch: BlockSketch, level: Level, levels: list[Level]) -> bool:
    """Tells whether a level heads groups of columns, and does not just reword another level."""
    count = _count_of_columns(sketch, [level])
    others = (other for other in levels if other is not level)
    is_a_twin = any(
        _count_of_columns(sketch, [level, n]) == count == _count_of_columns(sketch, [n])
        for n in others
    )
    is_short = all(len(cell.text) <= _LONGEST_GROUP for cell in level.across.values())
    return count > 1 and is_short and not (is_a_twin or _is_numeric(level) or _holds_units(level))


def _holds_units(level: Level) -> bool:
    return all(is_unit(cell.text) for cell in level.across.values() if cell.text)


def _is_numeric(level: Level) -> bool:
    return mostly(kind_of(cell) in VALUES for cell in level.across.values())


def _needed_keys(sketch: BlockSketch, levels: list[Level]) -> set[str]:
    """Returns the keys of the fewest levels that tell the columns apart.

    Words are kept before numbers, and lower rows before upper ones.
    """
    fixed = [level for level in sketch.identifying() if level.across]
    kept = list(levels)
    most = _count_of_columns(sketch, [*fixed, *kept])
    # A heading that changes only with the period is still part of what its figures are.
    for level in sorted(levels, key=lambda level: not (_is_numeric(level) or _holds_units(level))):
        others = [other for other in kept if other is not level]
        is_varied = len(distinct(cell.text for cell in level.across.values())) > 1
        is_the_last = (
            is_varied
            and not others
            and len(sketch.layout.header.rows) == 1
            and not sketch.having(LevelRole.SERIES)
        )
        is_an_only_name = not fixed and any(
            cell.text and not heading_of(others, n) for n, cell in level.across.items()
        )
        is_an_only_name = (
            is_an_only_name
            and len(level.across) > 1
            and not (_is_numeric(level) or _holds_units(level))
        )
        if _count_of_columns(sketch, [*fixed, *others]) == most and not (
            is_the_last or is_an_only_name
        ):
            kept = others
    return {level.key for level in kept}


def _count_of_columns(sketch: BlockSketch, levels: list[Level]) -> int:
    return len(set(_column_keys(sketch, levels)))


def _column_keys(sketch: BlockSketch, levels: list[Level]) -> list[tuple[str, ...]]:
    return [
        tuple(level.across.get(column, Cell("")).text for level in levels)
        for column in sketch.figure_columns
    ]


def _tell_repeated_headings_apart(sketch: BlockSketch) -> None:
    """Puts the last unique heading before each repeated one, as in "Exports: Change"."""
    levels = [level for level in sketch.identifying() if level.across]
    named = [level for level in levels if level.role in (LevelRole.SERIES, LevelRole.BREAKDOWN)]
    keys = _column_keys(sketch, levels)
    counts = Counter(keys)
    if not named or len(counts) == len(keys):
        return
    level, before, across, repeated = named[-1], "", {}, []
    for column, key in zip(sketch.figure_columns, keys, strict=True):
        cell = across[column] = level.across.get(column, Cell(""))
        if counts[key] == 1:
            before = cell.text
        elif before and cell.text:
            across[column] = cell._replace(text=f"{before}: {cell.text}")
            repeated.append(cell.text)
    examples = listed(map(quoted, distinct(repeated)), most=3)
    text = tr("The heading {examples} stands again in another column.", examples=examples)
    if (
        repeated
        and sketch.ask(TableQuestion("repeats", text, RepeatedLabel.QUALIFY))
        == RepeatedLabel.QUALIFY
    ):
        sketch.change(level, across=across)
