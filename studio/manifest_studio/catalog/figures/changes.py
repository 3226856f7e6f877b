"""Words a comparison of data as sentences, each with what it does to a caller."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from manifest_server.common.errors import InputError
from manifest_server.common.messages import join_texts, sentences, tr, trc, trn
from manifest_server.common.values import ABSENT
from manifest_server.common.words import listed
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
from manifest_studio.design.diff import Bump, Change, ChangeKind
from manifest_studio.design.diff.changes import DATA
from manifest_studio.ingest.store.stored_plans import FILE_NAME as READINGS_FILE

SHARED = ""
"""This takes the place of a table's identifier for what all tables share."""
SHARED_TITLE = tr("What all tables share")
REWRITTEN = (DATA, SHARED, "rewritten")
UNREADABLE = (DATA, SHARED, "unreadable")

_MOST_NAMED = 5
_MOST_LINES = 20
_SMALL_TABLES = {
    files.CALENDAR: tr("Changed the release calendar."),
    files.THESAURUS: tr("Changed the office's own words for search."),
    files.DIMENSIONS: tr("Changed the codes that an SDMX service has."),
}
_COUNTED: dict[FigureOutcome, Callable[[int], str]] = {
    FigureOutcome.UNIT: lambda count: trn(
        "Changed the unit of {count:,} figure.", "Changed the unit of {count:,} figures.", count
    ),
    FigureOutcome.STATUS: lambda count: trn(
        "Changed the status of {count:,} figure.", "Changed the status of {count:,} figures.", count
    ),
    FigureOutcome.NOTE: lambda count: trn(
        "Changed the notes on {count:,} figure.", "Changed the notes on {count:,} figures.", count
    ),
    FigureOutcome.RESTATED: lambda count: trn(
        "Wrote {count:,} figure with other digits, for the same amount.",
        "Wrote {count:,} figures with other digits, for the same amount.",
        count,
    ),
    FigureOutcome.EMPTY: lambda count: trn(
        "Added or removed {count:,} row without a value.",
        "Added or removed {count:,} rows without a value.",
        count,
    ),
}


class _Table(NamedTuple):
    """Makes the changes that stand under one table's title."""

    id: str
    title: str

    def change(
        self, aspect: str, kind: ChangeKind, bump: Bump, sentence: str, old: str = "", new: str = ""
    ) -> Change:
        address = (DATA, self.id, aspect)
        return Change(
            address, kind, bump, self.title, aspect, old or ABSENT, new or ABSENT, sentence
        )


_ALL_TABLES = _Table(SHARED, SHARED_TITLE)


@lru_cache(maxsize=64)
def data_changes(old: DataFiles, new: DataFiles) -> tuple[Change, ...]:
    """Returns the changes. It never fails, so a draft with a broken table can be reviewed."""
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
        sentence = sentences(tr("The data changed, and cannot be compared."), str(error))
        return (_ALL_TABLES.change(UNREADABLE[-1], ChangeKind.CHANGED, Bump.PATCH, sentence),)
    changes += tuple(
        _ALL_TABLES.change(
            name, ChangeKind.CHANGED, Bump.PATCH, tr("Changed the file data/{name}.", name=name)
        )
        for name in digests[0] | digests[1]
        if digests[0].get(name) != digests[1].get(name)
        and not (files.schema_of(name) or name == READINGS_FILE)
    )
    sentence = tr("The data's files were written again. No figure or description changed.")
    return changes or (_ALL_TABLES.change(REWRITTEN[-1], ChangeKind.CHANGED, Bump.PATCH, sentence),)


def _table_changes(comparison: DataComparison) -> Iterator[Change]:
    old, new = comparison.old, comparison.new
    added, removed, changed_fields = defaultdict(list), defaultdict(list), defaultdict(list)
    for idno in new.series:
        if idno not in old.series:
            added[comparison.table_of(idno)].append(idno)
    for idno in old.series:
        if idno not in new.series:
            removed[comparison.table_of(idno)].append(idno)
    for idno, field_change in field_changes(old.series, new.series):
        changed_fields[comparison.table_of(idno)].append((idno, field_change))
    titles = {plan.id: plan.title for plan in old.readings.readings}
    retitled = {
        plan.id: plan.title
        for plan in new.readings.readings
        if titles.get(plan.id, plan.title) != plan.title
    }
    for table_id in dict.fromkeys([*comparison.titles, *comparison.figures]):
        table = _Table(table_id, comparison.titles.get(table_id, table_id))
        if idnos := removed.get(table_id):
            sentence = trn(
                "Removed {count:,} series: {series}.",
                "Removed {count:,} series: {series}.",
                len(idnos),
                series=listed(idnos, most=_MOST_NAMED),
            )
            yield table.change("series", ChangeKind.REMOVED, Bump.MAJOR, sentence)
        if idnos := added.get(table_id):
            sentence = trn(
                "Added {count:,} series: {series}.",
                "Added {count:,} series: {series}.",
                len(idnos),
                series=listed(idnos, most=_MOST_NAMED),
            )
            yield table.change("series", ChangeKind.ADDED, Bump.MINOR, sentence)
        if table_id in retitled:
            sentence = tr("Changed the table's title.")
            yield table.change(
                "title",
                ChangeKind.CHANGED,
                Bump.PATCH,
                sentence,
                titles[table_id],
                retitled[table_id],
            )
        if figures := comparison.figures.get(table_id):
            yield from _figure_changes(table, figures)
        yield from _description_changes(table, changed_fields[table_id], _describe_more_series)


def _figure_changes(table: _Table, figures: TableFigures) -> Iterator[Change]:
    counts = figures.counts
    if periods := figures.new_periods:
        # Translators: {figures} is a count such as "12 figures", and {periods} is a list or a span.
        sentence = trn(
            "Added {count:,} period, with {figures}: {periods}.",
            "Added {count:,} periods, with {figures}: {periods}.",
            len(periods),
            figures=trn("{count:,} figure", "{count:,} figures", figures.count_in_new_periods),
            periods=_span(periods),
        )
        yield table.change("periods", ChangeKind.ADDED, Bump.PATCH, sentence)
    if count := counts[FigureOutcome.ADDED] - figures.count_in_new_periods:
        sentence = trn(
            "Added {count:,} figure in periods that the table had already.",
            "Added {count:,} figures in periods that the table had already.",
            count,
        )
        yield table.change("figures", ChangeKind.ADDED, Bump.PATCH, sentence)
    if counts[FigureOutcome.REVISED]:
        yield table.change(
            "figures", ChangeKind.CHANGED, Bump.PATCH, _describe_revisions(table, figures)
        )
    if count := counts[FigureOutcome.REMOVED]:
        sentence = trn(
            "Removed {count:,} figure, in {periods}.",
            "Removed {count:,} figures, in {periods}.",
            count,
            periods=_span(figures.periods_of(FigureOutcome.REMOVED)),
        )
        yield table.change("figures", ChangeKind.REMOVED, Bump.PATCH, sentence)
    for outcome, describe in _COUNTED.items():
        if count := counts[outcome]:
            yield table.change(
                outcome.name.lower(), ChangeKind.CHANGED, Bump.PATCH, describe(count)
            )


def _describe_revisions(table: _Table, figures: TableFigures) -> str:
    (largest,) = figures.having(FigureOutcome.REVISED, 1)
    return sentences(
        trn(
            "Revised {count:,} figure, in {periods}.",
            "Revised {count:,} figures, in {periods}.",
            figures.counts[FigureOutcome.REVISED],
            periods=_span(figures.periods_of(FigureOutcome.REVISED)),
        ),
        tr(
            "The largest revision is from {old} to {new}, in {figure}.",
            old=largest.old_text,
            new=largest.new_text,
            figure=largest.within(table.title).title,
        ),
    )


def _span(periods: Sequence[str]) -> str:
    if len(periods) <= 3:
        return listed(periods)
    return trc("a span of periods", "{first} to {last}", first=periods[0], last=periods[-1])


def _description_changes(
    table: _Table,
    changed_fields: list[tuple[str, FieldChange]],
    describe_rest: Callable[[str, int], str],
) -> Iterator[Change]:
    """Yields the first few changes of each field, and has `describe_rest` count the others."""
    for alike in group_by_field(changed_fields):
        groups = list(alike.items())
        field = groups[0][0].field
        # A call that names no code now gets another's figures, as when the binding's total changes.
        bump = Bump.MINOR if field.startswith(files.OWN_TOTAL) else Bump.PATCH
        for (_, old, new), names in groups[:_MOST_NAMED]:
            # Translators: {field} is the name of a field, such as "unit", or of any column.
            sentence = tr(
                "Changed the {field} of {names}.",
                field=field_words(field),
                names=listed(names, most=3),
            )
            yield table.change(field, ChangeKind.CHANGED, bump, sentence, old, new)
        if others := sum(len(names) for _, names in groups[_MOST_NAMED:]):
            yield table.change(field, ChangeKind.CHANGED, bump, describe_rest(field, others))


def _describe_more_series(field: str, count: int) -> str:
    return trn(
        "Changed the {field} of {count:,} more series, which the full list shows.",
        "Changed the {field} of {count:,} more series, which the full list shows.",
        count,
        field=field_words(field),
    )


def _describe_more_codes(field: str, count: int) -> str:
    return trn(
        "Changed the {field} of {count:,} more code, which the full list shows.",
        "Changed the {field} of {count:,} more codes, which the full list shows.",
        count,
        field=field_words(field),
    )


def _shared_changes(comparison: DataComparison) -> Iterator[Change]:
    for codelist, kind, bump, sentence in code_changes(comparison):
        yield _ALL_TABLES.change(codelist, kind, bump, sentence)
    yield from _description_changes(
        _ALL_TABLES, code_field_changes(comparison), _describe_more_codes
    )
    for schema, sentence in _SMALL_TABLES.items():
        old, new = (_lines(side.data, schema) for side in (comparison.old, comparison.new))
        if old != new:
            removed, added = (_excerpt(sorted(lines)) for lines in (old - new, new - old))
            yield _ALL_TABLES.change(
                schema.stem, ChangeKind.CHANGED, Bump.PATCH, sentence, removed, added
            )


def _lines(data: DataFiles, schema: files.TidyTableSchema) -> set[str]:
    """Returns the rows of a small table, each as one line of text."""
    return {
        " ".join(record[name] for name in dict.fromkeys(order) if name in record)
        for file in data.of(schema)
        for _, record in read_records(file, schema)
        if (order := [*schema.required, *sorted(record)])
    }


def _excerpt(lines: list[str]) -> str:
    shown = lines[:_MOST_LINES]
    if left_out := len(lines) - len(shown):
        shown.append(trn("({count:,} more)", "({count:,} more)", left_out))
    return join_texts("\n", shown)
