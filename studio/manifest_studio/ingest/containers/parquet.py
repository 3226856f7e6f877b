"""Reads a Parquet file in batches."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath

import pyarrow
from pyarrow import parquet, types

from manifest_server.common.errors import InputError
from manifest_server.common.messages import tr
from manifest_studio.ingest.containers.sheet import Cell, CellType, NumberedRow, Sheet

_BATCH_ROWS = 20_000
_DAMAGE = (pyarrow.ArrowException, OSError, ValueError)


def read(file: Path, name: str) -> Sheet:
    try:
        height = parquet.read_metadata(file).num_rows + 1
    except _DAMAGE as error:
        raise InputError(
            tr("{name} is a damaged Parquet file ({error}).", name=name, error=str(error))
        ) from None
    return Sheet(name, PurePosixPath(name).stem, partial(_lines, file, name), height)


def _lines(file: Path, name: str) -> Iterator[NumberedRow]:
    try:
        with parquet.ParquetFile(file) as table:
            yield 1, [title.strip() for title in table.schema_arrow.names]
            number = 2
            for batch in table.iter_batches(batch_size=_BATCH_ROWS):
                rows = zip(*map(_cells, batch.columns), strict=True)
                yield from enumerate(map(list, rows), number)
                number += batch.num_rows
    except _DAMAGE as error:
        raise InputError(
            tr("{name} cannot be read as a plain table ({error}).", name=name, error=str(error))
        ) from None


def _cells(column: pyarrow.Array) -> Iterator[str | Cell]:
    """Makes a cell once for each distinct value."""
    make_cell = _cell_maker(column.type)
    encoded = column.cast(pyarrow.string()).fill_null("").dictionary_encode()
    distinct = [make_cell(text) if text else "" for text in encoded.dictionary.to_pylist()]
    return map(distinct.__getitem__, encoded.indices.to_numpy().tolist())


def _cell_maker(kind: pyarrow.DataType) -> Callable[[str], str | Cell]:
    if types.is_dictionary(kind):
        return _cell_maker(kind.value_type)
    if types.is_floating(kind) or types.is_decimal(kind) or types.is_integer(kind):
        return _number
    return _date if types.is_date(kind) or types.is_timestamp(kind) else str.strip


def _number(text: str) -> str | Cell:
    if text == "nan":
        return ""
    return Cell(text, CellType.ERROR if text.endswith("inf") else CellType.NUMBER)


def _date(text: str) -> Cell:
    day, _, time = text.partition(" ")
    return Cell(day, CellType.DATE, shown=text if time[:8].strip("0:") else "")
