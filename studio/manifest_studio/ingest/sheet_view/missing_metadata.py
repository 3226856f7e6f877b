"""Finds what is known of a table's series before it is loaded, and which fields nobody
has given."""

from typing import NamedTuple

from manifest_studio.ingest.metadata import SeriesRecord
from manifest_studio.ingest.notation.units import NOT_STATED
from manifest_studio.ingest.pipeline import series_records
from manifest_studio.ingest.pipeline.file_batch import FileBatch
from manifest_studio.ingest.pipeline.load import Load
from manifest_studio.ingest.pipeline.planned_tables import PlannedTable
from manifest_studio.ingest.read.table_reader import TableReader
from manifest_studio.ingest.store.catalog import NEEDED_FIELDS

_UNIT = "measurement_unit"


class MissingMetadata(NamedTuple):
    fields: list[str]
    """Holds the fields that one text can supply for all the series that lack them."""
    unitless: list[str]
    """Holds the keys of the tables in which a series has no unit."""


def records_of(
    table: PlannedTable, reader: TableReader, batch: FileBatch
) -> dict[str, SeriesRecord]:
    """Returns the fields of each series that has been read, from the files and from the project."""
    sources = [series_records.stated_metadata(reader), *batch.descriptions.values()]
    indicators = [entry for file in batch.indicator_files.values() for entry in file.series.items()]
    records = {}
    for idno in reader.key_reader.stated.series:
        known = table.catalog.series.get(idno, {})
        # A new release has a date of its own.
        record = reader.key_reader.derived.series.get(idno, {}) | known
        record.pop("RELEASE", None)
        for code, fields in indicators:
            record |= fields if code == idno or len(indicators) == 1 else {}
        for metadata in reversed(sources):
            record |= metadata.series.get(idno, {})
        records[idno] = record
    return records


def find_missing_metadata(load: Load) -> MissingMetadata:
    fields: set[str] = set()
    unitless, count = [], 0
    for table in load.tables:
        if table.is_left_out or table.survey is None:
            continue
        reader = table.survey.reader
        records = records_of(table, reader, load.batch)
        count += len(records)
        fields.update(
            name for record in records.values() for name in NEEDED_FIELDS.keys() - record.keys()
        )
        unstated = (idno for idno, units in reader.units.items() if set(units) == {NOT_STATED})
        if any(_UNIT not in records.get(idno, {}) for idno in unstated):
            unitless.append(table.key)
    fields -= {_UNIT, "name"} if count > 1 else {_UNIT}
    return MissingMetadata([name for name in NEEDED_FIELDS if name in fields], unitless)
