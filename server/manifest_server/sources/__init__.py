"""The kinds of thing that can answer a tool."""

from pathlib import Path

from manifest_server.sources import statistics
from manifest_server.sources.base import Kind, Source
from manifest_server.sources.hosts import Hosts
from manifest_server.values import JsonObject

# Each source is imported when it is opened, so that listing and checking a design stay quick.


def _open_tables(folder: Path, settings: JsonObject, _: Hosts) -> Source:
    from manifest_server.sources.tables.source import TableSource

    return TableSource(folder / "data", settings)


def _open_sdmx(folder: Path, settings: JsonObject, hosts: Hosts) -> Source:
    from manifest_server.sources.sdmx.source import SdmxSource
    from manifest_server.sources.web import Web

    return SdmxSource(folder / "data", settings, Web(hosts))


KINDS = {
    "tables": Kind(
        "The project's tables", statistics.OPERATIONS, statistics.RESOURCES, _open_tables
    ),
    "sdmx": Kind(
        "The SDMX service and the tables", statistics.OPERATIONS, statistics.RESOURCES, _open_sdmx
    ),
}
