"""The documents as a source."""

import threading
import time
from pathlib import Path

from anyio import CapacityLimiter, to_thread

from manifest_server.errors import CallError, InputError
from manifest_server.sources import index_cache
from manifest_server.sources.base import NOTHING_OFFERED, Call, Offer
from manifest_server.sources.documents import operations
from manifest_server.sources.documents.files import document_files
from manifest_server.sources.documents.library import Library
from manifest_server.sources.documents.meaning import chosen_model
from manifest_server.sources.documents.shell.workers import Workers
from manifest_server.values import JsonObject
from manifest_server.words import quoted

USUAL_SECTIONS = 3
MOST_SECTIONS = 50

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
        if call.operation == operations.SEARCH.name:
            return await to_thread.run_sync(self._search, call)
        return await to_thread.run_sync(self._run, call, limiter=self._commands)

    def _run(self, call: Call) -> JsonObject:
        return self._workers.run(call.arguments["command"], self.library().index.texts)

    def _search(self, call: Call) -> JsonObject:
        query, limit = call.arguments["query"], int(call.arguments.get("limit", USUAL_SECTIONS))
        if limit < 1:
            raise CallError(f"{call.input_name('limit')} must be at least 1, and is {limit}.")
        library, notices = self.library(), []
        patience = max(self._ready_by - time.monotonic(), 0)
        if library.meanings and not library.meanings.is_ready(patience):
            notices.append("Only the words were searched, not their meaning.")
        if not (results := library.search(query, min(limit, MOST_SECTIONS))):
            advice = call.advice(operations.READ.name, "with tree to see what there is")
            notices.append(f"No section matches {quoted(query)}. Try other words.{advice}")
        return {"results": results, "notice": " ".join(notices) or None}

    async def read(self, operation: str) -> str:
        raise InputError(f"The documents serve no resource {quoted(operation)}.")

    def close(self) -> None:
        self._workers.close()
