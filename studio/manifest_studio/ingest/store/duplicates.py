"""Chooses one figure where the loaded files give several for the same key."""

from collections import defaultdict
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.sources.tables.files import is_attribute
from manifest_studio.ingest.store.arrow_table import (
    PLACE,
    UNIT,
    Mask,
    are_equal,
    integers,
    is_filled,
    texts,
    unpack_place,
)
from manifest_studio.ingest.store.change_counts import MOST_REPEATS, ChangeCounts
from manifest_studio.ingest.store.chunk import Integers
from manifest_studio.ingest.store.observation import (
    MEANING_COLUMNS,
    Observation,
    observations_at,
)


class Occurrence(NamedTuple):
    """Holds where one of two conflicting figures stands, and how a message shows it."""

    origin: int
    line: int
    shown: str


class ConflictingFigures(InputError):
    """Signals that the loaded files give two different figures for one key."""

    def __init__(self, series: str, key: str, first: Occurrence, second: Occurrence) -> None:
        super().__init__(
            tr(
                "{key} has different figures on lines {first} and {second}.",
                key=key,
                first=first.line,
                second=second.line,
            )
        )
        self.series = series
        self.key = key
        self.first = first
        self.second = second


def drop_duplicates(
    table: pa.Table, rows: Integers, keys: Integers, tally: ChangeCounts
) -> Integers:
    """Returns one of `rows` for each key. `keys` numbers the key of every row of the table."""
    is_later = np.diff(keys[rows], prepend=-1) == 0
    if not is_later.any():
        return rows
    later, before = rows[is_later], rows[np.flatnonzero(is_later) - 1]
    is_identical = np.ones(len(later), np.bool_)
    for name in MEANING_COLUMNS:
        cells = texts(table, name)
        is_identical &= are_equal(cells.take(later), cells.take(before))
    is_disputed = np.isin(keys[rows], keys[later[~is_identical]])
    chosen, repeats = _settle(table, rows[is_disputed], keys)
    _count_repeats(table, np.concatenate([rows[is_later & ~is_disputed], repeats]), tally)
    return np.sort(np.concatenate([rows[~is_later & ~is_disputed], chosen]))


def _settle(table: pa.Table, rows: Integers, keys: Integers) -> tuple[Integers, Integers]:
    """Returns the row that stands for each key, and the rows that only repeat it."""
    is_empty = _is_empty(table)
    chosen, repeats = [], []
    for _, figures in groupby(observations_at(table, rows), lambda figure: keys[figure.row]):
        standing = next(figures)
        for figure in figures:  # noqa: B031
            if standing.means_the_same(figure):
                if figure.value and figure.unit and not standing.unit:
                    standing, figure = figure, standing  # or the unit would be lost
                repeats.append(figure.row)
            elif is_empty[standing.row]:
                standing = figure
            elif not is_empty[figure.row]:
                raise _conflict(table, standing, figure)
        chosen.append(standing.row)
    return np.array(chosen, np.int64), np.array(repeats, np.int64)


def _is_empty(table: pa.Table) -> Mask:
    """Marks the rows that say nothing. A unit does not count, since a whole column shares it."""
    notes = [name for name in table.column_names if is_attribute(name) and name != UNIT]
    is_empty = np.ones(len(table), np.bool_)
    for name in ("OBS_VALUE", "OBS_STATUS", *notes):
        is_empty &= ~is_filled(texts(table, name))
    return is_empty


def _conflict(table: pa.Table, first: Observation, second: Observation) -> ConflictingFigures:
    def occurrence(figure: Observation, other: Observation) -> Occurrence:
        # The value of one is not shown if the other has none, because it may be confidential.
        shown = tr("a figure") if figure.value and not other.value else figure.shown_beside(other)
        return Occurrence(*unpack_place(table[PLACE][figure.row].as_py()), shown)

    return ConflictingFigures(
        second.series, second.describe_key(), occurrence(first, second), occurrence(second, first)
    )


def _count_repeats(table: pa.Table, rows: Integers, tally: ChangeCounts) -> None:
    lines: dict[int, list[int]] = defaultdict(list)
    for origin, line in map(unpack_place, integers(table, PLACE)[rows].tolist()):
        lines[origin].append(line)
    for origin, repeated in lines.items():
        tally.repeat_counts[origin] += len(repeated)
        tally.repeats[origin] = sorted({*tally.repeats.get(origin, ()), *repeated})[:MOST_REPEATS]
