"""Does what every command does around its work: UTF-8 output, and a sentence for each failure."""

import io
import sys
from collections.abc import Callable

from manifest_server.common.errors import ExplainedError

FINE = 0
FAULTS_FOUND = 1
UNUSABLE = 2


def run_command(command: Callable[[], int]) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Windows pipes default to a legacy code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return command()
    except ExplainedError as error:
        print(error, file=sys.stderr)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        print(f"{place}{error.strerror or error}.", file=sys.stderr)
    except KeyboardInterrupt:
        return 130  # what a shell reports for Ctrl+C
    return UNUSABLE
