"""The tables as a source."""

import sqlite3
import time
from pathlib import Path

from manifest_server.errors import CallError, InputError
from manifest_server.sources import statistics
from manifest_server.sources.base import Call, Offer
from manifest_server.sources.index_cache import Stamp
from manifest_server.sources.statistics.choosing import Holdings
from manifest_server.sources.statistics.question import Question
from manifest_server.sources.tables import cache
from manifest_server.sources.tables.files import OBSERVATIONS, layout_of
from manifest_server.sources.tables.index import Index
from manifest_server.values import JsonObject, as_object

_FEW_FILES = 12
_REST_BETWEEN_LOOKS = 20
"""With more files, times as long as the last look for changes took: some milliseconds."""


class TableSource:
    def __init__(self, folder: Path, settings: JsonObject) -> None:
        self._folder = folder
        self._totals = as_object(settings.get("totals"))
        self._stamp = cache.stamp_of(folder)
        self._index = Index(cache.connect(folder, self._stamp))
        self._fault = ""
        self._next_look = 0.0

    @property
    def index(self) -> Index:
        """Of the tables as they are now, so that a corrected figure is served at once."""
        if (stamp := self._look()) != self._stamp:
            self._stamp, self._fault = stamp, ""
            try:
                # The old index closes itself: a call that waits on a service may still hold it.
                self._index = Index(cache.connect(self._folder, stamp))
            except InputError as error:
                self._fault = str(error)  # kept, because finding it again may take minutes
        if self._fault:
            raise InputError(self._fault)
        return self._index

    def _look(self) -> Stamp:
        if (started := time.monotonic()) < self._next_look:
            return self._stamp
        stamp = cache.stamp_of(self._folder)
        if len(stamp) > _FEW_FILES:
            self._next_look = started + (time.monotonic() - started) * _REST_BETWEEN_LOOKS
        return stamp

    def prepare(self) -> None:
        try:
            _ = self.index.search
        except sqlite3.DatabaseError as error:
            _ = self._rebuilt(error).search

    def offer(self) -> Offer:
        try:
            facts = self.index.facts
        except sqlite3.DatabaseError as error:
            facts = self._rebuilt(error).facts
        return Offer(facts["breakdowns"], facts["codelists"], facts["fields"])

    async def answer(self, call: Call) -> JsonObject:
        try:
            return await self._answer(self.index, call)
        except sqlite3.DatabaseError as error:
            return await self._answer(self._rebuilt(error), call)

    async def read(self, operation: str) -> JsonObject:
        content = statistics.RESOURCES[operation].content
        try:
            return content(self.index)
        except sqlite3.DatabaseError as error:
            return content(self._rebuilt(error))

    def _rebuilt(self, error: sqlite3.DatabaseError) -> Index:
        if not cache.is_damage(error):
            raise InputError(f"The index of the tables cannot be read: {error}.") from error
        self._index.close()  # Windows does not remove a file that is open
        cache.discard(self._folder, self._stamp)
        self._index = Index(cache.connect(self._folder, self._stamp))
        return self._index

    async def _answer(self, index: Index, call: Call) -> JsonObject:
        tables = statistics.Tables(index, self._totals, self.holdings)
        return await statistics.OPERATIONS[call.operation].handler(tables, call)

    async def holdings(self, question: Question) -> Holdings:
        if question.series.dataflow:
            raise InputError(f"{question.idno} belongs to a dataflow that the binding lacks.")
        if question.index.areas(question.series):
            return question.index.figures
        if not any(layout_of(name) is OBSERVATIONS for name, *_ in self._stamp):
            raise InputError("data/observations.csv is missing.")
        # One of several files may have been lost, and "No data" would be taken for a fact.
        raise CallError(
            f"This server describes {question.idno}, and holds none of its figures at the moment. "
            "This does not mean that there is no such figure."
        )

    def close(self) -> None:
        self._index.close()
