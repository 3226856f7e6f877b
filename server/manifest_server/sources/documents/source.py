"""The documents as a source."""

import threading
import time
from pathlib import Path

from anyio import CapacityLimiter, to_thread

from manifest_server.errors import InputError
from manifest_server.sources import index_cache
from manifest_server.sources.base import NOTHING_OFFERED, Call, Offer
from manifest_server.sources.documents import operations
from manifest_server.sources.documents.files import document_files
from manifest_server.sources.documents.library import Library
from manifest_server.sources.documents.meaning import chosen_model
from manifest_server.sources.documents.shell.workers import Workers
from manifest_server.values import JsonObject
from manifest_server.words import quoted

_MOST_COMMANDS_AT_ONCE = 8
_WAIT_FOR_MEANINGS_SECONDS = 20
_REST_BETWEEN_LOOKS = 20
"""Times as long as the last look for changes took, so that looking never slows the search."""


class DocumentSource:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._next_look = 0.0
        self._library: Library | None = None
        self._workers = Workers()
        self._commands = CapacityLimiter(_MOST_COMMANDS_AT_ONCE)
        self._ready_by = time.monotonic() + _WAIT_FOR_MEANINGS_SECONDS
        self.library()

    def library(self) -> Library:
        """Of the documents as they are now."""
        with self._lock:
            if self._library and (started := time.monotonic()) < self._next_look:
                return self._library
            started, files = time.monotonic(), document_files(self._folder)
            stamp = index_cache.stamp_of(files)
            took = time.monotonic() - started
            if self._library is None or self._library.stamp != stamp:
                self._library = Library(self._folder, files, stamp, chosen_model())
            self._next_look = started + took * _REST_BETWEEN_LOOKS
            return self._library

    def offer(self) -> Offer:
        if self.library().index.is_empty:
            raise InputError("The project has no documents yet. Load some on the Data page.")
        return NOTHING_OFFERED

    async def answer(self, call: Call) -> JsonObject:
        return await operations.OPERATIONS[call.operation].handler(self, call)

    async def run(self, command: str) -> JsonObject:
        return await to_thread.run_sync(self._run, command, limiter=self._commands)

    def _run(self, command: str) -> JsonObject:
        return self._workers.run(command, self.library().index.texts)

    async def sections(self, query: str, limit: int) -> tuple[list[JsonObject], bool]:
        return await to_thread.run_sync(self._sections, query, limit)

    def _sections(self, query: str, limit: int) -> tuple[list[JsonObject], bool]:
        library = self.library()
        patience = max(self._ready_by - time.monotonic(), 0)
        lacks_meanings = bool(library.meanings and not library.meanings.is_ready(patience))
        return library.search(query, limit), lacks_meanings

    async def read(self, operation: str) -> str:
        raise InputError(f"The documents serve no resource {quoted(operation)}.")

    def close(self) -> None:
        self._workers.close()
