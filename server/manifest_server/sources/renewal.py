"""Keeping an index in step with its files, without holding up those who do not need it."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from manifest_server.common.errors import InputError, TemporaryError
from manifest_server.sources.index_cache import Stamp

_Index = TypeVar("_Index")

_QUICK_BYTES = 100_000
"""Files up to this size together are indexed in less time than a worker takes to start."""
_FEW_FILES = 12
_REST_BETWEEN_LOOKS = 20
"""With more files, times as long as the last look for changes took: some milliseconds."""
_MOST_RENEWALS = 4
"""That one caller waits for, while the files go on changing."""


class Renewing(Generic[_Index]):
    """An index of files as they are now, so that a correction is served at once.

    A fault in the files is kept until they change, because finding it again may take minutes.
    One of the machine's, such as a full disk, is tried again.
    """

    def __init__(
        self,
        look: Callable[[], Stamp],
        open_index: Callable[[], _Index],
        build_apart: Callable[[], object],
    ) -> None:
        """`build_apart` fills the cache in a worker, after which `open_index` is quick."""
        self._look, self._open, self._build_apart = look, open_index, build_apart
        self._lock = threading.Lock()
        self._next_look = 0.0
        self._retry_at: float | None = None
        self._stamp = look()
        self._newest: Future[_Index] = Future()
        self._newest.set_result(open_index())
        self._last_finished = self._newest
        self.opened = self._newest.result()
        """The last index that could be opened. An older one closes itself when nobody holds it."""

    def wait(self) -> _Index:
        for _ in range(_MOST_RENEWALS):
            renewal, is_current = self._renewal()
            if is_current:
                return _outcome(renewal)
            renewal.exception()
        raise _still_changing()

    async def current(self) -> _Index:
        for _ in range(_MOST_RENEWALS):
            renewal, is_current = self._renewal()
            if is_current:
                return _outcome(renewal)
            waiting = asyncio.wrap_future(renewal)
            waiting.add_done_callback(lambda done: done.cancelled() or done.exception())
            await asyncio.wait([waiting])
        raise _still_changing()

    def last_known(self) -> _Index:
        """Does not wait for a slow renewal, and so is fit for a health check but not a figure."""
        renewal, _ = self._renewal()
        return _outcome(renewal if renewal.done() else self._last_finished)

    def discard(self, remove_from_cache: Callable[[Stamp], None]) -> None:
        """Has a damaged index built again."""
        with self._lock:
            if self._newest.done():
                remove_from_cache(self._stamp)
                self._retry_at = 0.0

    def _renewal(self) -> tuple[Future[_Index], bool]:
        """Returns the newest, and whether the files have stayed as they were before it began."""
        with self._lock:
            if not self._newest.done():
                return self._newest, False
            self._last_finished = self._newest
            started = time.monotonic()
            is_due = self._retry_at is not None and started >= self._retry_at
            if started < self._next_look and not is_due:
                return self._newest, True
            stamp = self._look()
            if stamp == self._stamp and not is_due:
                if len(stamp) > _FEW_FILES:
                    self._next_look = started + (time.monotonic() - started) * _REST_BETWEEN_LOOKS
                return self._newest, True
            self._stamp, self._next_look, self._retry_at = stamp, 0.0, None
            self._newest = Future()
            if sum(size for _, size, *_ in stamp) > _QUICK_BYTES:
                threading.Thread(target=self._renew, args=(True,), daemon=True).start()
            else:
                self._renew(False)
            return self._newest, False

    def _renew(self, is_slow: bool) -> None:
        renewal, started = self._newest, time.monotonic()
        try:
            if is_slow:
                self._build_apart()
            self.opened = self._open()
        except BaseException as error:
            if isinstance(error, TemporaryError) or not isinstance(error, InputError):
                self._retry_at = time.monotonic() + max(time.monotonic() - started, 0.2)
            renewal.set_exception(error)
        else:
            renewal.set_result(self.opened)


def _outcome(renewal: Future[_Index]) -> _Index:
    if error := renewal.exception():
        raise error.with_traceback(None)  # or it would grow with every call
    return renewal.result()


def _still_changing() -> TemporaryError:
    return TemporaryError("The project's files are still being changed.")
