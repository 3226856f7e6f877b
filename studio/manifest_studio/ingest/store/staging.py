"""Sorts new figures together with the project's earlier ones, and writes them as one table."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manifest_server.common.errors import InputError, reason_of
from manifest_server.common.messages import tr
from manifest_server.common.words import quoted
from manifest_server.sources.tables import files
from manifest_server.statistics import TOTAL, parse_period
from manifest_studio.ingest.store.arrow_table import (
    PLACE,
    UNIT,
    integers,
    is_filled,
    split_chunk,
    texts,
    to_table,
)
from manifest_studio.ingest.store.breakdowns import BreakdownUse, record_breakdowns
from manifest_studio.ingest.store.change_counts import ChangeCounts
from manifest_studio.ingest.store.chunk import EncodedColumn, ObservationColumns, PartialKey
from manifest_studio.ingest.store.deletions import Deletions
from manifest_studio.ingest.store.duplicates import ConflictingFigures
from manifest_studio.ingest.store.merger import ObservationMerger
from manifest_studio.ingest.store.sorting import ExternalSorter
from manifest_studio.ingest.store.writing import ObservationWriter

__all__ = ["BreakdownUse", "ConflictingFigures", "Staging"]

SPILL_BYTES = 40_000_000
"""Limits the bytes of figures that are sorted at once. Merging takes several times as much."""

_EARLIER_BATCH_CHARACTERS = 250_000
_BEFORE_BREAKDOWNS = ("SERIES", "REF_AREA")
_AFTER_BREAKDOWNS = ("TIME_PERIOD", "OBS_VALUE", "OBS_STATUS")

BySeries = dict[str, dict[str, str]]
"""Holds, for each column, the text that it gets in each series."""


class Staging:
    """Collects the observations of one load in a scratch folder until they are merged
    and written."""

    def __init__(self, scratch: Path, spill_bytes: int = SPILL_BYTES) -> None:
        with _explaining_disk_errors():
            self._folder = TemporaryDirectory(prefix="staging-", dir=scratch)
        self._spill_bytes = spill_bytes
        self._sorter = ExternalSorter(Path(self._folder.name), spill_bytes)
        self._deletions = Deletions()
        self._count = 0
        self._breakdowns: dict[str, None] = {}
        self._attributes: dict[str, None] = {}
        self._new_uses: dict[str, BreakdownUse] = {}
        self._earlier_uses: dict[str, BreakdownUse] = {}

    def close(self) -> None:
        self._folder.cleanup()

    def add(self, chunk: ObservationColumns, origin: int) -> None:
        """Stages new figures. `origin` numbers the table that they come from, starting at 1."""
        self._breakdowns |= dict.fromkeys(filter(files.is_breakdown, chunk.columns))
        for part in split_chunk(chunk, self._spill_bytes):
            record_breakdowns(self._new_uses if origin else self._earlier_uses, part, origin > 0)
            table = to_table(part, origin)
            self._record_attributes(table)
            self._count += len(table)
            with _explaining_disk_errors():
                self._sorter.add(table)

    def delete(self, scopes: list[PartialKey], origin: int) -> None:
        """Deletes the figures in these scopes that are earlier, or stand above the scope's line."""
        for scope in scopes:
            self._deletions.add(scope, origin)

    def add_earlier(self, file: Path) -> None:
        """Stages one of the project's own tables of observations."""
        with files.open_table(file, files.OBSERVATIONS) as table:
            self._breakdowns |= dict.fromkeys(table.breakdowns)
            self._attributes |= dict.fromkeys(filter(files.is_attribute, table.columns))
            for batch in table.batches(_EARLIER_BATCH_CHARACTERS):
                self.add(_earlier_chunk(table, batch), origin=0)

    def count(self) -> int:
        return self._count

    def breakdowns(self, is_new: bool) -> dict[str, BreakdownUse]:
        """Tells how the new or the earlier figures of each series are broken down."""
        return self._new_uses if is_new else self._earlier_uses

    def write(
        self,
        file: Path,
        replaced: set[str],
        progress: Callable[[int], None],
        *,
        unit_in_series: set[str],
        earlier_attributes: Mapping[str, Mapping[str, str]],
    ) -> ChangeCounts:
        """Writes the merged figures, and tells `progress` how many more of `count()` are done.

        The `replaced` series lose the earlier figures that the new ones lack. The new figures of
        `unit_in_series` are written without their unit. The earlier figures of a series get its
        `earlier_attributes` where they have none of their own.
        """
        defaults: BySeries = defaultdict(dict)
        for series, attributes in earlier_attributes.items():
            for name, text in attributes.items():
                defaults[name][series] = text
        totals = self._totals(replaced)
        no_units = dict.fromkeys(unit_in_series, "") if UNIT in self._attributes else {}
        attribute_names = self._attributes | dict.fromkeys(defaults)
        columns = [*_BEFORE_BREAKDOWNS, *self._breakdowns, *_AFTER_BREAKDOWNS, *attribute_names]
        merger = ObservationMerger(
            set(self._new_uses), set(self._earlier_uses), self._deletions, replaced
        )
        writer = ObservationWriter(Path(self._folder.name), columns)
        with _explaining_disk_errors():
            for table in self._sorter.sorted_tables():
                writer.add(_complete(merger.merge(table), totals, defaults, no_units))
                progress(len(table))
            writer.write(file)
        return merger.finish()

    def _record_attributes(self, table: pa.Table) -> None:
        """Keeps the attributes in the order in which figures first use them."""
        first_rows = {}
        for name in filter(files.is_attribute, table.column_names):
            if name not in self._attributes and (filled := is_filled(texts(table, name))).any():
                first_rows[name] = int(filled.argmax())
        self._attributes |= dict.fromkeys(sorted(first_rows, key=first_rows.__getitem__))

    def _totals(self, replaced: set[str]) -> BySeries:
        """Returns the total's code, to write for a blank, in each series that has a breakdown."""
        uses = list(self._new_uses.items())
        uses += [
            (series, use) for series, use in self._earlier_uses.items() if series not in replaced
        ]
        totals: BySeries = defaultdict(dict)
        for series, use in uses:
            for name in use.named:
                totals[name][series] = TOTAL
        return totals


def _complete(
    table: pa.Table, totals: BySeries, defaults: BySeries, new_units: dict[str, str]
) -> pa.Table:
    """Fills in the cells that depend on a figure's series."""
    if not (totals or defaults or new_units):
        return table
    series = texts(table, "SERIES").dictionary_encode()
    idnos = series.dictionary.to_pylist()
    is_new = integers(table, PLACE) > 0
    columns = {name: table[name] for name in table.column_names}

    def replace(name: str, by_series: Mapping[str, str], where: np.ndarray) -> None:
        cells = columns[name].fill_null("") if name in columns else texts(table, name)
        replacements = pa.array(map(by_series.get, idnos), pa.string()).take(series.indices)
        columns[name] = pc.if_else(where, pc.coalesce(replacements, cells), cells)

    for name, by_series in totals.items():
        replace(name, by_series, ~is_filled(texts(table, name)))
    for name, by_series in defaults.items():
        replace(name, by_series, ~is_new & ~is_filled(texts(table, name)))
    if new_units:
        replace(UNIT, new_units, is_new)
    return pa.table(columns)


def _earlier_chunk(table: files.TidyTable, batch: files.ColumnBatch) -> ObservationColumns:
    names = dict.fromkeys([*_BEFORE_BREAKDOWNS, *_AFTER_BREAKDOWNS, *table.columns])
    columns = {name: _encode(batch.column(name)) for name in names}
    for period in columns["TIME_PERIOD"].texts:
        if parse_period(period) is None:
            line = batch.lines[batch.column("TIME_PERIOD").index(period)]
            raise table.fault(tr("{period} is not a period", period=quoted(period)), line)
    return ObservationColumns(columns, np.zeros(len(batch.lines), np.int64))


def _encode(cells: Sequence[str]) -> EncodedColumn:
    encoded = pa.array(cells, pa.string()).dictionary_encode()
    return EncodedColumn(encoded.dictionary.to_pylist(), np.asarray(encoded.indices, np.int64))


@contextmanager
def _explaining_disk_errors() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = reason_of(error)
        raise InputError(
            tr("The figures could not be sorted on disk: {cause}.", cause=cause)
        ) from None
