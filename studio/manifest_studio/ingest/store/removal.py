"""Takes series out of a project's tables."""

import csv
from pathlib import Path

from manifest_server.sources.tables import files
from manifest_studio.ingest.store.catalog import Catalog, DataChanges


def without_series(data: Path, idnos: set[str], scratch: Path) -> DataChanges:
    changes: DataChanges = {}
    for table in files.tables_of(data, files.OBSERVATIONS):
        position, kept, removed = table.position("SERIES"), 0, 0
        with (scratch / table.name).open("w", encoding="utf-8", newline="") as stream:
            writer = csv.writer(stream, lineterminator="\n")
            writer.writerow(table.columns)
            for cells in table.rows():
                if cells[position] in idnos:
                    removed += 1
                else:
                    writer.writerow(cells[:-1])
                    kept += 1
        if removed:
            changes[table.name] = scratch / table.name if kept else None
    catalog = Catalog.read(data)
    catalog.series = {idno: record for idno, record in catalog.series.items() if idno not in idnos}
    catalog.calendar = [entry for entry in catalog.calendar if entry.get("SERIES") not in idnos]
    return changes | catalog.changes()
