"""Reads a project's observations as Arrow tables, for work on all their figures at once."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_server.sources.tables import files
from manifest_server.statistics import AREA, NATIONAL, TOTAL, parse_period
from manifest_studio.catalog.data_files import DataFile
from manifest_studio.ingest.store.arrow_table import concatenate, pack_days, texts
from manifest_studio.ingest.store.chunk import EncodedColumn, Integers

CodeKey = tuple[str, str]
"""This is a code list and one of its codes."""
Recoding = Mapping[CodeKey, str]
"""This holds the code that each merged code has become."""

_NO_ROWS = pa.table({name: pa.array([], pa.string()) for name in files.OBSERVATIONS.required})


class FileInventory(NamedTuple):
    """Says what one file has figures for."""

    series: frozenset[str]
    codes: Counter[CodeKey]
    """This counts the rows for each area and each code of a breakdown."""


class RowKeys(NamedTuple):
    """Identifies each row of a table. Both kinds of number sort as the rows should."""

    columns: dict[str, EncodedColumn]
    """These are the series, the area and each breakdown, in which a total is blank."""
    slices: Integers
    """Rows that differ only in their period have the same number here."""
    figures: Integers
    """Rows with the same slice and period have the same number here."""
    days: Integers


@lru_cache(maxsize=2)
def read_rows(file: DataFile) -> pa.Table:
    """Reads a file as the server does, with every cell as text."""
    with files.open_table(file.path, files.OBSERVATIONS, file.name) as table:
        schema = pa.schema([(name, pa.string()) for name in table.columns])
        batches = [pa.record_batch(dict(batch.columns), schema) for batch in table.batches()]
    return pa.Table.from_batches(batches, schema).combine_chunks()


def concatenate_rows(tables: Iterable[pa.Table]) -> pa.Table:
    return concatenate([_NO_ROWS, *tables])


@lru_cache(maxsize=4096)
def inventory_of(file: DataFile) -> FileInventory:
    table, codes = read_rows(file), Counter[CodeKey]()
    for codelist in codelists_of(table):
        for entry in pc.value_counts(texts(table, codelist)).to_pylist():
            if code := entry["values"] or (NATIONAL if codelist == AREA else ""):
                codes[codelist, code] += entry["counts"]
    return FileInventory(frozenset(table["SERIES"].unique().to_pylist()), codes)


@lru_cache(maxsize=8)
def codes_in_use(parts: tuple[DataFile, ...]) -> Counter[CodeKey]:
    """Counts the rows for each code."""
    codes = Counter[CodeKey]()
    for part in parts:
        codes.update(inventory_of(part).codes)
    return codes


def codelists_of(table: pa.Table) -> list[str]:
    return [AREA, *sorted(filter(files.is_breakdown, table.column_names))]


def column_of(table: pa.Table, name: str, convert: Callable[[str], str] = str) -> EncodedColumn:
    """Returns a column's different texts in their order, after `convert` has seen each once."""
    encoded = texts(table, name).dictionary_encode()
    converted = list(map(convert, encoded.dictionary.to_pylist()))
    numbers = {text: number for number, text in enumerate(sorted(set(converted)))}
    renumbered = np.fromiter(map(numbers.__getitem__, converted), np.int32, len(converted))
    return EncodedColumn(list(numbers), renumbered[np.asarray(encoded.indices)])


def keys_of(table: pa.Table, recoding: Recoding) -> RowKeys:
    columns = {"SERIES": column_of(table, "SERIES")}
    for codelist in codelists_of(table):
        columns[codelist] = column_of(table, codelist, _recoder(codelist, recoding))
    slices, most = np.zeros(len(table), np.int64), 1
    for codes, positions in columns.values():
        if most * len(codes) >= 1 << 62:  # renumber before the combined key overflows
            slices, most = _ranks(slices), len(table)
        slices, most = slices * len(codes) + positions, most * len(codes)
    slices = _ranks(slices)
    periods = column_of(table, "TIME_PERIOD")
    days = np.array(list(map(_days_of, periods.texts)), np.int64)
    figures = slices * len(days) + _ranks(days)[periods.positions]
    return RowKeys(columns, slices, figures, days[periods.positions])


def _recoder(codelist: str, recoding: Recoding) -> Callable[[str], str]:
    """Returns a function from a cell to its code after the merges. A total becomes a blank."""

    def recode(cell: str) -> str:
        code = cell or (NATIONAL if codelist == AREA else "")
        code = recoding.get((codelist, code), code)
        return "" if code == TOTAL and codelist != AREA else code

    return recode


def _ranks(numbers: Integers) -> Integers:
    return np.unique(numbers, return_inverse=True)[1].astype(np.int64, copy=False)


def _days_of(period: str) -> int:
    if days := parse_period(period):
        return pack_days(days)
    raise InputError(
        tr("The observations have {period}, which is not a period.", period=quoted(period))
    )
