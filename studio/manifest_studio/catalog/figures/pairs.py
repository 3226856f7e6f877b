"""Pairs each figure of one state of the data with the same figure in another."""

import re
from dataclasses import dataclass
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_server.sources.tables import files
from manifest_studio.catalog.data_files import DataFile
from manifest_studio.catalog.figures.revision_sizes import (
    Floats,
    as_floats,
    far_out_of_line,
    revision_ratios,
)
from manifest_studio.catalog.observations import (
    CodeKey,
    column_of,
    concatenate_rows,
    keys_of,
    read_rows,
)
from manifest_studio.ingest.store.arrow_table import UNIT, Mask, are_equal, is_filled, texts
from manifest_studio.ingest.store.chunk import EncodedColumn, Integers
from manifest_studio.ingest.store.observation import is_same_value

_DIGITS_IN_A_FLOAT = 15


class FigureOutcome(IntEnum):
    """Says what became of a figure. Changed figures are listed in this order."""

    REVISED = 0
    REMOVED = 1
    ADDED = 2
    UNIT = 3
    STATUS = 4
    NOTE = 5
    RESTATED = 6
    """The amount is the same, with other digits or another multiplier."""
    EMPTY = 7
    """A row without a value came or went."""
    SAME = 8


class SeriesScale(NamedTuple):
    """Holds a series' unit and multiplier, for its figures that have none of their own."""

    idno: str
    unit: str
    multiplier: str


class ComparedFiles(NamedTuple):
    """Holds one state's files of observations, and the scales of their series."""

    files: tuple[DataFile, ...]
    scales: tuple[SeriesScale, ...]


class PairSide(NamedTuple):
    """Holds the old or the new state of every pair. Its texts are blank for a lacking figure."""

    exists: Mask
    values: pa.Array
    statuses: pa.Array
    multipliers: pa.Array
    units: pa.Array
    has_own_unit: Mask
    notes: pa.Array
    amounts: Floats
    """These are the values times their multipliers. NaN stands for a blank and for a bound."""


@dataclass(frozen=True, eq=False)
class FigurePairs:
    """Holds all pairs as columns, in the order of series, area, breakdowns and time."""

    codes: dict[str, EncodedColumn]
    """These are the columns of the series, the area and each breakdown."""
    periods: EncodedColumn
    days: Integers
    slices: Integers
    old: PairSide
    new: PairSide
    outcomes: NDArray[np.int8]
    follows: Mask
    """This marks the added figures that are measured against the period before."""
    ratios: Floats
    is_far: Mask
    changed: Integers
    """These pairs differ: first those far out of line, then by outcome, the largest first."""


@lru_cache(maxsize=2)
def pair_figures(
    old: ComparedFiles, new: ComparedFiles, recoding: tuple[tuple[CodeKey, str], ...]
) -> FigurePairs:
    """Pairs figures by their keys, whatever file or line they stand in."""
    earlier = list(map(read_rows, old.files))
    old_count, table = (
        sum(map(len, earlier)),
        concatenate_rows([*earlier, *map(read_rows, new.files)]),
    )
    keys = keys_of(table, dict(recoding))
    _, firsts, pair_of_row = np.unique(keys.figures, return_index=True, return_inverse=True)
    codes = {
        name: EncodedColumn(column.texts, column.positions[firsts])
        for name, column in keys.columns.items()
    }
    notes = _notes_in(table)
    before, after = (
        _side(table[rows], notes[rows], pair_of_row[rows], codes["SERIES"], state.scales)
        for rows, state in ((slice(old_count), old), (slice(old_count, None), new))
    )
    outcomes, slices = _outcomes(before, after), keys.slices[firsts]
    ratios = revision_ratios(before.amounts, after.amounts, before.values, after.values)
    is_far = far_out_of_line(slices, before.amounts, after.amounts, ratios)
    is_far &= (outcomes == FigureOutcome.REVISED) | (outcomes == FigureOutcome.ADDED)
    ratios[outcomes != FigureOutcome.REVISED] = 1
    periods = column_of(table, "TIME_PERIOD")
    periods = EncodedColumn(periods.texts, periods.positions[firsts])
    follows = (outcomes == FigureOutcome.ADDED) & _follows_a_value(slices, periods, after)
    rows = np.flatnonzero(follows)
    ratios[rows] = revision_ratios(
        after.amounts[rows - 1],
        after.amounts[rows],
        after.values.take(rows - 1),
        after.values.take(rows),
    )
    changed = np.flatnonzero(outcomes != FigureOutcome.SAME)
    changed = changed[np.lexsort((-ratios[changed], outcomes[changed], ~is_far[changed]))]
    days = keys.days[firsts]
    return FigurePairs(
        codes, periods, days, slices, before, after, outcomes, follows, ratios, is_far, changed
    )


def frequencies_of(periods: EncodedColumn) -> Integers:
    """Returns a number for each period, the same for those written alike: 2024-Q1 and 2025-Q3."""
    shapes = [re.sub(r"\d", "0", period) for period in periods.texts]
    return np.unique(shapes, return_inverse=True)[1].take(periods.positions)


def _follows_a_value(slices: Integers, periods: EncodedColumn, side: PairSide) -> Mask:
    follows = np.zeros(len(slices), bool)
    is_alike = (np.diff(slices) == 0) & (np.diff(frequencies_of(periods)) == 0)
    follows[1:] = is_alike & is_filled(side.values)[:-1]
    return follows


def _notes_in(table: pa.Table) -> pa.Array:
    """Returns each row's attributes as one text, without its unit and its multiplier."""
    notes = pa.repeat("", len(table))
    for name in sorted(set(filter(files.is_attribute, table.column_names)) - {UNIT, "UNIT_MULT"}):
        cells = texts(table, name)
        title = name.removeprefix(files.ATTRIBUTE)
        note = pc.binary_join_element_wise(notes, f"{title}: ", cells, "; ", "")
        notes = pc.if_else(is_filled(cells), note, notes)
    return pc.utf8_rtrim(notes, "; ")


def _side(
    table: pa.Table,
    notes: pa.Array,
    pair_of_row: Integers,
    series: EncodedColumn,
    scales: tuple[SeriesScale, ...],
) -> PairSide:
    rows = np.full(len(series.positions), -1)
    # Where a merge has put two rows under one key, the one with a value is the figure.
    for chosen in (np.arange(len(table)), np.flatnonzero(is_filled(texts(table, "OBS_VALUE")))):
        rows[pair_of_row[chosen]] = chosen
    exists = rows >= 0
    indices = pa.array(rows, mask=~exists)

    def cells_of(name: str) -> pa.Array:
        return texts(table, name).take(indices).fill_null("")

    def filled_from_series(cells: pa.Array, by_series: dict[str, str]) -> pa.Array:
        usual = pa.array([by_series.get(idno, "") for idno in series.texts], pa.string())
        encoded = pc.if_else(is_filled(cells) | ~exists, cells, usual.take(series.positions))
        return encoded.dictionary_encode()

    values, units = cells_of("OBS_VALUE"), cells_of(UNIT)
    multipliers = filled_from_series(
        cells_of("UNIT_MULT"), {scale.idno: scale.multiplier for scale in scales}
    )
    powers = np.array(list(map(_power_of, multipliers.dictionary.to_pylist())))
    return PairSide(
        exists,
        values,
        cells_of("OBS_STATUS"),
        multipliers,
        filled_from_series(units, {scale.idno: scale.unit for scale in scales}),
        is_filled(units),
        notes.take(indices).fill_null(""),
        as_floats(values) * powers[np.asarray(multipliers.indices)],
    )


def _power_of(multiplier: str) -> float:
    try:
        return float(10.0 ** int(multiplier or 0))
    except (ValueError, OverflowError):
        raise InputError(
            tr("The multiplier {multiplier} is not a power of ten.", multiplier=quoted(multiplier))
        ) from None


def _outcomes(old: PairSide, new: PairSide) -> NDArray[np.int8]:
    had_value, has_value = is_filled(old.values), is_filled(new.values)
    is_same_text = are_equal(old.values, new.values)
    has_other_unit = (old.has_own_unit | new.has_own_unit) & ~are_equal(old.units, new.units)
    conditions = {
        FigureOutcome.REVISED: had_value & has_value & ~_are_same_amounts(old, new, is_same_text),
        FigureOutcome.REMOVED: had_value & ~has_value,
        FigureOutcome.ADDED: has_value & ~had_value,
        FigureOutcome.EMPTY: old.exists != new.exists,
        FigureOutcome.UNIT: has_value & has_other_unit,
        FigureOutcome.STATUS: ~are_equal(old.statuses, new.statuses),
        FigureOutcome.NOTE: ~are_equal(old.notes, new.notes),
        FigureOutcome.RESTATED: ~is_same_text,
    }
    return np.select(list(conditions.values()), list(conditions), FigureOutcome.SAME).astype(
        np.int8
    )


def _are_same_amounts(old: PairSide, new: PairSide, is_same_text: Mask) -> Mask:
    is_rescaled = ~are_equal(old.multipliers, new.multipliers)
    is_close = np.isclose(old.amounts, new.amounts, rtol=1e-15, atol=0)
    are_same: Mask = is_close | (is_same_text & (np.isnan(old.amounts) | ~is_rescaled))
    # Floats cannot tell long whole numbers apart.
    is_long = np.asarray(pc.binary_length(new.values)) >= _DIGITS_IN_A_FLOAT
    rows = np.flatnonzero(is_close & is_long & ~is_same_text & ~is_rescaled)
    are_same[rows] = list(
        map(is_same_value, old.values.take(rows).to_pylist(), new.values.take(rows).to_pylist())
    )
    return are_same
