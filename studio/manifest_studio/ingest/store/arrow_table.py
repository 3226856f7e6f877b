"""Holds observations as an Arrow table, the form in which they are sorted and merged.

The table has the columns of observations.csv, in which a total is blank, and three of its own.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import compact
from manifest_server.common.words import quoted
from manifest_server.sources.tables.files import ATTRIBUTE, is_attribute, is_breakdown
from manifest_server.statistics import NATIONAL, TOTAL, Period, parse_period
from manifest_studio.ingest.store.chunk import EncodedColumn, Integers, ObservationColumns

Mask = NDArray[np.bool_]

SLICE = "#slice"
"""Names the column that joins series, area and codes in a text, which sorts in writing order."""
DAYS = "#days"
"""Names the column that packs a period's first and last day in a number, which sorts by time."""
PLACE = "#place"
"""Names the column that packs origin and line in a number, which sorts in reading order.

Earlier figures have 0.
"""
UNIT = ATTRIBUTE + "UNIT_MEASURE"

_DAY_BITS = 22
_LINE_BITS = 40


def pack_days(period: Period) -> int:
    return period.first_day << _DAY_BITS | period.last_day


def pack_place(origin: int, line: int) -> int:
    return origin << _LINE_BITS | line


def unpack_place(place: int) -> tuple[int, int]:
    return divmod(place, 1 << _LINE_BITS)


def split_chunk(chunk: ObservationColumns, most_bytes: int) -> Iterator[ObservationColumns]:
    """Yields parts that stay small when every figure has its own copy of its texts."""
    columns = {name: _without_most_unused(column) for name, column in chunk.columns.items()}
    row_bytes = sum(max(map(len, column.texts), default=0) + 8 for column in columns.values())
    step = max(most_bytes // row_bytes, 1)
    for start in range(0, len(chunk.lines), step):
        rows = slice(start, start + step)
        yield ObservationColumns(
            {
                name: _without_most_unused(EncodedColumn(texts, positions[rows]))
                for name, (texts, positions) in columns.items()
            },
            chunk.lines[rows],
        )


def _without_most_unused(column: EncodedColumn) -> EncodedColumn:
    """Keeps many small chunks that share one long list of texts from costing its length each."""
    if len(column.texts) <= len(column.positions):
        return column
    used, positions = np.unique(column.positions, return_inverse=True)
    return EncodedColumn([column.texts[position] for position in used.tolist()], positions)


def to_table(chunk: ObservationColumns, origin: int) -> pa.Table:
    columns = {name: _expand(column, _normalizer(name)) for name, column in chunk.columns.items()}
    codes = [
        _expand(chunk.columns[name], _json_member(name))
        for name in sorted(filter(is_breakdown, columns))
    ]
    # The codes sort as a JSON object would, which puts a total after its parts.
    columns[SLICE] = pc.binary_join_element_wise(
        columns["SERIES"], "\0", columns["REF_AREA"], "\0", *codes, "}", ""
    )
    columns[DAYS] = _days(chunk.columns["TIME_PERIOD"])
    columns[PLACE] = chunk.lines + pack_place(origin, 0) if origin else np.zeros_like(chunk.lines)
    return pa.table(columns)


def _expand(column: EncodedColumn, convert: Callable[[str], str] | None) -> pa.Array:
    converted = list(map(convert, column.texts)) if convert else column.texts
    return pa.array(converted, pa.string()).take(column.positions)


def _normalizer(name: str) -> Callable[[str], str] | None:
    if name == "REF_AREA":
        return lambda area: area or NATIONAL
    if is_breakdown(name):
        return lambda code: "" if code == TOTAL else code
    if is_attribute(name):
        return lambda note: note.replace("\r\n", "\n").replace("\r", "\n")
    return None


def _json_member(name: str) -> Callable[[str], str]:
    key = compact(name)
    return lambda code: "" if code in ("", TOTAL) else f",{key}:{compact(code)}"


def _days(column: EncodedColumn) -> Integers:
    packed = [pack_days(period) if period else 0 for period in map(parse_period, column.texts)]
    days = np.array(packed, np.int64)[column.positions]
    if not days.all():
        text = column.texts[column.positions[days.argmin()]]
        raise InputError(tr("{text} is not a period.", text=quoted(text)))
    return days


def concatenate(tables: Iterable[pa.Table]) -> pa.Table:
    """Joins tables whose columns may differ."""
    return pa.concat_tables(tables, promote_options="default").combine_chunks()


def texts(table: pa.Table, name: str) -> pa.Array:
    """Returns a column of text, which is blank where the figures lack it."""
    if name not in table.column_names:
        return pa.repeat("", len(table))
    column = table[name]
    array = column.chunk(0) if column.num_chunks == 1 else column.combine_chunks()
    return array.fill_null("") if array.null_count else array


def integers(table: pa.Table, name: str) -> Integers:
    return np.asarray(table[name])


def is_filled(cells: pa.Array) -> Mask:
    return np.asarray(pc.binary_length(cells)) > 0


def are_equal(left: pa.Array, right: pa.Array) -> Mask:
    return np.asarray(pc.equal(left, right))


def run_starts(cells: pa.Array) -> Mask:
    """Marks each cell that differs from the one before it."""
    starts = np.ones(len(cells), np.bool_)
    starts[1:] = ~are_equal(cells[1:], cells[:-1])
    return starts


def series_spans(table: pa.Table) -> Iterator[tuple[str, slice]]:
    """Yields each series of a sorted table with the rows that it takes up."""
    series = texts(table, "SERIES")
    starts = np.flatnonzero(run_starts(series))
    bounds = pairwise([*starts.tolist(), len(table)])
    for idno, (start, stop) in zip(series.take(starts).to_pylist(), bounds, strict=True):
        yield idno, slice(start, stop)
