"""Logs one line of JSON for each call.

It never holds arguments or answers, which may be private.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import TextIO

from manifest_server.common.values import compact

CallLog = Callable[[str | None, str, float], None]
"""Told the tool (None if there is no such tool), the outcome, and when the call began."""


_in_json = cache(compact)


@lru_cache(maxsize=1)
def _clock(second: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(second))


def timestamp() -> str:
    second, thousandths = divmod(time.time_ns() // 10**6, 1000)
    return f"{_clock(second)}.{thousandths:03}+00:00"


def log_nothing(tool: str | None, outcome: str, began: float) -> None:
    pass


def stream_call_log(stream: TextIO) -> CallLog:
    def log(tool: str | None, outcome: str, began: float) -> None:
        took = time.perf_counter() - began
        # Put together by hand: every call waits for it, and datetime and json are slower.
        with suppress(OSError):  # a full disk under the log must not take the answers away
            stream.write(
                f'{{"time":"{timestamp()}","tool":{_in_json(tool)},'
                f'"outcome":"{outcome}","ms":{took * 1000:.1f}}}\n'
            )

    return log
