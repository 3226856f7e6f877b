"""Every change to the data as one file: a workbook, or CSV where the list is long."""

import io
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from manifest_studio.catalog.figures.changes import SHARED, SHARED_TITLE
from manifest_studio.catalog.figures.code_changes import code_field_changes
from manifest_studio.catalog.figures.comparison import DataComparison
from manifest_studio.catalog.figures.fields import field_changes, field_words
from manifest_studio.catalog.figures.pairs import FigureOutcome
from manifest_studio.common import spreadsheets

MOST_ROWS_IN_A_WORKBOOK = 10_000
"""A workbook is written cell by cell, which is too slow for a long list."""

OUTCOME_WORDS = {
    FigureOutcome.REVISED: "revised",
    FigureOutcome.REMOVED: "removed",
    FigureOutcome.ADDED: "added",
    FigureOutcome.UNIT: "other unit",
    FigureOutcome.STATUS: "other status",
    FigureOutcome.NOTE: "other notes",
    FigureOutcome.RESTATED: "other digits",
    FigureOutcome.EMPTY: "row without a value",
}

_ROWS_AT_ONCE = 250_000
_TITLES = {
    "table": "Table",
    "change": "Change",
    "far": "Far out of line",
    "series": "Series",
    "name": "Name",
    "area": "Area",
    "breakdowns": "Breakdowns",
    "labels": "Labels",
    "period": "Period",
    "old value": "Old",
    "new value": "New",
    "previous": "Period before",
    "percent": "Change in percent",
    **{
        f"{side} {part}": f"{side.capitalize()} {part}"
        for part in ("status", "multiplier", "unit", "notes")
        for side in ("old", "new")
    },
}
_NUMBERS = ("old value", "new value", "previous", "percent", "old multiplier", "new multiplier")
_PLAIN_NUMBER = r"^[-+]?[0-9]*\.?[0-9]+([eE][-+]?[0-9]+)?$"
# A spreadsheet would take these for a formula, or would make a number or a date of them.
_NOT_LEFT_AS_TEXT = r"^[=+\-@\t\r]|^0\d|^\d+[-/.,:eE]\d+([-/.:]\d+)?$|^\d{12}"


@dataclass(frozen=True)
class FullList:
    comparison: DataComparison
    table: str | None = None
    """The one table to list, or None for all."""

    @property
    def is_workbook(self) -> bool:
        figures = self.comparison.figures
        count = sum(len(own.changed) for key, own in figures.items() if self._has(key))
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
        rows = (list(row.values()) for part in self._parts() for row in part.to_pylist())
        return spreadsheets.as_workbook({"Changes": [list(_TITLES.values()), *rows]})

    def as_csv(self) -> bytes:
        stream = io.BytesIO()
        stream.write("\ufeff".encode())  # or Excel would not read it as UTF-8
        schema = pa.schema([(title, pa.string()) for title in _TITLES.values()])
        with pyarrow.csv.CSVWriter(stream, schema) as writer:
            for part in self._parts():
                cells = [_kept_as_text(name, part[name].combine_chunks()) for name in _TITLES]
                writer.write_table(pa.Table.from_arrays(cells, schema=schema))
        return stream.getvalue()

    def _has(self, table: str) -> bool:
        return self.table in (None, table)

    def _parts(self) -> Iterator[pa.Table]:
        words = pa.array([OUTCOME_WORDS.get(outcome, "") for outcome in FigureOutcome])
        for key, figures in self.comparison.figures.items():
            for start in range(0, len(figures.changed) if self._has(key) else 0, _ROWS_AT_ONCE):
                part = figures.named.columns(figures.changed[start : start + _ROWS_AT_ONCE])
                percent = np.round((np.asarray(part["factor"]) - 1) * 100, 3)
                cells = {name: part[name] for name in part.column_names} | {
                    "table": pa.repeat(figures.title, len(part)),
                    "change": words.take(part["outcome"]),
                    "far": pc.if_else(part["is_far"], "yes", ""),
                    "percent": pa.array(percent, from_pandas=True).cast(pa.string()).fill_null(""),
                }
                yield pa.table({name: cells[name] for name in _TITLES})
        if rows := list(self._descriptions()):
            yield pa.table({name: [row.get(name, "") for row in rows] for name in _TITLES})

    def _descriptions(self) -> Iterator[dict[str, str]]:
        comparison = self.comparison
        old, new = comparison.old.series, comparison.new.series
        entries = [
            *((idno, "series removed", "", "") for idno in old if idno not in new),
            *((idno, "series added", "", "") for idno in new if idno not in old),
            *(
                (i, field_words(field), was, now)
                for i, (field, was, now) in field_changes(old, new)
            ),
        ]
        for idno, change, was, now in entries:
            if self._has(key := comparison.table_of(idno)):
                name = new.get(idno, old.get(idno, {})).get("name", "")
                cells = {"change": change, "series": idno, "name": name}
                yield {"table": comparison.titles[key], "old value": was, "new value": now} | cells
        for code, (field, was, now) in code_field_changes(comparison) * self._has(SHARED):
            cells = {"change": field_words(field), "labels": code}
            yield {"table": SHARED_TITLE, "old value": was, "new value": now} | cells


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
