"""Finds what differs in each table between two states of a project's data."""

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
    """Holds the figures of one table that changed."""

    title: str
    named: NamedPairs
    changed: Integers
    """These pairs differ. Those far out of line come first, and then the largest revisions."""
    all_pairs: Integers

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
        """Returns the first figures with an outcome, in the order of `changed`."""
        return self.named.figures(self._rows(outcome)[:most])

    def periods_of(self, outcome: FigureOutcome) -> list[str]:
        return self._periods(self._rows(outcome))

    @property
    def leading(self) -> ChangedFigure:
        """Returns the figure that most needs a look."""
        return self.first(1)[0]

    def first(self, most: int) -> list[ChangedFigure]:
        return self.named.figures(self.changed[:most])

    @cached_property
    def new_periods(self) -> list[str]:
        """Returns the periods in which none of the changed series had a value before."""
        return self._periods(self._in_new_periods)

    @property
    def count_in_new_periods(self) -> int:
        return len(self._in_new_periods)

    @cached_property
    def _in_new_periods(self) -> Integers:
        pairs, added = self.named.pairs, self._rows(FigureOutcome.ADDED)
        earlier = self.all_pairs[is_filled(pairs.old.values.take(self.all_pairs))]
        return added[~np.isin(pairs.days[added], np.unique(pairs.days[earlier]))]

    def _rows(self, outcome: FigureOutcome) -> Integers:
        return self.changed.compress(self.named.pairs.outcomes[self.changed] == outcome)

    def _periods(self, rows: Integers) -> list[str]:
        pairs = self.named.pairs
        _, firsts = np.unique(pairs.days[rows], return_index=True)
        return [
            pairs.periods.texts[position]
            for position in pairs.periods.positions[rows[firsts]].tolist()
        ]


@dataclass(frozen=True, eq=False)
class DataComparison:
    """Compares two states lazily. Its properties raise `InputError` for an unreadable file."""

    old: Contents
    new: Contents

    @cached_property
    def titles(self) -> dict[str, str]:
        """Returns the titles of either state's tables, with those of the new state first."""
        titles = {table.id: table.title for table in self.new.tables}
        return titles | {
            table.id: table.title for table in self.old.tables if table.id not in titles
        }

    def table_of(self, idno: str) -> str:
        record = self.new.series.get(idno, self.old.series.get(idno))
        return UNGROUPED if record is None else table_of(record)

    @cached_property
    def changed_files(self) -> list[DataFile]:
        """Returns the files of observations whose content only one state has."""
        old, new = (side.data.of(files.OBSERVATIONS) for side in (self.old, self.new))
        shared = set(map(digest_of_file, old)) & set(map(digest_of_file, new))
        return [file for file in (*old, *new) if digest_of_file(file) not in shared]

    @cached_property
    def codes_in_use(self) -> tuple[Counter[CodeKey], Counter[CodeKey]]:
        """Counts the rows for each code, in the old state and in the new."""
        old, new = (side.data.of(files.OBSERVATIONS) for side in (self.old, self.new))
        # The changed files are read last, so that they are still at hand to be paired.
        for file in sorted({*old, *new}, key=set(self.changed_files).__contains__):
            inventory_of(file)
        return codes_in_use(old), codes_in_use(new)

    @cached_property
    def merges(self) -> dict[CodeKey, str]:
        """Maps each code that is gone, and is now another's alias, to that other code."""
        if not self.changed_files and self.old.codes == self.new.codes:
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
        """Returns the changed figures of each table that has any."""
        merges = tuple(self.merges.items())
        if not (idnos := self._series_to_compare()):
            return {}
        pairs = pair_figures(
            _files_to_compare(self.old, idnos), _files_to_compare(self.new, idnos), merges
        )
        named = NamedPairs(
            pairs, self.old.series | self.new.series, self.old.codes | self.new.codes
        )
        table_numbers: dict[str, int] = defaultdict(lambda: len(table_numbers))
        series = pairs.codes["SERIES"]
        tables = np.array([table_numbers[self.table_of(idno)] for idno in series.texts], np.int64)
        tables = tables[series.positions]

        def by_table(rows: Integers) -> list[Integers]:
            rows = rows[np.argsort(tables[rows], kind="stable")]
            return np.split(rows, np.searchsorted(tables[rows], np.arange(1, len(table_numbers))))

        groups = zip(
            table_numbers, by_table(pairs.changed), by_table(np.arange(len(tables))), strict=False
        )
        return {
            table_id: TableFigures(self.titles.get(table_id, table_id), named, rows, all_pairs)
            for table_id, rows, all_pairs in groups
            if len(rows)
        }

    def _series_to_compare(self) -> set[str]:
        """Returns the series of the changed files, and those with a new multiplier.

        A multiplier changes a series' figures without touching their file.
        """
        old, new = self.old.series, self.new.series
        idnos = {
            idno
            for idno in old.keys() & new.keys()
            if old[idno].get("UNIT_MULT", "0") != new[idno].get("UNIT_MULT", "0")
        }
        return idnos.union(*(inventory_of(file).series for file in self.changed_files))


@lru_cache(maxsize=3)
def compare(old: DataFiles, new: DataFiles) -> DataComparison:
    return DataComparison(contents_in(old), contents_in(new))


@lru_cache(maxsize=4096)
def digest_of_file(file: DataFile) -> str:
    if not file.stamp:
        return file.path.name  # the workspace names a file by its digest
    with file.path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def _files_to_compare(contents: Contents, idnos: set[str]) -> ComparedFiles:
    """Chooses every file that has one of the series, since a series may be in several."""
    all_files = contents.data.of(files.OBSERVATIONS)
    chosen = tuple(file for file in all_files if not idnos.isdisjoint(inventory_of(file).series))
    chosen_series = sorted(frozenset[str]().union(*(inventory_of(file).series for file in chosen)))
    records = ((idno, contents.series.get(idno, {})) for idno in chosen_series)
    scales = (
        SeriesScale(idno, record.get("measurement_unit", ""), record.get("UNIT_MULT", ""))
        for idno, record in records
    )
    return ComparedFiles(chosen, tuple(scales))
