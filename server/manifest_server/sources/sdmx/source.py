"""Answers from the tables, and fetches a dataflow's figures when they are asked for."""

from pathlib import Path

from manifest_server.common.values import JsonObject, as_object
from manifest_server.outbound.web import WebClient
from manifest_server.sources.sdmx.client import SdmxClient
from manifest_server.sources.sdmx.fetching import ObservationFetcher
from manifest_server.sources.sdmx.flows import Flow
from manifest_server.sources.tables.operations.choosing import ObservationStore
from manifest_server.sources.tables.operations.query import ObservationQuery
from manifest_server.sources.tables.source import TableSource


class SdmxSource(TableSource):
    """Differs from a `TableSource` only in where it finds the figures of a dataflow."""

    def __init__(self, folder: Path, settings: JsonObject, web: WebClient) -> None:
        entries = as_object(settings.get("dataflows"))
        self._flows = {name: Flow.of(name, as_object(entry)) for name, entry in entries.items()}
        self._client = SdmxClient(web)
        super().__init__(folder, settings)

    async def store_for(self, query: ObservationQuery) -> ObservationStore:
        flow = self._flows.get(query.series.dataflow)
        if flow is None:
            return await super().store_for(query)
        return await ObservationFetcher(self._client, flow, query).fetch()
