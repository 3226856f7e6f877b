"""Writes merged figures as observations.csv."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manifest_server.sources.tables.files import is_attribute
from manifest_studio.ingest.store.arrow_table import is_filled, texts

_NEED_QUOTES = ',"\r\n'


class ObservationWriter:
    """Holds the rows back until it is known which attributes are blank throughout."""

    def __init__(self, folder: Path, columns: list[str]) -> None:
        self._folder = folder
        self._columns = columns
        self._in_use = {name for name in columns if not is_attribute(name)}
        self._spilled: list[Path] = []
        self._latest: pa.Table | None = None

    def add(self, table: pa.Table) -> None:
        unused = set(self._columns) - self._in_use
        self._in_use.update(name for name in unused if is_filled(texts(table, name)).any())
        if self._latest is not None:
            file = self._folder / f"merged-{len(self._spilled)}.arrow"
            with (
                pa.OSFile(str(file), "wb") as sink,
                pa.ipc.new_file(sink, self._latest.schema) as writer,
            ):
                writer.write_table(self._latest)
            self._spilled.append(file)
        self._latest = table.select([name for name in table.column_names if name in self._in_use])

    def write(self, file: Path) -> None:
        names = [name for name in self._columns if name in self._in_use]
        with file.open("wb") as stream:
            _write_rows(stream, [pa.array([name]) for name in names])
            for table in self._tables():
                _write_rows(stream, [texts(table, name) for name in names])

    def _tables(self) -> Iterator[pa.Table]:
        for file in self._spilled:
            with pa.OSFile(str(file)) as source:
                yield pa.ipc.open_file(source).read_all()
            file.unlink()
        if self._latest is not None:
            yield self._latest


def _write_rows(stream: BinaryIO, columns: Sequence[pa.Array]) -> None:
    """Writes the columns as lines of CSV.

    Arrow's own CSV writer quotes either every text or none, so the lines are joined here.
    """
    *cells, last = map(_quote_where_needed, columns)
    lines = pc.binary_join_element_wise(*cells, pc.binary_join_element_wise(last, "\n", ""), ",")
    stream.write(_joined(lines))


def _quote_where_needed(cells: pa.Array) -> pa.Array:
    content = _joined(cells)
    if not any(character in content for character in _NEED_QUOTES.encode()):
        return cells
    encoded = cells.dictionary_encode()
    distinct = encoded.dictionary
    quoted = pc.binary_join_element_wise('"', pc.replace_substring(distinct, '"', '""'), '"', "")
    needs_quotes = pc.match_substring_regex(distinct, f"[{_NEED_QUOTES}]")
    return pc.if_else(needs_quotes, quoted, distinct).take(encoded.indices)


def _joined(cells: pa.Array) -> bytes:
    """Returns all the texts end to end, which is how Arrow stores them."""
    if not len(cells):
        return b""
    _, offsets, content = cells.buffers()
    bounds = np.frombuffer(offsets, np.int32, len(cells) + 1, cells.offset * 4)
    return bytes(memoryview(content)[bounds[0] : bounds[-1]])
