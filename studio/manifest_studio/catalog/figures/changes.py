"""A comparison of data as sentences, each with what it does to a caller."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.values import ABSENT
from manifest_server.common.words import counted, listed
from manifest_server.manifest import is_content_path
from manifest_server.sources.tables import files
from manifest_studio.catalog.data_files import DataFiles, read_records
from manifest_studio.catalog.figures.code_changes import code_changes, code_field_changes
from manifest_studio.catalog.figures.comparison import (
    DataComparison,
    TableFigures,
    compare,
    digest_of_file,
)
from manifest_studio.catalog.figures.fields import (
    FieldChange,
    field_changes,
    field_words,
    group_by_field,
)
from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.design.diff import Bump, Change
from manifest_studio.design.diff.changes import DATA, ChangeKind
from manifest_studio.ingest.store.stored_plans import FILE_NAME as READINGS_FILE

SHARED = ""
"""In place of a table's identifier, for what all tables share."""
SHARED_TITLE = "What all tables share"
REWRITTEN = (DATA, SHARED, "rewritten")
UNREADABLE = (DATA, SHARED, "unreadable")

_MOST_NAMED = 5
_MOST_LINES = 20
_SMALL_TABLES = {
    files.CALENDAR: "Changed the release calendar.",
    files.THESAURUS: "Changed the office's own words for search.",
    files.DIMENSIONS: "Changed the codes that an SDMX service has.",
}
_COUNTED = {
    FigureOutcome.UNIT: "Changed the unit of {}.",
    FigureOutcome.STATUS: "Changed the status of {}.",
    FigureOutcome.NOTE: "Changed the notes on {}.",
    FigureOutcome.RESTATED: "Wrote {} with other digits, for the same amount.",
}


class _Table(NamedTuple):
    id: str
    title: str

    def change(
        self, aspect: str, kind: ChangeKind, bump: Bump, sentence: str, old: str = "", new: str = ""
    ) -> Change:
        address = (DATA, self.id, aspect)
        return Change(
            address, kind, bump, self.title, aspect, old or ABSENT, new or ABSENT, sentence
        )


_ALL = _Table(SHARED, SHARED_TITLE)


@lru_cache(maxsize=64)
def data_changes(old: DataFiles, new: DataFiles) -> tuple[Change, ...]:
    """Never fails: a draft with a broken table can still be reviewed."""
    digests = [
        {
            file.name: digest_of_file(file)
            for file in side.files
            if is_content_path(f"data/{file.name}")
        }
        for side in (old, new)
    ]
    if digests[0] == digests[1]:
        return ()
    try:
        changes = (*_table_changes(compare(old, new)), *_shared_changes(compare(old, new)))
    except InputError as error:
        sentence = f"The data changed, and cannot be compared. {error}"
        return (_ALL.change(UNREADABLE[-1], "changed", Bump.PATCH, sentence),)
    changes += tuple(
        _ALL.change(name, "changed", Bump.PATCH, f"Changed the file data/{name}.")
        for name in digests[0] | digests[1]
        if digests[0].get(name) != digests[1].get(name)
        and not (files.schema_of(name) or name == READINGS_FILE)
    )
    sentence = "The data's files were written again. No figure or description changed."
    return changes or (_ALL.change(REWRITTEN[-1], "changed", Bump.PATCH, sentence),)


def _table_changes(comparison: DataComparison) -> Iterator[Change]:
    old, new = comparison.old, comparison.new
    added, removed, rewordings = defaultdict(list), defaultdict(list), defaultdict(list)
    for idno in (idno for idno in new.series if idno not in old.series):
        added[comparison.table_of(idno)].append(idno)
    for idno in (idno for idno in old.series if idno not in new.series):
        removed[comparison.table_of(idno)].append(idno)
    for idno, rewording in field_changes(old.series, new.series):
        rewordings[comparison.table_of(idno)].append((idno, rewording))
    titles = {reading.id: reading.title for reading in old.readings.readings}
    retitled = {
        r.id: r.title for r in new.readings.readings if titles.get(r.id, r.title) != r.title
    }
    for key in dict.fromkeys([*comparison.titles, *comparison.figures]):
        table = _Table(key, comparison.titles.get(key, key))
        if idnos := removed.get(key):
            sentence = f"Removed {_series(idnos)}."
            yield table.change("series", "removed", Bump.MAJOR, sentence)
        if idnos := added.get(key):
            yield table.change("series", "added", Bump.MINOR, f"Added {_series(idnos)}.")
        if key in retitled:
            sentence = "Changed the table's title."
            yield table.change("title", "changed", Bump.PATCH, sentence, titles[key], retitled[key])
        if figures := comparison.figures.get(key):
            yield from _figure_changes(table, figures)
        yield from _description_changes(table, rewordings[key], "series", "series")


def _series(idnos: list[str]) -> str:
    return f"{counted(len(idnos), 'series', 'series')}: {listed(idnos, most=_MOST_NAMED)}"


def _figure_changes(table: _Table, figures: TableFigures) -> Iterator[Change]:
    counts = figures.counts
    if periods := figures.new_periods:
        sentence = (
            f"Added {counted(len(periods), 'period')}, with "
            f"{counted(figures.count_in_new_periods, 'figure')}: {_span(periods)}."
        )
        yield table.change("periods", "added", Bump.PATCH, sentence)
    if others := counts[FigureOutcome.ADDED] - figures.count_in_new_periods:
        sentence = f"Added {counted(others, 'figure')} in periods that the table had already."
        yield table.change("figures", "added", Bump.PATCH, sentence)
    for largest in figures.having(FigureOutcome.REVISED, 1):
        sentence = (
            f"Revised {counted(counts[FigureOutcome.REVISED], 'figure')}, in "
            f"{_span(figures.periods_of(FigureOutcome.REVISED))}. The largest revision is from "
            f"{largest.old_text} to {largest.new_text}, in {largest.within(table.title).title}."
        )
        yield table.change("figures", "changed", Bump.PATCH, sentence)
    if count := counts[FigureOutcome.REMOVED]:
        span = _span(figures.periods_of(FigureOutcome.REMOVED))
        sentence = f"Removed {counted(count, 'figure')}, in {span}."
        yield table.change("figures", "removed", Bump.PATCH, sentence)
    for outcome, template in _COUNTED.items():
        if counts[outcome]:
            sentence = template.format(counted(counts[outcome], "figure"))
            yield table.change(outcome.name.lower(), "changed", Bump.PATCH, sentence)
    if count := counts[FigureOutcome.EMPTY]:
        sentence = f"Added or removed {counted(count, 'row')} without a value."
        yield table.change("empty", "changed", Bump.PATCH, sentence)


def _span(periods: Sequence[str]) -> str:
    return listed(periods) if len(periods) <= 3 else f"{periods[0]} to {periods[-1]}"


def _description_changes(
    table: _Table, rewordings: list[tuple[str, FieldChange]], noun: str, plural: str
) -> Iterator[Change]:
    for alike in group_by_field(rewordings):
        groups = list(alike.items())
        field = groups[0][0].field
        # A call that names no code now gets another's figures, as when the binding's total changes.
        bump = Bump.MINOR if field.startswith(files.OWN_TOTAL) else Bump.PATCH
        for (_, old, new), names in groups[:_MOST_NAMED]:
            sentence = f"Changed the {field_words(field)} of {listed(names, most=3)}."
            yield table.change(field, "changed", bump, sentence, old, new)
        if others := sum(len(names) for _, names in groups[_MOST_NAMED:]):
            more = counted(others, f"more {noun}", f"more {plural}")
            sentence = f"Changed the {field_words(field)} of {more}, which the full list shows."
            yield table.change(field, "changed", bump, sentence)


def _shared_changes(comparison: DataComparison) -> Iterator[Change]:
    for codelist, kind, bump, sentence in code_changes(comparison):
        yield _ALL.change(codelist, kind, bump, sentence)
    yield from _description_changes(_ALL, code_field_changes(comparison), "code", "codes")
    for layout, sentence in _SMALL_TABLES.items():
        old, new = (_lines(side.data, layout) for side in (comparison.old, comparison.new))
        if old != new:
            gone, come = (_excerpt(sorted(lines)) for lines in (old - new, new - old))
            yield _ALL.change(layout.stem, "changed", Bump.PATCH, sentence, gone, come)


def _lines(data: DataFiles, layout: files.TidyTableSchema) -> set[str]:
    return {
        " ".join(record[name] for name in dict.fromkeys(order) if name in record)
        for part in data.of(layout)
        for _, record in read_records(part, layout)
        if (order := [*layout.required, *sorted(record)])
    }


def _excerpt(lines: list[str]) -> str:
    more = [f"({len(lines) - _MOST_LINES:,} more)"] if len(lines) > _MOST_LINES else []
    return "\n".join([*lines[:_MOST_LINES], *more])
