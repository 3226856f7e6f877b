"""Registers the kinds of source that can answer a tool."""

from collections.abc import Callable
from pathlib import Path

from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.outbound.hosts import Hosts
from manifest_server.sources.api import operations as api
from manifest_server.sources.base import Source, SourceKind
from manifest_server.sources.documents import operations as documents
from manifest_server.sources.tables import operations
from manifest_server.sources.upstream import operations as upstream

__all__ = ["KINDS", "api", "base", "documents", "index_cache", "sdmx", "tables", "upstream"]

# Each source is imported when it is opened, so that listing and checking a design stay quick.


def _open_tables(folder: Path, settings: JsonObject, _: Hosts) -> Source:
    from manifest_server.sources.tables.source import TableSource

    return TableSource(folder / "data", settings)


def _open_sdmx(folder: Path, settings: JsonObject, hosts: Hosts) -> Source:
    from manifest_server.outbound.web import WebClient
    from manifest_server.sources.sdmx.source import SdmxSource

    return SdmxSource(folder / "data", settings, WebClient(hosts))


def _open_api(_: Path, settings: JsonObject, hosts: Hosts) -> Source:
    from manifest_server.outbound.web import WebClient
    from manifest_server.sources.api.source import ApiSource

    return ApiSource(settings, WebClient(hosts))


def _open_upstream(_: Path, settings: JsonObject, hosts: Hosts) -> Source:
    from manifest_server.sources.upstream.source import UpstreamSource

    return UpstreamSource(settings, hosts)


def _open_documents(folder: Path, *_: object) -> Source:
    from manifest_server.sources.documents.source import DocumentSource

    return DocumentSource(folder / "docs")


_RESOURCE_TITLES = {name: document.title for name, document in operations.RESOURCES.items()}


def _statistics_kind(title: str, opener: Callable[[Path, JsonObject, Hosts], Source]) -> SourceKind:
    return SourceKind(title, lambda _: operations.OPERATIONS, lambda _: _RESOURCE_TITLES, opener)


KINDS = {
    "tables": _statistics_kind(tr("The project's tables"), _open_tables),
    "sdmx": _statistics_kind(tr("The SDMX service and the tables"), _open_sdmx),
    "documents": SourceKind(
        tr("The documents"), lambda _: documents.OPERATIONS, lambda _: {}, _open_documents
    ),
    "api": SourceKind(tr("The API"), api.operations_of, lambda _: {}, _open_api),
    "mcp": SourceKind(
        tr("The MCP server"), upstream.operations_of, upstream.resources_of, _open_upstream
    ),
}
