"""Runs commands in processes of their own, because nothing else stops a runaway pattern."""

import json
import math
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from manifest_server.common.errors import CallError, InputError
from manifest_server.common.messages import tr
from manifest_server.common.values import JsonObject

MOST_SECONDS = 1.5

_MOST_IDLE = 2
_PATIENCE_SECONDS = 0.2
_NEEDED_TO_START = ("SYSTEMROOT", "PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH")


class _Worker:
    """Runs commands in one child process, which holds the texts that it was started with."""

    def __init__(self, texts: dict[str, str]) -> None:
        self.texts = texts
        self._process = subprocess.Popen(
            [sys.executable, "-m", __package__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            cwd=Path(__file__).parents[__name__.count(".")],  # where the package can be found
            env={name: os.environ[name] for name in _NEEDED_TO_START if name in os.environ},
        )
        if self.ask(texts) is None:
            raise InputError(tr("The process that reads the documents did not start."))

    def ask(self, request: object) -> Any:
        """Returns the answer, or None if the process ended instead of answering."""
        assert self._process.stdin and self._process.stdout
        with suppress(OSError, ValueError):
            self._process.stdin.write(json.dumps(request).encode() + b"\n")
            self._process.stdin.flush()
            return json.loads(self._process.stdout.readline())
        self.close()
        return None

    def is_fit_for(self, texts: dict[str, str]) -> bool:
        return self.texts is texts and self._process.poll() is None

    def close(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


class Workers:
    """Pools the processes that run commands.

    Starting one costs as much as a hundred commands, so commands queue unless all are stuck.
    """

    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._stuck_after: dict[int, float] = {}
        """For each thread that has a worker, when its command will count as a slow one."""
        self._change = threading.Condition()

    def run(self, command: str, texts: dict[str, str]) -> JsonObject:
        worker, answer = self._wait_for_turn(texts), None
        try:
            worker = worker or _Worker(texts)
            with self._change:
                self._stuck_after[threading.get_ident()] = time.monotonic() + _PATIENCE_SECONDS
            answer = worker.ask(command)
        finally:
            self._end_turn(worker if answer is not None else None)
        if answer is None:
            raise CallError(
                f"The command was stopped: it needed more than {MOST_SECONDS} seconds, or too much "
                "memory. Use a simpler pattern or filter, or fewer files."
            )
        if "error" in answer:
            raise CallError(answer["error"])
        return dict(answer)

    def _wait_for_turn(self, texts: dict[str, str]) -> _Worker | None:
        """Returns an idle worker, or None if the caller is to start one."""
        with self._change:
            while not (worker := self._take_idle_worker(texts)):
                if all(moment < time.monotonic() for moment in self._stuck_after.values()):
                    break
                self._change.wait(_PATIENCE_SECONDS / 4)
            self._stuck_after[threading.get_ident()] = math.inf  # a start is never stuck
            return worker

    def _end_turn(self, survivor: _Worker | None) -> None:
        with self._change:
            del self._stuck_after[threading.get_ident()]
            if survivor:
                self._idle.append(survivor)
            if len(self._idle) > _MOST_IDLE:
                self._idle.pop(0).close()
            self._change.notify()

    def _take_idle_worker(self, texts: dict[str, str]) -> _Worker | None:
        while self._idle:
            if (worker := self._idle.pop()).is_fit_for(texts):
                return worker
            worker.close()
        return None

    def close(self) -> None:
        with self._change:
            while self._idle:
                self._idle.pop().close()
