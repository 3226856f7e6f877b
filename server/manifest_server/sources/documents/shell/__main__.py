"""Runs as a worker, which is sent the documents and then commands, one line of JSON each."""

import faulthandler
import json
import os
import sys
from contextlib import suppress

from manifest_server.common.errors import CallError
from manifest_server.sources.documents.shell.folders import Folders
from manifest_server.sources.documents.shell.running import run
from manifest_server.sources.documents.shell.workers import MOST_SECONDS

_MOST_MEMORY = 2 << 30


def _send(answer: object) -> None:
    print(json.dumps(answer), flush=True)


def _serve() -> None:
    os.environ.clear()
    os.environ["HOME"] = os.devnull  # or jq would read its definitions from ~/.jq
    if sys.platform == "linux":
        import resource

        with suppress(ValueError):  # a lower limit is in force already
            resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    texts = json.loads(sys.stdin.readline())
    _send({})
    for line in sys.stdin:
        # This watchdog is a thread in C, so it ends the process even inside jq or a pattern.
        faulthandler.dump_traceback_later(MOST_SECONDS, exit=True)
        try:
            answer = run(json.loads(line), Folders(texts))
        except CallError as error:
            answer = {"error": str(error)}
        faulthandler.cancel_dump_traceback_later()
        _send(answer)


_serve()
