"""Holds a project's small tables in memory: series, code labels, the calendar and
dataflows' codes."""

import csv
import io
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from manifest_server.common.messages import tr
from manifest_server.sources.tables import files
from manifest_server.sources.tables.files import TidyTableSchema
from manifest_studio.ingest.metadata import SeriesRecord

DataChanges = dict[str, Path | bytes | None]
"""Holds the new content of each file in data/, or None for a file that goes."""

NEEDED_FIELDS = {
    "name": tr("name"),
    "measurement_unit": tr("unit"),
    "RELEASE": tr("release date"),
    "SOURCE_URL": tr("source address"),
    "license": tr("licence"),
    "citation_requirement": tr("citation"),
}
"""Lists the fields that should come with every figure."""

SERIES_IN_A_FILE = 1000
"""A longer list is split, so that editing one series does not write them all again."""

_OTHER_NAMES = {"citation": "citation_requirement", "power_code": "UNIT_MULT"}


@dataclass
class Catalog:
    """Holds all of a project's tables but its observations. `changes` gives what to write back."""

    series: dict[str, SeriesRecord] = field(default_factory=dict)
    labels: dict[tuple[str, str], SeriesRecord] = field(default_factory=dict)
    calendar: list[SeriesRecord] = field(default_factory=list)
    dimensions: list[SeriesRecord] = field(default_factory=list)
    _files: dict[TidyTableSchema, dict[str, bytes]] = field(default_factory=dict)
    _names_read: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, folder: Path) -> "Catalog":
        catalog = cls()
        for record in catalog._records(folder, files.SERIES):
            idno = record.pop("idno", "")
            catalog.series[idno] = with_usual_names(record)
        for record in catalog._records(folder, files.CODES):
            catalog.labels[record.pop("codelist", "").upper(), record.pop("code", "")] = record
        catalog.calendar = catalog._records(folder, files.CALENDAR)
        catalog.dimensions = catalog._records(folder, files.DIMENSIONS)
        catalog._files = catalog._as_files()
        return catalog

    def _records(self, folder: Path, layout: TidyTableSchema) -> list[SeriesRecord]:
        records: list[SeriesRecord] = []
        for table in files.tables_of(folder, layout):
            self._names_read.append(table.name)
            records += table.records()
        return records

    def tables(self) -> dict[TidyTableSchema, list[SeriesRecord]]:
        return {
            files.SERIES: [{"idno": idno, **record} for idno, record in self.series.items()],
            files.CODES: [
                {"codelist": codelist, "code": code, **labels}
                for (codelist, code), labels in self.labels.items()
            ],
            files.CALENDAR: self.calendar,
            files.DIMENSIONS: self.dimensions,
        }

    def _as_files(self) -> dict[TidyTableSchema, dict[str, bytes]]:
        return {layout: _files_of(layout, records) for layout, records in self.tables().items()}

    def changes(self) -> DataChanges:
        """Returns the files to write and to delete.

        A table that changed is written afresh, in place of the files that it was read from.
        """
        changes: DataChanges = {}
        for layout, written in self._as_files().items():
            if written != self._files.get(layout, {}):
                parts = (name for name in self._names_read if files.schema_of(name) is layout)
                changes |= dict.fromkeys(parts) | written
        return changes

    def as_sheets(self) -> dict[str, list[list[str]]]:
        """Returns the tables for editing in a spreadsheet, with a column for each needed field."""
        sheets = {}
        for layout, records in self.tables().items():
            more = {files.SERIES: NEEDED_FIELDS, files.CALENDAR: files.CALENDAR.optional}.get(
                layout, ()
            )
            columns = list(dict.fromkeys([*layout.required, *more, *columns_of(layout, records)]))
            if records and layout is not files.DIMENSIONS:
                rows = ([record.get(name, "") for name in columns] for record in records)
                sheets[layout.stem] = [columns, *rows]
        return sheets

    def relabel(self, codelist: str, code: str, column: str, text: str) -> None:
        labels = self.labels.get((codelist, code), {}) | {column: text}
        self.labels[codelist, code] = {name: label for name, label in labels.items() if label}

    def lacking(self, idnos: Iterable[str] | None = None) -> dict[str, list[str]]:
        """Returns the series that lack each needed field."""
        chosen = list(self.series if idnos is None else idnos)
        missing = {
            name: [idno for idno in chosen if name not in self.series[idno]]
            for name in NEEDED_FIELDS
        }
        return {name: idnos for name, idnos in missing.items() if idnos}


def columns_of(layout: TidyTableSchema, records: Iterable[SeriesRecord]) -> list[str]:
    return list(dict.fromkeys([*layout.required, *(name for record in records for name in record)]))


def with_usual_names(record: SeriesRecord) -> SeriesRecord:
    """Renames, in place, the fields of a series that the World Bank's schema calls otherwise."""
    for other, usual in _OTHER_NAMES.items():
        if other in record and usual not in record:
            record[usual] = record.pop(other)
    return record


def _files_of(layout: TidyTableSchema, records: list[SeriesRecord]) -> dict[str, bytes]:
    if layout is not files.SERIES or len(records) <= SERIES_IN_A_FILE:
        return {f"{layout.stem}.csv": as_csv(layout, records)} if records else {}
    starts = enumerate(range(0, len(records), SERIES_IN_A_FILE), start=1)
    return {
        f"{layout.stem}-{number:03}.csv": as_csv(layout, records[start : start + SERIES_IN_A_FILE])
        for number, start in starts
    }


def as_csv(layout: TidyTableSchema, records: list[SeriesRecord]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, columns_of(layout, records), lineterminator="\n")
    writer.writeheader()
    writer.writerows(
        {k: v.replace("\r\n", "\n").replace("\r", "\n") for k, v in record.items()}
        for record in records
    )
    return text.getvalue().encode()
