"""Keeps an index in step with its files, without holding up those who do not need it."""

import asyncio
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Generic, TypeVar

from manifest_server.common.errors import InputError, TemporaryError
from manifest_server.common.messages import tr
from manifest_server.sources.index_cache import Stamp

_Index = TypeVar("_Index")

_QUICK_BYTES = 100_000
"""Files up to this size together are indexed in less time than a worker takes to start."""
_FEW_FILES = 12
_REST_BETWEEN_CHECKS = 20
"""With more files, the next check for changes waits this many times as long as the last took."""
_MOST_RENEWALS = 4
"""A caller waits for at most this many renewals while the files go on changing."""


class RenewingIndex(Generic[_Index]):
    """Holds an index of files as they are now, so that a correction is served at once.

    A fault in the files is kept until they change, because finding it again may take minutes.
    After a fault of the machine, such as a full disk, the index is tried again.
    """

    def __init__(
        self,
        take_stamp: Callable[[], Stamp],
        open_index: Callable[[], _Index],
        build_in_worker: Callable[[], object],
    ) -> None:
        """Opens the index. After `build_in_worker` has filled the cache, `open_index` is quick."""
        self._take_stamp, self._open, self._build_in_worker = (
            take_stamp,
            open_index,
            build_in_worker,
        )
        self._lock = threading.Lock()
        self._next_check = 0.0
        self._retry_at: float | None = None
        self._stamp = take_stamp()
        self._newest: Future[_Index] = Future()
        self._newest.set_result(open_index())
        self._last_finished = self._newest
        self.opened = self._newest.result()
        """The last index that could be opened. An older one closes itself when nobody holds it."""

    def wait(self) -> _Index:
        """Returns the index of the files as they are now, and blocks while it is being built."""
        for _ in range(_MOST_RENEWALS):
            renewal, is_current = self._newest_renewal()
            if is_current:
                return _result_of(renewal)
            renewal.exception()
        raise _still_changing_error()

    async def current(self) -> _Index:
        """Returns the index of the files as they are now, and awaits it while it is being built."""
        for _ in range(_MOST_RENEWALS):
            renewal, is_current = self._newest_renewal()
            if is_current:
                return _result_of(renewal)
            waiting = asyncio.wrap_future(renewal)
            waiting.add_done_callback(lambda done: done.cancelled() or done.exception())
            await asyncio.wait([waiting])
        raise _still_changing_error()

    def last_known(self) -> _Index:
        """Returns an index without waiting, which is fit for a health check but not a figure."""
        renewal, _ = self._newest_renewal()
        return _result_of(renewal if renewal.done() else self._last_finished)

    def discard(self, remove_from_cache: Callable[[Stamp], None]) -> None:
        """Has a damaged index built again."""
        with self._lock:
            if self._newest.done():
                remove_from_cache(self._stamp)
                self._retry_at = 0.0

    def _newest_renewal(self) -> tuple[Future[_Index], bool]:
        """Returns the newest renewal, and whether it is known to match the files."""
        with self._lock:
            if not self._newest.done():
                return self._newest, False
            self._last_finished = self._newest
            started = time.monotonic()
            is_due = self._retry_at is not None and started >= self._retry_at
            if started < self._next_check and not is_due:
                return self._newest, True
            stamp = self._take_stamp()
            if stamp == self._stamp and not is_due:
                if len(stamp) > _FEW_FILES:
                    self._next_check = started + (time.monotonic() - started) * _REST_BETWEEN_CHECKS
                return self._newest, True
            self._stamp, self._next_check, self._retry_at = stamp, 0.0, None
            self._newest = Future()
            if sum(size for _, size, *_ in stamp) > _QUICK_BYTES:
                threading.Thread(target=self._renew, args=(True,), daemon=True).start()
            else:
                self._renew(is_slow=False)
            return self._newest, False

    def _renew(self, is_slow: bool) -> None:
        renewal, started = self._newest, time.monotonic()
        try:
            if is_slow:
                self._build_in_worker()
            self.opened = self._open()
        except BaseException as error:
            if isinstance(error, TemporaryError) or not isinstance(error, InputError):
                self._retry_at = time.monotonic() + max(time.monotonic() - started, 0.2)
            renewal.set_exception(error)
        else:
            renewal.set_result(self.opened)


def _result_of(renewal: Future[_Index]) -> _Index:
    if error := renewal.exception():
        raise error.with_traceback(None)  # or it would grow with every call
    return renewal.result()


def _still_changing_error() -> TemporaryError:
    return TemporaryError(tr("The project's files are still being changed."))
