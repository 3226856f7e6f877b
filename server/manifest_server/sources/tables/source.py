"""Answers calls from the project's tables."""

import asyncio
import sqlite3
from contextlib import closing
from functools import partial
from pathlib import Path

from manifest_server.common import slow_work
from manifest_server.common.errors import CallError, InputError
from manifest_server.common.folder_update import finish_update
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject, as_object
from manifest_server.sources.base import Call, SourceCapabilities
from manifest_server.sources.index_cache import is_damage
from manifest_server.sources.renewal import RenewingIndex
from manifest_server.sources.tables import cache, operations
from manifest_server.sources.tables.files import OBSERVATIONS, schema_of
from manifest_server.sources.tables.index import CatalogIndex
from manifest_server.sources.tables.metering import QueryMeter, is_interruption
from manifest_server.sources.tables.operations.choosing import ObservationStore
from manifest_server.sources.tables.operations.query import ObservationQuery

_NO_OBSERVATIONS = tr("data/observations.csv is missing.")


class TableSource:
    """Runs the operations on an index that it renews whenever a table changes."""

    def __init__(self, folder: Path, settings: JsonObject) -> None:
        self._folder = folder
        self._totals = as_object(settings.get("totals"))
        self._had_figures = False
        self._meter: QueryMeter | None = None
        self._indexes = RenewingIndex(
            partial(cache.stamp_of, folder),
            self._open,
            partial(slow_work.wait_for, partial(_build_indexes, folder)),
        )

    def _open(self) -> CatalogIndex:
        finish_update(self._folder.parent)
        stamp = cache.stamp_of(self._folder)
        has_figures = any(schema_of(name) is OBSERVATIONS for name, *_ in stamp)
        if self._had_figures and not has_figures:
            raise InputError(_NO_OBSERVATIONS)
        index = CatalogIndex(cache.connect(self._folder, stamp))
        self._had_figures = has_figures
        return index

    @property
    def index(self) -> CatalogIndex:
        """Returns the index of the tables as they are now, so a correction is served at once."""
        return self._indexes.wait()

    def prepare(self) -> None:
        """Builds the search's index, and from now on has large calls answered by a worker."""
        self._meter = QueryMeter()
        try:
            _ = self.index.search
        except sqlite3.DatabaseError as error:
            self._discard_damaged_index(error)
            _ = self.index.search

    def capabilities(self) -> SourceCapabilities:
        try:
            facts = self._indexes.last_known().facts
        except sqlite3.DatabaseError as error:
            self._discard_damaged_index(error)
            facts = self.index.facts
        return SourceCapabilities(facts["breakdowns"], facts["codelists"], facts["fields"])

    async def answer(self, call: Call) -> JsonObject:
        try:
            return await self._answer(call)
        except sqlite3.DatabaseError as error:
            self._discard_damaged_index(error)
            return await self._answer(call)

    async def read(self, operation: str) -> JsonObject:
        content = operations.RESOURCES[operation].content
        try:
            return content(await self._indexes.current())
        except sqlite3.DatabaseError as error:
            self._discard_damaged_index(error)
            return content(await self._indexes.current())

    def _discard_damaged_index(self, error: sqlite3.DatabaseError) -> None:
        if not is_damage(error):
            raise InputError(
                tr("The index of the tables cannot be read: {error}.", error=str(error))
            ) from error
        self._indexes.opened.close()  # Windows does not remove a file that is open
        self._indexes.discard(partial(cache.discard, self._folder))

    async def _answer(self, call: Call) -> JsonObject:
        tables = operations.Tables(await self._indexes.current(), self._totals, self.store_for)
        try:
            return await operations.OPERATIONS[call.operation].handler(tables, call)
        except sqlite3.OperationalError as error:
            if not is_interruption(error):
                raise
        finally:
            if self._meter:
                self._meter.stop()
        return await slow_work.run(_answer_in_worker, self._folder, self._totals, call)

    async def store_for(self, query: ObservationQuery) -> ObservationStore:
        """Returns where the figures for a query are, and refuses a series that has none here."""
        if query.series.dataflow:
            raise InputError(
                tr("{idno} belongs to a dataflow that the binding lacks.", idno=query.idno)
            )
        if query.index.areas(query.series):
            if self._meter:  # nothing is awaited from here to the answer
                self._meter.start(query.index.figures.database)
            return query.index.figures
        if not self._had_figures:
            raise InputError(_NO_OBSERVATIONS)
        # One of several files may have been lost, and "No data" would be taken for a fact.
        raise CallError(
            f"This server describes {query.idno}, and holds none of its figures at the moment. "
            "This does not mean that there is no such figure."
        )

    def close(self) -> None:
        self._indexes.opened.close()


def _build_indexes(folder: Path) -> None:
    with closing(TableSource(folder, {})) as source:
        source.prepare()


def _answer_in_worker(folder: Path, totals: JsonObject, call: Call) -> JsonObject:
    with closing(TableSource(folder, {"totals": totals})) as source:
        return asyncio.run(source.answer(call))
