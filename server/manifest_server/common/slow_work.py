"""Does work that would hold up other callers in a process of its own.

A thread would not do: it holds the interpreter's lock, and every other call queues for that.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any, ParamSpec, TypeVar, cast

from anyio import CapacityLimiter, to_thread
from anyio.lowlevel import RunVar

from manifest_server.common.errors import TemporaryError, restore_error
from manifest_server.common.messages import tr

_Arguments = ParamSpec("_Arguments")
_Result = TypeVar("_Result")

_MOST_AT_ONCE = 2
_turns: RunVar[CapacityLimiter] = RunVar("turns at slow work")


async def run(
    work: Callable[_Arguments, _Result], *args: _Arguments.args, **kwargs: _Arguments.kwargs
) -> _Result:
    """Calls a module's function in a worker. Its arguments and its result are pickled."""
    if (turns := _turns.get(None)) is None:
        _turns.set(turns := CapacityLimiter(_MOST_AT_ONCE))
    return await to_thread.run_sync(wait_for, partial(work, *args, **kwargs), limiter=turns)


def wait_for(work: Callable[[], _Result]) -> _Result:
    """Does the same as `run`, for a thread that may wait."""
    return cast("_Result", _pool.run(work))


class _Worker:
    def __init__(self) -> None:
        home = str(Path(__file__).parents[__name__.count(".")])
        start = f"import sys; sys.path.insert(0, {home!r}); import {__name__} as m; m._serve()"
        self.surroundings = _surroundings()
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-c", start], stdin=subprocess.PIPE, stdout=subprocess.PIPE
        )

    def ask(self, work: Callable[[], object]) -> tuple[Any, BaseException | None]:
        assert self.process.stdin and self.process.stdout
        self.process.stdin.write(pickle.dumps(work))
        self.process.stdin.flush()
        result, failure = pickle.load(self.process.stdout)
        return result, restore_error(*failure) if failure else None

    def close(self) -> None:
        with suppress(OSError), self.process:
            self.process.kill()


class _Pool:
    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._busy: set[_Worker] = set()
        self._lock = threading.Lock()

    def run(self, work: Callable[[], object]) -> object:
        worker = None
        try:
            worker = self._take()
            result, error = worker.ask(work)
        except BaseException as failure:
            if worker:
                self._busy.discard(worker)
                worker.close()
            if isinstance(failure, OSError | EOFError | pickle.UnpicklingError):
                raise TemporaryError(
                    tr("A worker process did not start, or ended early. Memory may be short.")
                ) from failure
            raise
        self._put_back(worker)
        if error:
            raise error
        return result

    def _take(self) -> _Worker:
        with self._lock:
            while self._idle:
                worker = self._idle.pop()
                if worker.process.poll() is None and worker.surroundings == _surroundings():
                    break
                worker.close()
            else:
                worker = _Worker()
            self._busy.add(worker)
            return worker

    def _put_back(self, worker: _Worker) -> None:
        with self._lock:
            self._busy.discard(worker)
            self._idle.append(worker)
            if len(self._idle) > _MOST_AT_ONCE:
                self._idle.pop(0).close()

    def close(self) -> None:
        with self._lock:
            for worker in self._busy.copy():
                worker.process.kill()
            while self._idle:
                self._idle.pop().close()


def _surroundings() -> tuple[str, dict[str, str]]:
    """Returns what a worker inherits, and what makes it unfit once it has changed."""
    return os.path.realpath(os.curdir), dict(os.environ)


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which ends its workers
    if sys.platform != "win32":
        os.nice(10)
    replies, sys.stdout = sys.stdout.buffer, sys.stderr
    with suppress(EOFError, BrokenPipeError):  # the server has gone
        while True:
            replies.write(_outcome(pickle.load(sys.stdin.buffer)))
            replies.flush()


def _outcome(work: Callable[[], object]) -> bytes:
    try:
        return pickle.dumps((work(), None))
    except Exception as error:
        return pickle.dumps((None, (type(error), error.args, vars(error))))


_pool = _Pool()
atexit.register(_pool.close)
