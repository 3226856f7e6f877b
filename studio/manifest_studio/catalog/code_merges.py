"""Works out which rows stay when codes are merged, and which contradict each other."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from manifest_server.common.messages import trc
from manifest_server.statistics import AREA, NATIONAL
from manifest_studio.catalog.data_files import DataFile
from manifest_studio.catalog.observations import (
    Recoding,
    RowKeys,
    column_of,
    concatenate_rows,
    inventory_of,
    keys_of,
    read_rows,
)
from manifest_studio.ingest.store.arrow_table import Mask, texts
from manifest_studio.ingest.store.catalog import DataChanges
from manifest_studio.ingest.store.observation import Observation, observations_at
from manifest_studio.ingest.store.writing import ObservationWriter


class Clash(NamedTuple):
    """Holds two different figures that a merge would put under one key."""

    series: str
    period: str
    codes: tuple[str, str]
    figures: tuple[str, str]
    kept_code: str


@dataclass(frozen=True)
class RecodedFigures:
    """Holds the figures of the files that have any of the codes, as they are after a merge."""

    parts: tuple[DataFile, ...]
    codelist: str
    recoding: Recoding

    @cached_property
    def _tables(self) -> dict[DataFile, pa.Table]:
        concerned = {*self.recoding, *((self.codelist, code) for code in self.recoding.values())}
        # A total may be a blank, which no inventory lists, so files are chosen by their series.
        inventories = {part: inventory_of(part) for part in self.parts}
        series_by_file = (
            inventory.series
            for inventory in inventories.values()
            if not concerned.isdisjoint(inventory.codes)
        )
        series = frozenset().union(*series_by_file)
        return {
            part: read_rows(part)
            for part, inventory in inventories.items()
            if inventory.series & series
        }

    @cached_property
    def _table(self) -> pa.Table:
        return concatenate_rows(self._tables.values())

    @cached_property
    def _keys(self) -> RowKeys:
        return keys_of(self._table, self.recoding)

    @cached_property
    def _is_recoded(self) -> Mask:
        codes, positions = column_of(self._table, self.codelist, self._as_code)
        return np.array([(self.codelist, code) in self.recoding for code in codes], bool)[positions]

    def _as_code(self, cell: str) -> str:
        return cell or (NATIONAL if self.codelist == AREA else "")

    @cached_property
    def _settled(self) -> tuple[list[int], list[Clash]]:
        """Returns the rows that only repeat another or say nothing, and the contradictions."""
        keys = self._keys.figures
        _, positions, counts = np.unique(keys, return_inverse=True, return_counts=True)
        rows = np.flatnonzero((counts[positions] > 1) & np.isin(keys, keys[self._is_recoded]))
        rows = rows[np.lexsort((self._is_recoded[rows], keys[rows]))]
        dropped, clashes = [], []
        for _, group in groupby(
            observations_at(self._table, rows), lambda figure: keys[figure.row]
        ):
            # Without a value or a status, a row gives way. Otherwise the kept code's row stands.
            standing, *others = sorted(group, key=lambda figure: not _says_something(figure))
            for other in others:
                dropped.append(other.row)
                if _says_something(other) and not standing.means_the_same(other):
                    clashes.append(self._clash(standing, other))
        return dropped, clashes

    def _clash(self, first: Observation, second: Observation) -> Clash:
        def cell(name: str, figure: Observation) -> str:
            return str(texts(self._table, name)[figure.row].as_py())

        def shown(figure: Observation, other: Observation) -> str:
            # The other may lack its value because it is confidential.
            if figure.value and not other.value:
                return trc("in place of a confidential value", "a figure")
            return figure.shown_beside(other)

        left, right = (self._as_code(cell(self.codelist, figure)) for figure in (first, second))
        return Clash(
            cell("SERIES", first),
            cell("TIME_PERIOD", first),
            (left, right),
            (shown(first, second), shown(second, first)),
            self.recoding.get((self.codelist, right), right),
        )

    @property
    def clashes(self) -> list[Clash]:
        return self._settled[1]

    def write_changes(self, scratch: Path) -> DataChanges:
        """Writes the files that change into `scratch`. There must be no clashes."""
        is_kept = np.ones(len(self._table), bool)
        is_kept[self._settled[0]] = False
        changes: DataChanges = {}
        start = 0
        for part, table in self._tables.items():
            rows = slice(start, start + len(table))
            start = rows.stop
            if self._is_recoded[rows].any() or not is_kept[rows].all():
                kept = table.filter(is_kept[rows])
                changes[part.name] = self._write(kept, scratch / part.name) if len(kept) else None
        return changes

    def _write(self, table: pa.Table, file: Path) -> Path:
        def recode(cell: str) -> str:
            return self.recoding.get((self.codelist, self._as_code(cell)), cell)

        codes, positions = column_of(table, self.codelist, recode)
        columns = {name: table[name] for name in table.column_names}
        recoded = pa.table(columns | {self.codelist: pa.array(codes).take(positions)})
        writer = ObservationWriter(file.parent, recoded.column_names)
        writer.add(recoded)
        writer.write(file)
        return file


def _says_something(figure: Observation) -> bool:
    return bool(figure.value or figure.status)


@lru_cache(maxsize=32)
def clashing_codes(
    parts: tuple[DataFile, ...], codelist: str, groups: tuple[tuple[str, ...], ...]
) -> frozenset[str]:
    """Returns the first code of each group whose members have different figures for one key."""
    recoding = {(codelist, code): kept for kept, *others in groups for code in others}
    return frozenset(clash.kept_code for clash in RecodedFigures(parts, codelist, recoding).clashes)
