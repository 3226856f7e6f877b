"""One line of JSON for each call. It never holds arguments or answers, which may be private."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from typing import TextIO

from manifest_server.values import compact

CallLog = Callable[[str | None, str, float], None]
"""Told the tool (None if there is no such tool), the outcome, and when the call began."""


def silent(tool: str | None, outcome: str, began: float) -> None:
    pass


def writing_to(stream: TextIO) -> CallLog:
    def log(tool: str | None, outcome: str, began: float) -> None:
        entry = {
            "time": datetime.now(UTC).isoformat(timespec="milliseconds"),
            "tool": tool,
            "outcome": outcome,
            "ms": round((time.perf_counter() - began) * 1000, 1),
        }
        with suppress(OSError):  # a full disk under the log must not take the answers away
            stream.write(compact(entry) + "\n")

    return log
