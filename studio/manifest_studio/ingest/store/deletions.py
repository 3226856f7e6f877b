"""Finds the figures that SDMX's deleting rows take away."""

from collections import defaultdict

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from manifest_server.statistics import TOTAL
from manifest_studio.ingest.store.arrow_table import (
    DAYS,
    PLACE,
    Mask,
    integers,
    pack_days,
    pack_place,
    texts,
)
from manifest_studio.ingest.store.chunk import PartialKey


class Deletions:
    """Groups partial keys by the columns that they name, so that each group is one look-up."""

    def __init__(self) -> None:
        self.series: set[str] = set()
        self._last_places: dict[tuple[str, ...], dict[str, int]] = defaultdict(dict)

    def add(self, scope: PartialKey, origin: int) -> None:
        cells = {name: "" if code == TOTAL else code for name, code in scope.codes.items() if code}
        if scope.series:
            cells["SERIES"] = scope.series
            self.series.add(scope.series)
        if scope.area:
            cells["REF_AREA"] = scope.area
        if scope.days:
            cells[DAYS] = str(pack_days(scope.days))
        names = tuple(sorted(cells))
        places, key = self._last_places[names], "\0".join(["", *(cells[name] for name in names)])
        places[key] = max(places.get(key, 0), pack_place(origin, scope.line))

    def find(self, table: pa.Table) -> Mask:
        """Marks each figure that lies in the scope of a deletion read after it."""
        deleted = np.zeros(len(table), np.bool_)
        for names, places in self._last_places.items():
            columns = [
                table[DAYS].cast(pa.string()) if name == DAYS else texts(table, name)
                for name in names
            ]
            keys = pc.binary_join_element_wise(pa.repeat("", len(table)), *columns, "\0")
            matches = pc.index_in(keys, pa.array(list(places))).fill_null(len(places))
            deleted |= integers(table, PLACE) < np.array([*places.values(), 0])[np.asarray(matches)]
        return deleted
