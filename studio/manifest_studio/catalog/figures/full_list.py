"""Writes every change to the data as one file: a workbook, or CSV if the list is long."""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from manifest_server.common.messages import tr, trc
from manifest_studio.catalog.figures.changes import SHARED, SHARED_TITLE
from manifest_studio.catalog.figures.code_changes import code_field_changes
from manifest_studio.catalog.figures.comparison import DataComparison
from manifest_studio.catalog.figures.fields import field_changes, field_words
from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.common import spreadsheets
from manifest_studio.i18n import Translator, reader_translator

MOST_ROWS_IN_A_WORKBOOK = 10_000
"""A workbook is written cell by cell, which is too slow for a long list."""

OUTCOME_WORDS = {
    FigureOutcome.REVISED: trc("a change to a figure", "revised"),
    FigureOutcome.REMOVED: trc("a change to a figure", "removed"),
    FigureOutcome.ADDED: trc("a change to a figure", "added"),
    FigureOutcome.UNIT: trc("a change to a figure", "other unit"),
    FigureOutcome.STATUS: trc("a change to a figure", "other status"),
    FigureOutcome.NOTE: trc("a change to a figure", "other notes"),
    FigureOutcome.RESTATED: trc("a change to a figure", "other digits"),
    FigureOutcome.EMPTY: trc("a change to a figure", "row without a value"),
}

_ROWS_AT_ONCE = 250_000
_TITLES = {
    "table": trc("a column of changes", "Table"),
    "change": trc("a column of changes", "Change"),
    "far": trc("a column of changes", "Far out of line"),
    "series": trc("a column of changes", "Series"),
    "name": trc("a column of changes", "Name"),
    "area": trc("a column of changes", "Area"),
    "breakdowns": trc("a column of changes", "Breakdowns"),
    "labels": trc("a column of changes", "Labels"),
    "period": trc("a column of changes", "Period"),
    "old value": trc("a column of changes", "Old"),
    "new value": trc("a column of changes", "New"),
    "previous": trc("a column of changes", "Period before"),
    "percent": trc("a column of changes", "Change in percent"),
    "old status": trc("a column of changes", "Old status"),
    "new status": trc("a column of changes", "New status"),
    "old multiplier": trc("a column of changes", "Old multiplier"),
    "new multiplier": trc("a column of changes", "New multiplier"),
    "old unit": trc("a column of changes", "Old unit"),
    "new unit": trc("a column of changes", "New unit"),
    "old notes": trc("a column of changes", "Old notes"),
    "new notes": trc("a column of changes", "New notes"),
}
_NUMBERS = ("old value", "new value", "previous", "percent", "old multiplier", "new multiplier")
_PLAIN_NUMBER = r"^[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?$"
# A spreadsheet would take these for a formula, or would make a number or a date of them.
_NOT_LEFT_AS_TEXT = r"^[=+\-@\t\r]|^0\d|^\d+[-/.,:eE]\d+([-/.:]\d+)?$|^\d{12}"


@dataclass(frozen=True)
class FullList:
    """Lists the changed figures, and then the changed descriptions."""

    comparison: DataComparison
    table: str | None = None
    """This is the one table to list, or None for all."""
    translator: Translator = field(default_factory=reader_translator)
    """It is kept, because a download is written after its page has been drawn."""

    @property
    def is_workbook(self) -> bool:
        figures = self.comparison.figures
        count = sum(
            len(of_table.changed)
            for table_id, of_table in figures.items()
            if self._includes(table_id)
        )
        return count <= MOST_ROWS_IN_A_WORKBOOK

    @property
    def ending(self) -> str:
        return "xlsx" if self.is_workbook else "csv"

    @property
    def mime_type(self) -> str:
        return spreadsheets.MIME_TYPE if self.is_workbook else "text/csv"

    def content(self) -> bytes:
        return self.as_workbook() if self.is_workbook else self.as_csv()

    def as_workbook(self) -> bytes:
        rows = (list(row.values()) for batch in self._batches() for row in batch.to_pylist())
        return spreadsheets.as_workbook(
            {self.translator.render(tr("Changes")): [self._titles(), *rows]}
        )

    def as_csv(self) -> bytes:
        stream = io.BytesIO()
        stream.write("\ufeff".encode())  # or Excel would not read it as UTF-8
        schema = pa.schema([(title, pa.string()) for title in self._titles()])
        with pyarrow.csv.CSVWriter(stream, schema) as writer:
            for batch in self._batches():
                cells = [_kept_as_text(name, batch[name].combine_chunks()) for name in _TITLES]
                writer.write_table(pa.Table.from_arrays(cells, schema=schema))
        return stream.getvalue()

    def _titles(self) -> list[str]:
        return list(map(self.translator.render, _TITLES.values()))

    def _includes(self, table: str) -> bool:
        return self.table in (None, table)

    def _batches(self) -> Iterator[pa.Table]:
        render = self.translator.render
        words = pa.array([render(OUTCOME_WORDS.get(outcome, "")) for outcome in FigureOutcome])
        for table_id, figures in self.comparison.figures.items():
            if not self._includes(table_id):
                continue
            for start in range(0, len(figures.changed), _ROWS_AT_ONCE):
                batch = figures.named.columns(
                    figures.changed[start : start + _ROWS_AT_ONCE], self.translator
                )
                percent = np.round((np.asarray(batch["factor"]) - 1) * 100, 3)
                cells = {name: batch[name] for name in batch.column_names} | {
                    "table": pa.repeat(render(figures.title), len(batch)),
                    "change": words.take(batch["outcome"]),
                    "far": pc.if_else(batch["is_far"], render(tr("yes")), ""),
                    "percent": pa.array(percent, from_pandas=True).cast(pa.string()).fill_null(""),
                }
                yield pa.table({name: cells[name] for name in _TITLES})
        if rows := list(self._descriptions()):
            yield pa.table({name: [render(row.get(name, "")) for row in rows] for name in _TITLES})

    def _descriptions(self) -> Iterator[dict[str, str]]:
        comparison = self.comparison
        old, new = comparison.old.series, comparison.new.series
        removed, added = tr("series removed"), tr("series added")
        entries = [
            *((idno, removed, "", "") for idno in old if idno not in new),
            *((idno, added, "", "") for idno in new if idno not in old),
            *(
                (idno, field_words(column), old_text, new_text)
                for idno, (column, old_text, new_text) in field_changes(old, new)
            ),
        ]
        for idno, change, old_text, new_text in entries:
            if self._includes(table_id := comparison.table_of(idno)):
                name = new.get(idno, old.get(idno, {})).get("name", "")
                cells = {"change": change, "series": idno, "name": name}
                yield {
                    "table": comparison.titles[table_id],
                    "old value": old_text,
                    "new value": new_text,
                } | cells
        if not self._includes(SHARED):
            return
        for code, (column, old_text, new_text) in code_field_changes(comparison):
            cells = {"change": field_words(column), "labels": code}
            yield {"table": SHARED_TITLE, "old value": old_text, "new value": new_text} | cells


def _kept_as_text(column: str, cells: pa.Array) -> pa.Array:
    """Puts an apostrophe before a text that a spreadsheet would compute or convert."""
    if column == "period":
        return cells
    encoded = cells.dictionary_encode()
    distinct = encoded.dictionary
    is_at_risk = pc.match_substring_regex(distinct, _NOT_LEFT_AS_TEXT)
    if column in _NUMBERS:
        is_at_risk = pc.and_not(is_at_risk, pc.match_substring_regex(distinct, _PLAIN_NUMBER))
    guarded = pc.binary_join_element_wise("'", distinct, "")
    return pc.if_else(is_at_risk, guarded, distinct).take(encoded.indices)
