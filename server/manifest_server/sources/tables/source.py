"""The tables as a source."""

from pathlib import Path

from manifest_server.sources import statistics
from manifest_server.sources.base import Call, Offer
from manifest_server.sources.tables import cache, catalog
from manifest_server.sources.tables.index import Index
from manifest_server.sources.tables.observations import observations
from manifest_server.values import JsonObject, as_object

_CATALOG = {
    statistics.SEARCH.name: catalog.search,
    statistics.METADATA.name: catalog.metadata,
    statistics.CODES.name: catalog.codes,
}
_DOCUMENTS = {
    "codelists": catalog.codelists_document,
    "release-calendar": catalog.calendar_document,
}


class TableSource:
    def __init__(self, folder: Path, settings: JsonObject) -> None:
        self._folder = folder
        self._totals = {
            name.upper(): code for name, code in as_object(settings.get("totals")).items()
        }
        self._stamp = cache.stamp_of(folder)
        self._index = Index(cache.connect(folder, self._stamp))

    @property
    def index(self) -> Index:
        """Of the tables as they are now, so that a corrected figure is served at once."""
        if (stamp := cache.stamp_of(self._folder)) != self._stamp:
            rebuilt = Index(cache.connect(self._folder, stamp))
            self._index.close()
            self._index, self._stamp = rebuilt, stamp
        return self._index

    def offer(self) -> Offer:
        facts = self.index.facts
        return Offer(facts["breakdowns"], facts["codelists"], facts["fields"])

    async def answer(self, call: Call) -> JsonObject:
        if call.operation == statistics.OBSERVATIONS.name:
            return observations(self.index, call, self._totals)
        return _CATALOG[call.operation](self.index, call)

    async def read(self, operation: str) -> JsonObject:
        return _DOCUMENTS[operation](self.index)

    def close(self) -> None:
        self._index.close()
