"""Commands run in processes of their own, because nothing else stops a runaway pattern."""

import json
import os
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from manifest_server.errors import CallError, InputError
from manifest_server.values import JsonObject

MOST_SECONDS = 1.5

_MOST_IDLE = 2
_NEEDED_TO_START = ("SYSTEMROOT", "PYTHONHOME", "PYTHONPATH", "LD_LIBRARY_PATH")


class _Worker:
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
            raise InputError("The process that reads the documents did not start.")

    def ask(self, request: object) -> Any:
        """None if the process ended instead of answering."""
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
    def __init__(self) -> None:
        self._idle: list[_Worker] = []
        self._lock = threading.Lock()

    def run(self, command: str, texts: dict[str, str]) -> JsonObject:
        worker = self._idle_one(texts) or _Worker(texts)
        if (answer := worker.ask(command)) is None:
            raise CallError(
                f"The command was stopped: it needed more than {MOST_SECONDS} seconds, or too much "
                "memory. Use a simpler pattern or filter, or fewer files."
            )
        with self._lock:
            self._idle.append(worker)
            if len(self._idle) > _MOST_IDLE:
                self._idle.pop(0).close()
        if "error" in answer:
            raise CallError(answer["error"])
        return dict(answer)

    def _idle_one(self, texts: dict[str, str]) -> _Worker | None:
        with self._lock:
            while self._idle:
                if (worker := self._idle.pop()).is_fit_for(texts):
                    return worker
                worker.close()
        return None

    def close(self) -> None:
        with self._lock:
            while self._idle:
                self._idle.pop().close()
