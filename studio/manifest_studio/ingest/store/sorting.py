"""Sorts more figures than fit in memory."""

from bisect import bisect_left
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manifest_studio.ingest.store.arrow_table import (
    DAYS,
    PLACE,
    SLICE,
    concatenate,
    integers,
    texts,
)

Key = tuple[str, int]
"""Holds a figure's slice and days."""

_BLOCKS_IN_A_RUN = 128


class ExternalSorter:
    """Spills sorted runs to a folder, and reads them back one range of keys at a time."""

    def __init__(self, folder: Path, spill_bytes: int) -> None:
        self._folder = folder
        self._spill_bytes = spill_bytes
        self._pending: list[pa.Table] = []
        self._pending_bytes = 0
        self._runs: list[_Run] = []

    def add(self, table: pa.Table) -> None:
        self._pending.append(table)
        self._pending_bytes += table.nbytes
        if self._pending_bytes > self._spill_bytes:
            self._spill()

    def sorted_tables(self) -> Iterator[pa.Table]:
        """Yields all figures in order. Those with the same key are always in the same table."""
        if not self._runs:
            if self._pending:
                yield _sort(concatenate(self._pending))
            return
        if self._pending:
            self._spill()
        bounds = self._range_starts()
        for start, stop in zip(bounds, [*bounds[1:], None], strict=True):
            yield _sort(concatenate(part for run in self._runs for part in run.read(start, stop)))

    def _spill(self) -> None:
        table = concatenate(self._pending)
        self._pending, self._pending_bytes = [], 0
        self._runs.append(_Run(self._folder / f"run-{len(self._runs)}.arrow", _sort(table)))

    def _range_starts(self) -> list[Key]:
        """Chooses keys between which lie about as many bytes as one run has."""
        blocks = sorted((key, run.block_bytes) for run in self._runs for key in run.first_keys)
        starts, size = [blocks[0][0]], 0
        for key, block_bytes in blocks:
            if size >= self._spill_bytes and key > starts[-1]:
                starts.append(key)
                size = 0
            size += block_bytes
        return starts


class _Run:
    """A run is a sorted table on disk, in blocks whose first keys are kept in memory."""

    def __init__(self, file: Path, table: pa.Table) -> None:
        self._file = file
        blocks = table.to_batches(max_chunksize=len(table) // _BLOCKS_IN_A_RUN + 1)
        self.first_keys = [_key(block, 0) for block in blocks]
        self.block_bytes = table.nbytes // len(blocks)
        self._last_key = _key(table, len(table) - 1)
        with pa.OSFile(str(file), "wb") as sink, pa.ipc.new_file(sink, table.schema) as writer:
            for block in blocks:
                writer.write_batch(block)

    def read(self, start: Key, stop: Key | None) -> Iterator[pa.Table]:
        """Yields the figures from `start` up to but not including `stop`, if there are any."""
        first = max(bisect_left(self.first_keys, start) - 1, 0)
        last = bisect_left(self.first_keys, stop) if stop else len(self.first_keys)
        if first >= last or self._last_key < start:
            return
        # The file is not mapped, because mapped pages count as the process's memory.
        with pa.OSFile(str(self._file)) as source:
            reader = pa.ipc.open_file(source)
            table = pa.Table.from_batches(map(reader.get_batch, range(first, last)))
        yield table[_rows_before(table, start) : _rows_before(table, stop) if stop else None]


def _key(table: pa.Table | pa.RecordBatch, row: int) -> Key:
    return table[SLICE][row].as_py(), table[DAYS][row].as_py()


def _rows_before(table: pa.Table, key: Key) -> int:
    return bisect_left(range(len(table)), key, key=lambda row: _key(table, row))


def _sort(table: pa.Table) -> pa.Table:
    """Sorts by key and then by place. Figures that tie stay in their order."""
    slices = texts(table, SLICE).dictionary_encode()
    ranks = np.asarray(pc.rank(slices.dictionary))[np.asarray(slices.indices)]
    return table.take(np.lexsort((integers(table, PLACE), integers(table, DAYS), ranks)))
