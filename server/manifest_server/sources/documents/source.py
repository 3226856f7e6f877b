"""Answers calls from the project's documents."""

import sqlite3
import time
from functools import partial
from pathlib import Path

from anyio import CapacityLimiter, to_thread

from manifest_server.common import slow_work
from manifest_server.common.errors import InputError
from manifest_server.common.folder_update import finish_update
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject
from manifest_server.common.words import quoted
from manifest_server.sources import index_cache
from manifest_server.sources.base import NO_CAPABILITIES, Call, SourceCapabilities
from manifest_server.sources.documents import operations
from manifest_server.sources.documents.files import document_files
from manifest_server.sources.documents.index import slot_of
from manifest_server.sources.documents.library import Library
from manifest_server.sources.documents.meaning import chosen_model
from manifest_server.sources.documents.shell.workers import Workers
from manifest_server.sources.renewal import RenewingIndex

_MOST_COMMANDS_AT_ONCE = 8
_WAIT_FOR_MEANINGS_SECONDS = 20


class DocumentSource:
    """Searches and reads the documents as they are at each call."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._workers = Workers()
        self._commands = CapacityLimiter(_MOST_COMMANDS_AT_ONCE)
        self._ready_by = time.monotonic() + _WAIT_FOR_MEANINGS_SECONDS
        self._libraries = RenewingIndex(
            lambda: index_cache.stamp_of(document_files(folder)),
            lambda: _library_of(folder, chosen_model()),
            partial(slow_work.wait_for, partial(_build_index, folder)),
        )

    def library(self) -> Library:
        """Returns the library of the documents as they are now."""
        return self._libraries.wait()

    def capabilities(self) -> SourceCapabilities:
        try:
            is_empty = self._libraries.last_known().index.is_empty
        except sqlite3.DatabaseError as error:
            self._discard_damaged_index(error)
            is_empty = self.library().index.is_empty
        if is_empty:
            raise InputError(tr("The project has no documents yet. Load some on the Data page."))
        return NO_CAPABILITIES

    async def answer(self, call: Call) -> JsonObject:
        handler = operations.OPERATIONS[call.operation].handler
        try:
            return await handler(self, call)
        except sqlite3.DatabaseError as error:
            self._discard_damaged_index(error)
            return await handler(self, call)

    def _discard_damaged_index(self, error: sqlite3.DatabaseError) -> None:
        if not index_cache.is_damage(error):
            raise InputError(
                tr("The index of the documents cannot be read: {error}.", error=str(error))
            ) from error
        self._libraries.discard(lambda stamp: index_cache.discard(slot_of(self._folder, stamp)))

    async def run(self, command: str) -> JsonObject:
        library = await self._libraries.current()
        return await to_thread.run_sync(self._run, library, command, limiter=self._commands)

    def _run(self, library: Library, command: str) -> JsonObject:
        return self._workers.run(command, library.index.texts)

    async def sections(self, query: str, limit: int) -> tuple[list[JsonObject], bool]:
        library = await self._libraries.current()
        return await to_thread.run_sync(self._sections, library, query, limit)

    def _sections(self, library: Library, query: str, limit: int) -> tuple[list[JsonObject], bool]:
        patience = max(self._ready_by - time.monotonic(), 0)
        lacks_meanings = bool(library.meanings and not library.meanings.is_ready(patience))
        return library.search(query, limit), lacks_meanings

    async def read(self, operation: str) -> str:
        raise InputError(tr("The documents serve no resource {name}.", name=quoted(operation)))

    def close(self) -> None:
        self._workers.close()


def _library_of(folder: Path, model: str | None) -> Library:
    finish_update(folder.parent)
    files = document_files(folder)
    return Library(folder, files, index_cache.stamp_of(files), model)


def _build_index(folder: Path) -> None:
    _library_of(folder, None).index.close()
