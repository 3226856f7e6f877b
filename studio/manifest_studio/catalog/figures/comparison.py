"""Two states of a project's data, and what differs in each of its tables."""

import hashlib
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from manifest_server.sources.tables import files
from manifest_server.statistics import AREA, NATIONAL
from manifest_studio.catalog.contents import UNGROUPED, Contents, contents_in, table_of
from manifest_studio.catalog.data_files import DataFile, DataFiles
from manifest_studio.catalog.figures.pairs import (
    ComparedFiles,
    FigureOutcome,
    SeriesScale,
    pair_figures,
)
from manifest_studio.catalog.figures.rows import ChangedFigure, NamedPairs
from manifest_studio.catalog.observations import CodeKey, codes_in_use, inventory_of
from manifest_studio.ingest.store.arrow_table import is_filled
from manifest_studio.ingest.store.chunk import Integers


@dataclass(frozen=True, eq=False)
class TableFigures:
    """The figures of one table that changed."""

    title: str
    named: NamedPairs
    changed: Integers
    """Its pairs that differ, with those far out of line and then the largest revisions first."""
    every: Integers

    @cached_property
    def counts(self) -> Counter[FigureOutcome]:
        counts = np.bincount(self.named.pairs.outcomes[self.changed]).tolist()
        return +Counter(dict(zip(FigureOutcome, counts, strict=False)))

    @cached_property
    def far_count(self) -> int:
        return int(self.named.pairs.is_far[self.changed].sum())

    @cached_property
    def largest_ratio(self) -> float:
        return float(self.named.pairs.ratios[self.changed].max())

    def far_out_of_line(self, most: int) -> list[ChangedFigure]:
        return self.first(min(most, self.far_count))

    def having(self, outcome: FigureOutcome, most: int) -> list[ChangedFigure]:
        return self.named.figures(self._rows(outcome)[:most])

    def periods_of(self, outcome: FigureOutcome) -> list[str]:
        return self._periods(self._rows(outcome))

    @property
    def leading(self) -> ChangedFigure:
        """The figure that most needs a look."""
        return self.first(1)[0]

    def first(self, most: int) -> list[ChangedFigure]:
        return self.named.figures(self.changed[:most])

    @cached_property
    def new_periods(self) -> list[str]:
        """The periods in which none of the changed series had a value before."""
        return self._periods(self._in_new_periods)

    @property
    def count_in_new_periods(self) -> int:
        return len(self._in_new_periods)

    @cached_property
    def _in_new_periods(self) -> Integers:
        pairs, added = self.named.pairs, self._rows(FigureOutcome.ADDED)
        earlier = self.every[is_filled(pairs.old.values.take(self.every))]
        return added[~np.isin(pairs.days[added], np.unique(pairs.days[earlier]))]

    def _rows(self, outcome: FigureOutcome) -> Integers:
        return self.changed.compress(self.named.pairs.outcomes[self.changed] == outcome)

    def _periods(self, rows: Integers) -> list[str]:
        pairs = self.named.pairs
        _, firsts = np.unique(pairs.days[rows], return_index=True)
        return [pairs.periods.texts[n] for n in pairs.periods.positions[rows[firsts]].tolist()]


@dataclass(frozen=True, eq=False)
class DataComparison:
    """Its properties raise `InputError` where a file cannot be read."""

    old: Contents
    new: Contents

    @cached_property
    def titles(self) -> dict[str, str]:
        """The tables of either state, with those of the new one first."""
        titles = {table.id: table.title for table in self.new.tables}
        return titles | {t.id: t.title for t in self.old.tables if t.id not in titles}

    def table_of(self, idno: str) -> str:
        record = self.new.series.get(idno, self.old.series.get(idno))
        return UNGROUPED if record is None else table_of(record)

    @cached_property
    def changed_parts(self) -> list[DataFile]:
        """The files of observations whose content only one state has."""
        old, new = (side.data.of(files.OBSERVATIONS) for side in (self.old, self.new))
        shared = set(map(digest_of_file, old)) & set(map(digest_of_file, new))
        return [part for part in (*old, *new) if digest_of_file(part) not in shared]

    @cached_property
    def codes_in_use(self) -> tuple[Counter[CodeKey], Counter[CodeKey]]:
        """Those of the old and of the new figures."""
        old, new = (side.data.of(files.OBSERVATIONS) for side in (self.old, self.new))
        # The changed files are read last, so that they are still at hand to be paired.
        for part in sorted({*old, *new}, key=set(self.changed_parts).__contains__):
            inventory_of(part)
        return codes_in_use(old), codes_in_use(new)

    @cached_property
    def merges(self) -> dict[CodeKey, str]:
        """Each code that is gone and is now another's alias, with that other."""
        if not self.changed_parts and self.old.codes == self.new.codes:
            return {}
        successors: dict[CodeKey, str] = {}
        for (codelist, code), record in self.new.codes.items():
            if files.says_yes(record.get("national", "")):
                successors.setdefault((AREA, NATIONAL), code)
            for alias in files.aliases_in(record.get("aliases", "")):
                successors[codelist, alias] = code
        before, after = self.codes_in_use
        return {
            key: successors[key]
            for key in (*before, *self.old.codes)
            if key in successors and key not in after and key not in self.new.codes
        }

    @cached_property
    def figures(self) -> dict[str, TableFigures]:
        """By table, for those in which any figure changed."""
        merges = tuple(self.merges.items())
        if not (idnos := self._series_to_compare()):
            return {}
        pairs = pair_figures(_release_of(self.old, idnos), _release_of(self.new, idnos), merges)
        named = NamedPairs(
            pairs, self.old.series | self.new.series, self.old.codes | self.new.codes
        )
        numbers: dict[str, int] = defaultdict(lambda: len(numbers))
        series = pairs.codes["SERIES"]
        tables = np.array([numbers[self.table_of(idno)] for idno in series.texts], np.int64)
        tables = tables[series.positions]

        def by_table(rows: Integers) -> list[Integers]:
            rows = rows[np.argsort(tables[rows], kind="stable")]
            return np.split(rows, np.searchsorted(tables[rows], np.arange(1, len(numbers))))

        parts = zip(
            numbers, by_table(pairs.changed), by_table(np.arange(len(tables))), strict=False
        )
        return {
            key: TableFigures(self.titles.get(key, key), named, rows, every)
            for key, rows, every in parts
            if len(rows)
        }

    def _series_to_compare(self) -> set[str]:
        """A new multiplier changes a series' figures without touching their file."""
        old, new = self.old.series, self.new.series
        idnos = {
            idno
            for idno in old.keys() & new.keys()
            if old[idno].get("UNIT_MULT", "0") != new[idno].get("UNIT_MULT", "0")
        }
        return idnos.union(*(inventory_of(part).series for part in self.changed_parts))


@lru_cache(maxsize=3)
def compare(old: DataFiles, new: DataFiles) -> DataComparison:
    return DataComparison(contents_in(old), contents_in(new))


@lru_cache(maxsize=4096)
def digest_of_file(file: DataFile) -> str:
    if not file.stamp:
        return file.path.name
    with file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _release_of(contents: Contents, idnos: set[str]) -> ComparedFiles:
    """Takes every file that has one of the series, because a series may be split over several."""
    every = contents.data.of(files.OBSERVATIONS)
    parts = tuple(part for part in every if not idnos.isdisjoint(inventory_of(part).series))
    in_parts = sorted(frozenset[str]().union(*(inventory_of(part).series for part in parts)))
    records = ((idno, contents.series.get(idno, {})) for idno in in_parts)
    scales = (
        SeriesScale(i, r.get("measurement_unit", ""), r.get("UNIT_MULT", "")) for i, r in records
    )
    return ComparedFiles(parts, tuple(scales))
