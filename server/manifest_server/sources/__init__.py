"""The kinds of thing that can answer a tool."""

from pathlib import Path

from manifest_server.sources import statistics
from manifest_server.sources.base import Kind, Source
from manifest_server.values import JsonObject


def _open_tables(folder: Path, settings: JsonObject) -> Source:
    # Imported here, so that listing and checking a design load no database code.
    from manifest_server.sources.tables.source import TableSource

    return TableSource(folder / "data", settings)


KINDS = {
    "tables": Kind(
        "The project's tables", statistics.OPERATIONS, statistics.RESOURCES, _open_tables
    ),
}
